"""How fast `namesakes index` is: beside the stock stack, as it grows, and with a knowledge base."""

import json
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import namesakes
from benchmarks.speed.bench import LARGE, MEDIUM, Bench
from benchmarks.speed.corpora import count_words, rows_in
from benchmarks.speed.measuring import NAMESAKES, RUN_HEADINGS, Row, Run, run, table, verdict

_ROUNDS = 3


def _in_turn(one: Callable[[], Run], other: Callable[[], Run]) -> tuple[Run, Run]:
    """The pair with the median ratio: a shared machine's speed changes between two runs."""
    pairs = [(one(), other()) for _ in range(_ROUNDS)]
    return sorted(pairs, key=lambda pair: pair[0].wall / pair[1].wall)[_ROUNDS // 2]


def _index_afresh(bench: Bench, *arguments: object) -> Run:
    return bench.index(bench.fresh("ours"), *arguments)


def against_peer(bench: Bench) -> None:
    """`namesakes index` against spaCy NER feeding Whoosh, on four kinds of collection."""
    corpora = bench.corpora
    sources = {
        "News": corpora.news(),
        "Long articles": corpora.articles(),
        "Short reviews": corpora.reviews(),
        "Raw WARC": corpora.crawl(),
    }
    headings = ["Collection", "System", "Documents", "Words", *RUN_HEADINGS, "Times as fast"]
    rows = (row for name, source in sources.items() for row in _race(bench, name, source))
    table(f"Indexing, {bench.workers} workers each", [*headings, "Target"], rows)


def _race(bench: Bench, name: str, source: Path) -> Iterator[Row]:
    ours, theirs = _in_turn(
        partial(_index_afresh, bench, source),
        lambda: bench.peer("index", source, bench.fresh("theirs"), "--workers", bench.workers),
    )
    with namesakes.open(bench.scratch / "ours", create=False) as index:
        words = [len(record.document.content.split()) for record in index.store.scan()]
    read = json.loads(theirs.output)
    ratio = theirs.wall / ours.wall
    speed = f"{ratio:.1f} ({theirs.cpu / ours.cpu:.1f} by CPU)"
    target = verdict("3 or more", ratio >= 3)
    yield [name, "namesakes", f"{len(words):,}", f"{sum(words):,}", *ours.cells(), speed, target]
    yield ["", "stock", f"{read['documents']:,}", f"{read['words']:,}", *theirs.cells(), "", ""]


def growth(bench: Bench) -> None:
    """Time a document, and memory, at 100,000 and 1,000,000 short documents."""

    def cost(size: int) -> float:
        return 1000 * bench.build_short(size).wall / bench.corpora.scaled(size)

    def row(size: int) -> Row:
        cells, folder = bench.build_short(size).cells(), bench.short_index(size)
        with namesakes.open(folder, create=False) as index:
            counts = index.store.counts()
        disk = sum(path.stat().st_size for path in folder.rglob("*")) / 1e6
        sizes = (f"{size:,.0f}" for size in (counts.documents, sum(counts.entities.values()), disk))
        return [*sizes, *cells, f"{cost(size):.2f}"]

    headings = ["Documents", "Entities", "MB on disk", *RUN_HEADINGS, "ms a document"]
    table("Growth, with one name in 30% of the documents", headings, map(row, (MEDIUM, LARGE)))
    large, ratio = bench.build_short(LARGE), cost(LARGE) / cost(MEDIUM)
    samples = large.memory
    tenths = [samples[len(samples) * n // 10 : len(samples) * (n + 1) // 10] for n in range(10)]
    course = ", ".join(f"{max(tenth):,.0f}" for tenth in tenths if tenth)
    slowing = verdict("1.3 or less", ratio <= 1.3)
    rows = [
        ["Time a document at 10 times the size", f"{ratio:.2f}", slowing],
        ["Peak MB in each tenth of the run", course, verdict("under 2,000", 0 < large.peak < 2000)],
    ]
    table("Growth against its targets", ["What", "Measured", "Target"], rows)


def with_knowledge(bench: Bench) -> None:
    """Indexing with a 100,000-entry knowledge base against indexing without."""
    headings = ["Collection", "Words", "Knowledge base", *RUN_HEADINGS, "Speed", "Target"]
    table(f"Indexing with {bench.corpora.scaled(100_000):,} entries", headings, _linking(bench))


def _linking(bench: Bench) -> Iterator[Row]:
    corpora, folder = bench.corpora, bench.fresh("kb")
    built = run(NAMESAKES, "kb", "build", corpora.knowledge(100_000), "--out", folder)
    yield ["Building it, once", "", "", *built.cells(), "", ""]
    for name, source in (("News", corpora.news()), ("Long articles", corpora.articles())):
        index = partial(_index_afresh, bench, source)
        plain, linked = _in_turn(index, partial(index, "--kb", folder))
        words, share = sum(map(count_words, rows_in(source))), plain.wall / linked.wall
        speed = f"{share:.0%} ({plain.cpu / linked.cpu:.0%} by CPU)"
        yield [name, f"{words:,}", "without", *plain.cells(), "", ""]
        yield ["", "", "with", *linked.cells(), speed, verdict("70% or more", share >= 0.7)]
