"""How fast an index answers through Python, takes small changes, and starts."""

import json
import math
import random
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager
from itertools import islice
from statistics import median
from typing import Any, NamedTuple
from unittest.mock import patch

import namesakes
from benchmarks.speed import people
from benchmarks.speed.bench import LARGE, MEDIUM, Bench
from benchmarks.speed.measuring import NAMESAKES, Row, percentile, run, table, time_each, verdict
from namesakes.api.index import Index
from namesakes.store.embedded import recall

WARM_UP, QUERIES = 20, 300
LATENCY_HEADINGS = ["Request", "Timed", "Median ms", "95% ms", "Slowest ms", "Target"]


class Query(NamedTuple):
    text: str
    entity: str | None = None
    subject: str = ""  # who it truly is, for the peer


def sample_queries(bench: Bench, size: int, index: Index) -> dict[str, list[Query]]:
    """Drawn from random documents, so a name is asked for as often as it is written about."""
    rng, documents = random.Random(0), bench.corpora.scaled(size)
    chosen = set(rng.sample(range(documents), min(documents, WARM_UP + QUERIES)))
    with bench.corpora.short(size).open("rb") as lines:
        rows = [json.loads(line) for n, line in enumerate(lines) if n in chosen]
    rng.shuffle(rows)
    queries: dict[str, list[Query]] = {"name": [], "name and word": [], "entity": [], "keyword": []}
    records = index.store.records([row["id"] for row in rows])
    for row in rows:
        name = row["truth"].partition("/")[0]
        words = re.findall(r"\b[a-z]{4,}\b", row["text"]) or ["is"]
        queries["name"].append(Query(name))
        queries["name and word"].append(Query(f"{name} {words[0]}"))
        queries["keyword"].append(
            Query(" ".join(rng.sample(words, min(len(words), rng.randint(1, 3)))))
        )
        for chain in records[row["id"]].chains[:1]:
            queries["entity"].append(Query(name, chain.entity, row["truth"]))
    return queries


def latency(name: str, times: Sequence[float], target: int) -> list[str]:
    figures = [median(times), percentile(times, 0.95), max(times)]
    met = verdict(f"95% within {target:,} ms", figures[1] <= target)
    return [name, str(len(times)), *(f"{figure:,.1f}" for figure in figures), met]


def once(name: str, time: float) -> list[str]:
    return [name, "1", f"{time:,.1f}", "", "", ""]


def warm[T](times: list[T]) -> list[T]:
    return times[min(WARM_UP, len(times) // 2) :]


def _time_searches(index: Index, queries: dict[str, list[Query]]) -> dict[str, list[float]]:
    return {
        kind: time_each(lambda query: index.search(query.text, query.entity), some)
        for kind, some in queries.items()
    }


def _forgetful() -> AbstractContextManager[object]:
    """The store keeps slow answers until its next commit, and a popular name is asked again."""
    return patch.object(recall, "_SLOW", math.inf)


def through_python(bench: Bench) -> None:
    """Queries at 1,000,000 documents, with choices and snippets."""
    with namesakes.open(bench.short_index(LARGE), create=False) as index:
        queries = sample_queries(bench, LARGE, index)
        times = _time_searches(index, queries)
    with namesakes.open(bench.short_index(LARGE), create=False) as index, _forgetful():
        afresh = _time_searches(index, queries)
    times |= {f"{kind}, no answer kept": some for kind, some in afresh.items()}
    rows = [latency(kind, warm(some), 20) for kind, some in times.items()]
    table(
        f"Queries through Python, {bench.corpora.scaled(LARGE):,} documents", LATENCY_HEADINGS, rows
    )


def against_whoosh(bench: Bench) -> None:
    """The same queries against Whoosh at 100,000 documents."""
    theirs = bench.whoosh_index()
    with namesakes.open(bench.short_index(MEDIUM), create=False) as index:
        queries = sample_queries(bench, MEDIUM, index)
        with _forgetful():  # as Whoosh keeps none
            ours = _time_searches(index, queries)
    asked = bench.scratch / "queries.json"
    asked.write_text(json.dumps({k: [(q.text, q.subject) for q in v] for k, v in queries.items()}))
    theirs_by_kind = json.loads(bench.peer("search", asked, theirs).output)
    # Whoosh may run out of time, so compare the queries that both answered.
    pairs = {k: warm(list(zip(ours[k], v, strict=False))) for k, v in theirs_by_kind.items()}
    pairs["all, in equal parts"] = [p for some in zip(*pairs.values(), strict=False) for p in some]
    rows = []
    for kind, some in pairs.items():
        mine, peer = zip(*some, strict=True)
        ratio = sum(peer) / sum(mine)
        figures = [f"{sum(t) / len(t):,.1f} / {percentile(t, 0.95):,.1f}" for t in (mine, peer)]
        rows.append([kind, len(mine), *figures, f"{ratio:.1f}", verdict("10 or more", ratio >= 10)])
    headings = ["Query", "Timed", "namesakes, mean / 95% ms", "Whoosh", "Times as fast", "Target"]
    table(f"Queries against Whoosh, {bench.corpora.scaled(MEDIUM):,} documents", headings, rows)


def small_changes(bench: Bench) -> None:
    """Adding 10 documents to the large index, and correcting it, in a running process."""
    with namesakes.open(bench.short_index(LARGE), create=False) as index:
        title = f"Changes to {bench.corpora.scaled(LARGE):,} documents"
        table(title, LATENCY_HEADINGS, _changes(bench, index))


def _changes(bench: Bench, index: Index) -> Iterator[Row]:
    """Each is taken back, so that the index can be used again."""
    samples = islice(people.short_documents(bench.corpora.data), 0, 21_000, 100)
    new = [
        {"id": f"new-{n}", "text": f"{row['text']} It was day {n}."}
        for n, row in enumerate(samples)
    ]
    batches = [new[start : start + 10] for start in range(0, len(new), 10)]
    first, *adding = time_each(lambda batch: index.add(batch, source="benchmark"), batches)
    index.remove(source="benchmark")
    yield once("the first add, which loads the models", first)
    yield latency("add 10 documents", adding or [first], 1000)
    common = [card.id for card in index.search(" ".join(people.COMMON_NAME)).entities[:10]]
    corrections: dict[str, tuple[Callable[[Any], object], Sequence[Any]]] = {
        "move a document": (
            lambda move: index.move(*move),
            [(index.search("", id).hits[0].id, id) for id in common],
        ),
        "rename an entity": (lambda id: index.rename(id, "someone"), common),
        "merge two of the largest namesakes": (
            index.merge,
            list(zip(common[::2], common[1::2], strict=False))[:2],
        ),
    }
    for name, (correct, cases) in corrections.items():
        if times := time_each(correct, cases):
            yield latency(name, times, 1000)
            undoing = [time for _ in times for time in time_each(index.undo, [None])]
            yield latency("undo that", undoing, 1000)


def starting(bench: Bench) -> None:
    """`namesakes --help` and one `namesakes search`, each as a new process."""
    search = ["search", " ".join(people.COMMON_NAME), "--index", bench.short_index(LARGE)]
    rows = []
    for arguments, target in ((["--help"], 0.3), (search, 1.0)):
        runs = [run(NAMESAKES, *arguments) for _ in range(5)]
        wall, cpu = median(one.wall for one in runs), median(one.cpu for one in runs)
        name = f"`namesakes {arguments[0]}`"
        rows.append([name, f"{wall:.2f}", f"{cpu:.2f}", verdict(f"{target} s", wall <= target)])
    table("Starting (median of 5)", ["Command", "Wall s", "CPU s", "Target"], rows)
