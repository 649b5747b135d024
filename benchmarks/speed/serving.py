"""How `namesakes serve` answers on loopback: one client at a time, and many during writes."""

import json
import socket
import subprocess
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from functools import partial
from http.client import HTTPConnection, HTTPException
from itertools import cycle, islice
from pathlib import Path
from urllib.parse import urlencode

import namesakes
from benchmarks.speed.bench import LARGE, Bench
from benchmarks.speed.corpora import PRODUCT
from benchmarks.speed.measuring import NAMESAKES, Row, percentile, table, time_each, verdict
from benchmarks.speed.queries import LATENCY_HEADINGS, Query, latency, once, sample_queries, warm
from namesakes.api.index import Index

_HOST = "127.0.0.1"
_CLIENTS, _LOAD_SECONDS, _MOST_REQUESTS = 16, 60, 20_000  # the last for each client
_MARK = "zqloadtest"


@contextmanager
def served(index: Path) -> Iterator[int]:
    """Starts a server on a free port, and gives that port."""
    with socket.create_server((_HOST, 0)) as probe:
        port: int = probe.getsockname()[1]
    command = [NAMESAKES, "serve", "--index", str(index), "--host", _HOST, "--port", str(port)]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as server:
        try:
            for _ in range(300):
                time.sleep(0.1)
                if server.poll() is not None:
                    break
                with suppress(ConnectionError), socket.create_connection((_HOST, port)):
                    break
            if server.poll() is not None:
                raise SystemExit("the server did not start")
            yield port
        finally:
            server.terminate()


def fetch(connection: HTTPConnection, path: str) -> bytes:
    connection.request("GET", path)
    response = connection.getresponse()
    body = response.read()
    if response.status != 200:
        raise HTTPException(f"status {response.status} for {path.partition('?')[0]}")
    return body


def _search_path(query: Query) -> str:
    chosen = {"entity": query.entity} if query.entity else {}
    return f"/?{urlencode({'q': query.text} | chosen)}"


def over_http(bench: Bench) -> None:
    """Result pages, suggestions, entity pages and a summary of 5,000 reviews, over HTTP."""
    folder, reviews = bench.short_index(LARGE), bench.corpora.one_product()
    bench.index(folder, reviews)
    with namesakes.open(folder, create=False) as index:
        requests = _requests(bench, index)
        with served(folder) as port, closing(HTTPConnection(_HOST, port, timeout=60)) as connection:
            rows = (row for request in requests for row in _timed(connection, *request))
            table(f"Over HTTP, {bench.corpora.scaled(LARGE):,} documents", LATENCY_HEADINGS, rows)
        index.remove(source=reviews)


def _timed(connection: HTTPConnection, name: str, paths: list[str], target: int) -> Iterator[Row]:
    times = time_each(partial(fetch, connection), paths)
    if name.startswith("summary"):  # the server keeps the reviews that it has read
        yield once(f"first {name}", times[0])
    yield latency(name, warm(times), target)


def _requests(bench: Bench, index: Index) -> list[tuple[str, list[str], int]]:
    """Each kind, with its paths and its target in milliseconds."""
    queries, product = sample_queries(bench, LARGE, index), index.reviews(PRODUCT)
    typed = [query.text[: 2 + n % 9] for n, query in enumerate(queries["name"])]
    summary = urlencode({"entity": product.products[0].id})
    return [
        *((f"{kind} query", list(map(_search_path, some)), 50) for kind, some in queries.items()),
        ("suggestions", [f"/api/suggest?{urlencode({'q': text})}" for text in typed], 15),
        ("entity page", [f"/entity?{urlencode({'id': q.entity})}" for q in queries["entity"]], 100),
        (f"summary of {product.total:,} reviews", [f"/api/reviews?{summary}"] * 60, 100),
        ("the same as a page, with hits", [f"/?{summary}"] * 60, 100),
    ]


class _Rounds:
    """Each round adds nine documents, and rewrites a tenth with the round's number all through."""

    finished = 0

    def write(self, index: Index) -> None:
        number = self.finished + 1
        text = f"Maria Okafor opened gate {number} of the {_MARK} depot."
        batch = [{"id": f"load-{number}-{n}", "text": f"{text} Shift {n}."} for n in range(9)]
        text = f"Maria Okafor signed {_MARK}log page {number} today."
        index.add([*batch, {"id": "load-log", "title": str(number), "text": text}], source="load")
        self.finished = number

    def fault(self, connection: HTTPConnection) -> str | None:
        """What was written before a request began must show in its answer, and whole."""
        at_least = self.finished
        if json.loads(fetch(connection, f"/api/search?q={_MARK}"))["total"] < 9 * at_least:
            return "stale"
        hits = json.loads(fetch(connection, f"/api/search?q={_MARK}log"))["hits"]
        if len(hits) != 1 or not hits[0]["entities"]:
            return "half-written"
        if f"page {hits[0]['title']} today" not in hits[0]["snippet"]["text"]:
            return "half-written"
        return "stale" if int(hits[0]["title"]) < at_least else None


def under_load(bench: Bench) -> None:
    """16 clients for 60 seconds while documents are added."""
    folder, rounds = bench.short_index(LARGE), _Rounds()
    seconds = min(_LOAD_SECONDS, max(3, bench.corpora.scaled(_LOAD_SECONDS)))

    def client(paths: list[str]) -> tuple[list[float], Counter[str | None]]:
        times: list[float] = []
        faults: Counter[str | None] = Counter()
        with closing(HTTPConnection(_HOST, port, timeout=60)) as connection:
            for path in islice(cycle(paths), _MOST_REQUESTS):
                try:
                    times += time_each(lambda path: fetch(connection, path), [path])
                    faults[rounds.fault(connection)] += 1
                except (HTTPException, OSError) as error:
                    faults[f"error: {error}"] += 1
                    connection.close()
                    time.sleep(0.1)
                if time.monotonic() > end:
                    break
        return times, faults

    with namesakes.open(folder, create=False) as index:
        queries = sample_queries(bench, LARGE, index).values()
        paths = [_search_path(query) for group in zip(*queries, strict=False) for query in group]
        try:
            rounds.write(index)
            with served(folder) as port, ThreadPoolExecutor(_CLIENTS) as pool:
                end = time.monotonic() + seconds
                shares = [paths[len(paths) * n // _CLIENTS :] for n in range(_CLIENTS)]
                results = pool.map(client, shares)
                while time.monotonic() < end:
                    rounds.write(index)
                    time.sleep(0.1)
                times, faults = zip(*results, strict=True)
        finally:
            index.remove(source="load")
    every, found = [ms for some in times for ms in some], sum(faults, Counter[str | None]())
    checks = found.total()
    del found[None]
    listed = ", ".join(f"{fault} ({count})" for fault, count in found.items()) or "none"
    slow = f"{percentile(every, 0.95):,.0f}" if every else ""
    row = [len(every), slow, checks, 10 * rounds.finished, listed, verdict("none", not found)]
    headings = [
        "Result pages",
        "95% ms",
        "Freshness checks",
        "Documents written",
        "Faults",
        "Target",
    ]
    table(f"{_CLIENTS} clients for {seconds} s", headings, [row])
