"""Measures review previews and summaries: python -m benchmarks.reviews"""

import tempfile
import time
from collections.abc import Sequence
from itertools import islice
from pathlib import Path
from statistics import fmean, median

import click

import namesakes
from namesakes.indexer.annotation.annotator import tag_documents
from namesakes.indexer.reviews import METHODS, annotate_reviews, choose_snippets
from namesakes.records import Document, Record, Review, Snippet
from namesakes.text.tagged import Tagged
from training.corpus import DATA, read_rows

SETS = ("laptops", "restaurants", "unrated", "nl")
_SUMMED_UP = 5000


def previews(documents: Sequence[Document], tagged: Sequence[Tagged], method: str) -> list[Review]:
    """What indexing these reviews as one collection gives them."""
    reviews = annotate_reviews(documents, tagged)
    records = [Record(d, "", review=review) for d, review in zip(documents, reviews, strict=True)]
    choose_snippets(records, lambda keys: {}, method)
    return reviews


def load(path: Path, most: int | None = None) -> list[Document]:
    fields = ("id", "text", "title", "lang", "product", "rating")
    rows = islice(read_rows(path), most)
    return [Document(**{name: row[name] for name in fields if name in row}) for row in rows]


def supports(snippet: Snippet | None, supporting: list[list[int]]) -> bool:
    """It shares 60% of its length, and of theirs, with one of the supporting sentences."""
    return snippet is not None and any(
        min(snippet.end, end) - max(snippet.start, start)
        >= 0.6 * max(snippet.end - snippet.start, end - start)
        for start, end in supporting
    )


def accuracy(folder: Path) -> dict[str, float]:
    documents = load(folder / "docs.jsonl.gz")
    tagged = tag_documents(documents)
    gold = {row["doc"]: row["supporting"] for row in read_rows(folder / "gold.jsonl.gz")}
    return {
        method: fmean(
            supports(review.snippet, gold[document.id])
            for document, review in zip(documents, previews(documents, tagged, method), strict=True)
            if document.id in gold
        )
        for method in METHODS
    }


def verdicts(folder: Path) -> str:
    """With the stars hidden, how often the text's verdict is theirs."""
    documents = [d for d in load(folder / "docs.jsonl.gz") if d.rating not in (None, 3)]
    wanted = ["positive" if (document.rating or 0) > 3 else "negative" for document in documents]
    for document in documents:
        document.rating = None
    found = [review.polarity for review in annotate_reviews(documents, tag_documents(documents))]
    right = fmean(a == b for a, b in zip(found, wanted, strict=True))
    return (
        f"verdict without stars: {right:.3f} right, {found.count('mixed') / len(found):.3f} mixed"
    )


def speed(path: Path) -> str:
    documents = load(path, _SUMMED_UP)
    seconds = {}
    for _ in range(2):  # the first round loads the models
        started = time.process_time()
        tagged = tag_documents(documents[:1000])
        seconds["tagging"] = time.process_time() - started
        previews(documents[:1000], tagged, "learned")
        seconds["previews"] = time.process_time() - started - seconds["tagging"]
    words = sum(len(tokens.words) for tokens in tagged)
    with tempfile.TemporaryDirectory() as folder, namesakes.open(folder, create=True) as index:
        index.add(islice(read_rows(path), _SUMMED_UP), workers=1)
        summaries = []
        for _ in range(7):
            started = time.process_time()
            total = index.reviews().total
            summaries.append(time.process_time() - started)
    return (
        f"previews: {1e6 * seconds['previews'] / words:.1f} µs a token, "
        f"{seconds['previews'] / seconds['tagging']:.2f} of the tagger's time; "
        f"summary of {total:,} reviews: {1000 * median(summaries):.0f} ms"
    )


@click.command()
@click.option("--data", type=Path, default=DATA)
def main(data: Path) -> None:
    for name in SETS:
        folder = data / "eval" / f"reviews-{name}"
        scores = "  ".join(f"{method} {score:.3f}" for method, score in accuracy(folder).items())
        click.echo(f"{name:12} {scores}  {'' if name == 'unrated' else verdicts(folder)}")
    click.echo(speed(data / "train" / "reviews-electronics.jsonl.gz"))


if __name__ == "__main__":
    main()
