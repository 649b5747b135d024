"""How fast an index answers through Python, takes small changes, and starts."""

import json
import random
import re
import shutil
from collections.abc import Sequence
from itertools import islice
from statistics import median
from typing import TYPE_CHECKING, NamedTuple

import namesakes
from benchmarks.speed import people
from benchmarks.speed.bench import LARGE, MEDIUM, Bench
from benchmarks.speed.corpora import rows_in
from benchmarks.speed.measuring import NAMESAKES, percentile, run, table, time_each, verdict

if TYPE_CHECKING:
    from namesakes.api.index import Index

WARM_UP, QUERIES = 20, 300
LATENCY_HEADINGS = ["Request", "Timed", "Median ms", "95% ms", "Slowest ms", "Target"]


class Query(NamedTuple):
    text: str
    entity: str | None = None
    subject: str = ""  # who it truly is, for the peer


def sample_queries(bench: Bench, size: int, index: "Index") -> dict[str, list[Query]]:
    """Drawn from random documents, so a name is asked for as often as it is written about."""
    rng, documents = random.Random(0), bench.corpora.scaled(size)
    chosen = set(rng.sample(range(documents), min(documents, WARM_UP + QUERIES)))
    rows = [row for n, row in enumerate(rows_in(bench.corpora.short(size))) if n in chosen]
    rng.shuffle(rows)
    queries: dict[str, list[Query]] = {"name": [], "name and word": [], "entity": [], "keyword": []}
    records = index.store.records([row["id"] for row in rows])
    for row in rows:
        name, words = row["subject"].partition("/")[0], re.findall(r"\b[a-z]{4,}\b", row["text"])
        queries["name"].append(Query(name))
        queries["name and word"].append(Query(f"{name} {words[0]}"))
        queries["keyword"].append(
            Query(" ".join(rng.sample(words, min(len(words), rng.randint(1, 3)))))
        )
        for chain in records[row["id"]].chains[:1]:
            queries["entity"].append(Query(name, chain.entity, row["subject"]))
    return queries


def latency(name: str, times: Sequence[float], target: int) -> list[str]:
    figures = [median(times), percentile(times, 0.95), max(times)]
    met = verdict(f"95% within {target:,} ms", figures[1] <= target)
    return [name, str(len(times)), *(f"{figure:,.1f}" for figure in figures), met]


def warm(times: list[float]) -> list[float]:
    return times[min(WARM_UP, len(times) // 2) :]


def _time_searches(index: "Index", queries: dict[str, list[Query]]) -> dict[str, list[float]]:
    return {
        kind: time_each(lambda query: index.search(query.text, query.entity), some)
        for kind, some in queries.items()
    }


def through_python(bench: Bench) -> None:
    """Queries at 1,000,000 documents, with choices and snippets."""
    with namesakes.open(bench.short_index(LARGE), create=False) as index:
        times = _time_searches(index, sample_queries(bench, LARGE, index))
    rows = [latency(kind, warm(some), 20) for kind, some in times.items()]
    table(
        f"Queries through Python, {bench.corpora.scaled(LARGE):,} documents", LATENCY_HEADINGS, rows
    )


def against_whoosh(bench: Bench) -> None:
    """The same queries against Whoosh at 100,000 documents."""
    source = bench.corpora.short(MEDIUM)
    theirs = source.with_suffix(".whoosh")
    if not theirs.exists():
        bench.peer("index", source, bench.fresh("theirs"), "--workers", 0)
        shutil.move(bench.scratch / "theirs", theirs)
    with namesakes.open(bench.short_index(MEDIUM), create=False) as index:
        queries = sample_queries(bench, MEDIUM, index)
        ours = _time_searches(index, queries)
    asked = bench.scratch / "queries.json"
    asked.write_text(json.dumps({k: [q.subject or q.text for q in v] for k, v in queries.items()}))
    rows = []
    for kind, all_times in json.loads(bench.peer("search", asked, theirs).output).items():
        # Whoosh may run out of time, so compare the queries that both answered.
        pairs = list(zip(ours[kind], all_times, strict=False))
        mine, peer = (warm([pair[side] for pair in pairs]) for side in (0, 1))
        ratio = sum(peer) / sum(mine)
        figures = [f"{sum(t) / len(t):,.1f} / {percentile(t, 0.95):,.1f}" for t in (mine, peer)]
        rows.append([kind, len(mine), *figures, f"{ratio:.1f}", verdict("10 or more", ratio >= 10)])
    headings = ["Query", "Timed", "namesakes, mean / 95% ms", "Whoosh", "Times as fast", "Target"]
    table(f"Queries against Whoosh, {bench.corpora.scaled(MEDIUM):,} documents", headings, rows)


def small_changes(bench: Bench) -> None:
    """Adding 10 documents to the large index, and correcting it, in a running process."""
    samples = islice(people.short_documents(bench.corpora.data), 0, 11_000, 100)
    new = [
        {"id": f"new-{n}", "text": f"{row['text']} It was day {n}."}
        for n, row in enumerate(samples)
    ]
    with namesakes.open(bench.short_index(LARGE), create=False) as index:
        batches = [new[start : start + 10] for start in range(0, len(new), 10)]
        first, *adding = time_each(lambda batch: index.add(batch, source="benchmark"), batches)
        rows = [latency("add 10 documents", adding or [first], 1000)]
        common = [card.id for card in index.search(" ".join(people.COMMON_NAME)).entities[:10]]
        moves = [(index.search("", id).hits[0].id, id) for id in common]
        times = time_each(lambda move: index.move(*move), moves)
        rows.append(latency("move a document", times, 1000))
        undoing = time_each(lambda _: index.undo(), times)
        if pairs := list(zip(common[::2], common[1::2], strict=False)):
            times = time_each(index.merge, pairs)
            rows.append(latency("merge two of the largest namesakes", times, 1000))
            undoing += time_each(lambda _: index.undo(), times)
        rows.append(latency("undo those", undoing, 1000))
        index.remove(source="benchmark")
    rows.append(["the first add, which loads the models", "1", f"{first:,.1f}", "", "", ""])
    table(f"Changes to {bench.corpora.scaled(LARGE):,} documents", LATENCY_HEADINGS, rows)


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
