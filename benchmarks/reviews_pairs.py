"""Lets people judge two preview methods against each other (Glaser 2020, §5.3).

python -m benchmarks.reviews_pairs write REVIEWS --out pairs.csv
python -m benchmarks.reviews_pairs score pairs.key.json anna.csv ben.csv cem.csv
"""

import csv
import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

import click
import msgspec
from msgspec import Struct

from benchmarks.reviews import previews
from namesakes.errors import BadRequest, NamesakesError
from namesakes.indexer.annotation.annotator import tag_documents
from namesakes.indexer.readers import Raw, ReadOptions, parse, read
from namesakes.indexer.reviews import METHODS
from namesakes.records import Document, Problem
from namesakes.text.tables import column_key, read_rows

QUESTION = "more convincing reason (1, 2 or neither)"
_COLUMNS = ("pair", "product", "verdict", "sentence 1", "sentence 2", QUESTION)


class Key(Struct):
    """What the judges must not see."""

    methods: tuple[str, str]
    first: dict[str, str]  # by pair: the method whose sentence is number 1
    identical: int  # reviews for which both chose the same sentence


def write_pairs(
    documents: list[Document], methods: tuple[str, str], out: Path, most: int, seed: int
) -> Key:
    """Reviews are taken in random order until `most` pairs differ."""
    tagged = tag_documents(documents)
    chosen = list(zip(documents, *(previews(documents, tagged, m) for m in methods), strict=True))
    chance = random.Random(seed)
    chance.shuffle(chosen)
    key = Key(methods, {}, 0)
    with out.open("w", newline="", encoding="utf-8-sig") as file:
        rows = csv.writer(file)
        rows.writerow(_COLUMNS)
        for document, one, other in chosen:
            if len(key.first) == most:
                break
            if not (one.snippet and other.snippet) or one.polarity == "mixed":
                continue
            texts = [document.text[s.start : s.end] for s in (one.snippet, other.snippet)]
            if texts[0] == texts[1]:
                key.identical += 1
                continue
            first, pair = chance.randrange(2), str(len(key.first) + 1)
            key.first[pair] = methods[first]
            cells = [document.product or "", one.polarity, texts[first], texts[1 - first]]
            rows.writerow([pair, *map(_as_text, cells), ""])
    return key


def decide(key: Key, judgements: Iterable[tuple[str, str]]) -> dict[str, str | None]:
    """Each judged pair's winner: the method with more votes. "Neither" is no vote."""
    votes: dict[str, Counter[str]] = defaultdict(Counter)
    for pair, answer in judgements:
        first = key.first[pair]
        second = key.methods[key.methods[0] == first]
        votes[pair][{"1": first, "2": second}.get(answer, "neither")] += 1
    one, other = key.methods
    return {
        pair: None if cast[one] == cast[other] else max(key.methods, key=cast.__getitem__)
        for pair, cast in votes.items()
    }


def read_judgements(path: Path, key: Key) -> Iterator[tuple[str, str]]:
    """Rows left blank are passed over, so that a further judge can answer the ties alone."""
    for row in read_rows(str(path), is_column=lambda heading: heading in _COLUMNS):
        if isinstance(row, Problem):
            raise BadRequest(str(row))
        position, cells = row
        found = {
            column_key(name): str(value or "").strip().lower() for name, value in cells.items()
        }
        pair, answer = (found.get(column_key(c), "").removesuffix(".0") for c in ("pair", QUESTION))
        if pair not in key.first:
            raise BadRequest(f"{path}: {position}: the key has no pair {pair!r}")
        if answer not in ("", "1", "2", "neither"):
            raise BadRequest(f"{path}: {position}: {answer!r} is not 1, 2 or neither")
        if answer:
            yield pair, answer


def _as_text(cell: str) -> str:
    """A spreadsheet would run a cell that starts like a formula."""
    cell = " ".join(cell.split())
    return f"'{cell}" if cell.startswith(("=", "+", "-", "@")) else cell


@click.group()
def main() -> None:
    """Blind pairwise judging of review previews."""


@main.command()
@click.argument("source")
@click.option("--out", type=Path, default="pairs.csv", show_default=True)
@click.option("--methods", nargs=2, type=click.Choice(METHODS), default=METHODS[:2])
@click.option("--pairs", "most", default=200, show_default=True)
@click.option("--seed", default=0)
def write(source: str, out: Path, methods: tuple[str, str], most: int, seed: int) -> None:
    """Write pairs from any file of reviews, and beside them the key. Give each judge a copy."""
    if out.exists():
        raise click.UsageError(f"{out} exists, and may hold judgements")
    options = ReadOptions()
    items = (
        parse(item, options) if isinstance(item, Raw) else [item] for item in read(source, options)
    )
    reviews = [d for found in items for d in found if isinstance(d, Document) and d.is_review]
    key = write_pairs(reviews, methods, out, most, seed)
    out.with_suffix(".key.json").write_bytes(msgspec.json.encode(key))
    click.echo(f"{len(key.first)} pairs in {out}; {key.identical} more were identical")


@main.command()
@click.argument("key_file", type=click.Path(exists=True, path_type=Path))
@click.argument("judged", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
def score(key_file: Path, judged: tuple[Path, ...]) -> None:
    """Score the judges' copies by majority."""
    key = msgspec.json.decode(key_file.read_bytes(), type=Key)
    winners = decide(key, (answer for path in judged for answer in read_judgements(path, key)))
    if not winners:
        raise click.UsageError("no pair has been judged")
    for method in (*key.methods, None):
        won = sum(winner == method for winner in winners.values())
        click.echo(f"{method or 'no decision':12} {won:5} {won / len(winners):7.1%}")
    click.echo(f"{'identical':12} {key.identical:5}")
    if ties := [pair for pair, winner in winners.items() if winner is None]:
        click.echo(f"Have one more judge answer pairs {', '.join(ties)}.")


if __name__ == "__main__":
    try:
        main()
    except NamesakesError as error:
        raise SystemExit(str(error)) from None
