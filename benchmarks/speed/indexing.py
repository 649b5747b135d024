"""How fast `namesakes index` is: beside the stock stack, as it grows, and with a knowledge base."""

import json

import namesakes
from benchmarks.speed.bench import LARGE, MEDIUM, Bench
from benchmarks.speed.corpora import count_words, rows_in
from benchmarks.speed.measuring import NAMESAKES, RUN_HEADINGS, run, table, verdict


def against_peer(bench: Bench) -> None:
    """`namesakes index` against spaCy NER feeding Whoosh, on four kinds of collection."""
    corpora, rows = bench.corpora, []
    for name, source in (
        ("News", corpora.news()),
        ("Long articles", corpora.articles()),
        ("Short reviews", corpora.reviews()),
        ("Raw WARC", corpora.crawl()),
    ):
        ours = bench.index(bench.fresh("ours"), source)
        theirs = bench.peer("index", source, bench.fresh("theirs"), "--workers", bench.workers)
        with namesakes.open(bench.scratch / "ours", create=False) as index:
            documents = sum(index.store.sources().values())
            words = sum(len(record.document.content.split()) for record in index.store.scan())
        read = json.loads(theirs.output)
        ratio = theirs.wall / ours.wall
        speed = f"{ratio:.1f} ({theirs.cpu / ours.cpu:.1f} by CPU)"
        target = verdict("3 or more", ratio >= 3)
        rows += [
            [name, "namesakes", f"{documents:,}", f"{words:,}", *ours.cells(), speed, target],
            ["", "stock", f"{read['documents']:,}", f"{read['words']:,}", *theirs.cells(), "", ""],
        ]
    headings = ["Collection", "System", "Documents", "Words", *RUN_HEADINGS, "Times as fast"]
    table(f"Indexing, {bench.workers} workers each", [*headings, "Target"], rows)


def growth(bench: Bench) -> None:
    """Time a document, and memory, at 100,000 and 1,000,000 short documents."""
    rows, costs = [], []
    for size in (MEDIUM, LARGE):
        result, documents = bench.build_short(size), bench.corpora.scaled(size)
        with namesakes.open(bench.short_index(size), create=False) as index:
            entities = sum(not entity.redirect for entity in index.store.scan_entities())
        costs.append(1000 * result.wall / documents)
        rows.append([f"{documents:,}", f"{entities:,}", *result.cells(), f"{costs[-1]:.2f}"])
    headings = ["Documents", "Entities", *RUN_HEADINGS, "ms a document"]
    table("Growth, with one name in 30% of the documents", headings, rows)
    samples, ratio = result.memory, costs[1] / costs[0]
    tenths = [samples[len(samples) * n // 10 : len(samples) * (n + 1) // 10] for n in range(10)]
    course = ", ".join(f"{max(tenth):,.0f}" for tenth in tenths if tenth)
    table(
        "Growth against its targets",
        ["What", "Measured", "Target"],
        [
            [
                "Time a document at 10 times the size",
                f"{ratio:.2f}",
                verdict("1.3 or less", ratio <= 1.3),
            ],
            [
                "Peak MB in each tenth of the run",
                course,
                verdict("under 2,000", result.peak < 2000),
            ],
        ],
    )


def with_knowledge(bench: Bench) -> None:
    """Indexing with a 100,000-entry knowledge base against indexing without."""
    corpora, folder, rows = bench.corpora, bench.fresh("kb"), []
    built = run(NAMESAKES, "kb", "build", corpora.knowledge(100_000), "--out", folder)
    rows.append(["Building it, once", "", "", *built.cells(), "", ""])
    for name, source in (("News", corpora.news()), ("Long articles", corpora.articles())):
        plain = bench.index(bench.fresh("ours"), source)
        linked = bench.index(bench.fresh("ours"), source, "--kb", folder)
        words, share = sum(map(count_words, rows_in(source))), plain.wall / linked.wall
        speed = f"{share:.0%} ({plain.cpu / linked.cpu:.0%} by CPU)"
        rows += [
            [name, f"{words:,}", "without", *plain.cells(), "", ""],
            ["", "", "with", *linked.cells(), speed, verdict("70% or more", share >= 0.7)],
        ]
    headings = ["Collection", "Words", "Knowledge base", *RUN_HEADINGS, "Speed", "Target"]
    table(f"Indexing with {corpora.scaled(100_000):,} entries", headings, rows)
