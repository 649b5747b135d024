"""A local OpenSearch server and a Dask cluster against the embedded store, and regrouping.

Run it on an otherwise idle machine: `python -m benchmarks.elastic [PART...]`.
"""

import argparse
import os
import statistics
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable
from importlib import import_module
from itertools import zip_longest
from pathlib import Path

import psutil

import namesakes
from benchmarks.opensearch import HOW_TO_GET, Server, installed
from benchmarks.speed.corpora import Corpora
from benchmarks.speed.measuring import NAMESAKES, Run, run, table, verdict
from namesakes.api.grouping import group
from training.corpus import DATA, read_rows

_RESULTS = 100


def _index(source: Path, location: object, *options: object) -> Run:
    return run(NAMESAKES, "index", source, "--index", location, *options, statuses=(0, 1))


def _server() -> Server:
    if not (prefix := installed()):
        raise SystemExit(HOW_TO_GET)
    return Server(prefix, quick_start=False)


def _are_alike(one: object, other: object) -> str:
    """Whether all documents, mentions and entities are equal, with their IDs."""
    with namesakes.open(str(one), False) as first, namesakes.open(str(other), False) as second:
        documents = zip_longest(first.export(), second.export())
        entities = zip_longest(first.store.scan_entities(), second.store.scan_entities())
        is_same = all(a == b for pairs in (documents, entities) for a, b in pairs)
    return "yes" if is_same else "**no**"


def stores(corpora: Corpora, scratch: Path) -> None:
    """`namesakes index` into a server on the same cores, against into a folder."""
    sources = {
        "News": corpora.news(),
        "Long articles": corpora.articles(),
        "Short reviews": corpora.reviews(),
        "Short documents": corpora.short(30_000),
        "Raw WARC": corpora.crawl(),
    }
    rows = []
    with _server() as server:
        java = psutil.Process(server.process.pid)
        _index(sources["News"], f"{server.url}/warm-up")  # a running server has compiled its code
        for number, (name, source) in enumerate(sources.items()):
            folder, url = scratch / str(number), f"{server.url}/bench-{number}"
            embedded, before = _index(source, folder), sum(java.cpu_times()[:2])
            remote, servers = _index(source, url), sum(java.cpu_times()[:2]) - before
            times = (embedded.wall, remote.wall, embedded.cpu, remote.cpu, servers)
            share, by_cpu = embedded.wall / remote.wall, embedded.cpu / (remote.cpu + servers)
            speed = [f"{share:.0%}", f"{by_cpu:.0%}", verdict("60% or more", share >= 0.6)]
            rows.append([name, *(f"{one:.1f}" for one in times), *speed, _are_alike(folder, url)])
    times_shown = ["Folder, wall s", "Server, wall s", "Folder, CPU s", "Client, CPU s"]
    headings = [*times_shown, "Server, CPU s", "Speed", "By CPU", "Target", "Same entities"]
    table("Indexing into a local server", ["Collection", *headings], rows)


def alike(corpora: Corpora, scratch: Path) -> None:
    """The whole crawl into a server, and on two Dask workers, against the plain way."""
    source = corpora.data / "eval" / "names-web" / "docs.warc.gz"
    plain, on_dask = scratch / "plain", scratch / "dask"
    _index(source, plain)
    with _server() as server:
        _index(source, f"{server.url}/crawl")
        rows = [["Into a server", _are_alike(plain, f"{server.url}/crawl")]]
    start = import_module("distributed").LocalCluster
    with start(n_workers=2, host="127.0.0.1", dashboard_address="127.0.0.1:0") as cluster:
        _index(source, on_dask, "--scheduler", cluster.scheduler_address)
    rows.append(["On two Dask workers", _are_alike(plain, on_dask)])
    table("The crawl names-web", ["Indexed", "Same entities"], rows)


def grouping(corpora: Corpora, scratch: Path) -> None:
    """Regrouping 100 real search results, in a process that has loaded its models."""
    folder = corpora.data / "eval" / "names-results"
    found = {row["id"]: row for row in read_rows(folder / "docs.jsonl.gz")}
    lists = defaultdict(list)
    for label in read_rows(folder / "gold.jsonl.gz"):
        row = found[label["doc"]]
        lists[label["name"]].append({**row, "snippet": row["text"]})
    everything = [one for results in lists.values() for one in results]
    group(*next(iter(lists.items())))
    times: dict[str, list[float]] = {"Wall": [], "CPU": []}
    for name, own in lists.items():
        results = (own + everything)[:_RESULTS]  # some names have a few less
        wall, cpu = time.perf_counter(), time.process_time()
        group(name, results)
        times["Wall"].append(1000 * (time.perf_counter() - wall))
        times["CPU"].append(1000 * (time.process_time() - cpu))
    rows = [
        [kind, f"{statistics.median(ms):.0f}", f"{max(ms):.0f}", verdict("300", max(ms) < 300)]
        for kind, ms in times.items()
    ]
    title = f"Grouping {_RESULTS} results, for each of {len(lists)} names"
    table(title, ["Time", "Median ms", "Slowest ms", "Target"], rows)


PARTS: dict[str, Callable[[Corpora, Path], None]] = {
    part.__name__: part for part in (stores, alike, grouping)
}


def main() -> None:
    options = argparse.ArgumentParser(prog="python -m benchmarks.elastic", description=__doc__)
    options.add_argument("parts", nargs="*", metavar="PART", help=f"of {', '.join(PARTS)}")
    options.add_argument("--scale", type=float, default=1.0, help="multiplies every size")
    options.add_argument("--data", type=Path, default=DATA)
    given = options.parse_args()
    if unknown := set(given.parts) - PARTS.keys():
        options.error(f"no such part: {min(unknown)}")
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
    with tempfile.TemporaryDirectory() as scratch:
        corpora = Corpora(given.data.resolve(), Path(scratch, "collections"), given.scale)
        for name in given.parts or PARTS:
            PARTS[name](corpora, Path(scratch))


if __name__ == "__main__":
    main()
