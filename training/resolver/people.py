"""Annotated mentions of people whose names are rare enough to be taken for identities."""

import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from msgspec import Struct

from namesakes.indexer.annotation.annotator import annotate
from namesakes.indexer.resolution.people import item_of
from namesakes.indexer.resolution.similarity import Item
from namesakes.records import Document, Record
from namesakes.text.person_names import parse_person
from training.corpus import read_rows

# How many passages to take from each file, and how many at most from one article.
PAGES = {
    "biographies": (9000, 1),
    "biographies-pantheon": (7000, 3),
    "wiki-anchors-2008": (4000, 3),
    "wiki-anchors-2017": (1200, 4),
    "wiki-schools": (2000, 2),
}
SNIPPETS = 30_000


class Sighting(Struct):
    document: str
    item: Item
    topic: str


People = dict[str, list[Sighting]]


def gather(data: Path) -> dict[str, People]:
    """The people in each style of document."""
    chance = random.Random(0)
    pages = list(_annotated(_pages(data, chance)))
    news = list(_annotated(_news(data)))
    people = {"pages": _people(pages), "news": _people(news)}
    people["snippets"] = _people(_annotated(_snippets(pages, people["pages"], chance)))
    return people


def _annotated(documents: Iterator[Document]) -> Iterator[Record]:
    while batch := list(islice(documents, 200)):
        for record in annotate(batch):
            record.chains = [chain for chain in record.chains if _identity(chain.name, chain.type)]
            yield record


def _identity(name: str, kind: str) -> str:
    person = parse_person(name)
    return f"{person.given[0]} {person.surname}" if kind == "person" and person.is_full else ""


def _people(records: Iterator[Record] | list[Record]) -> People:
    people = defaultdict(list)
    middles: dict[str, set[str]] = defaultdict(set)
    for record in records:
        for chain in record.chains:
            identity = _identity(chain.name, chain.type)
            if record.document.meta.get("of", identity) == identity:
                topic = max(chain.topics, key=chain.topics.__getitem__, default="")
                people[identity].append(Sighting(record.id, item_of(record, chain), topic))
                middles[identity].update(word[0] for word in parse_person(chain.name).given[1:2])
    return {name: seen for name, seen in people.items() if len(middles[name]) <= 1}


def _pages(data: Path, chance: random.Random) -> Iterator[Document]:
    """Passages of 60 to 450 words: several from one biography are pages about one person."""
    for source, (wanted, per_article) in PAGES.items():
        rows = list(read_rows(data / "train" / f"{source}.jsonl.gz"))
        chance.shuffle(rows)
        yield from islice(
            (
                Document(f"{source}/{row['title']}/{number}", text, row["title"], lang="en")
                for row in rows
                for number, text in enumerate(islice(_passages(row["text"], chance), per_article))
            ),
            wanted,
        )


def _passages(text: str, chance: random.Random) -> Iterator[str]:
    lines = iter(text.split("\n"))
    while True:
        passage, length = "", chance.choice((400, 900, 1500, 2700))
        while len(passage) < length and (line := next(lines, None)) is not None:
            passage += f"{line}\n"
        if len(passage) < 200:
            return
        yield passage[:3500]


def _news(data: Path) -> Iterator[Document]:
    """Less the articles that the evaluation sets were made from, renamed or not."""
    held_out = Counter(
        sentence
        for name in ("names-news", "names-unique")
        for row in read_rows(data / "eval" / name / "docs.jsonl.gz")
        for sentence in _sentences(row["text"])
    )
    for source in ("news-bbc", "news-wikinews"):
        for row in read_rows(data / "train" / f"{source}.jsonl.gz"):
            if sum(sentence in held_out for sentence in _sentences(row["text"])) < 2:
                yield Document(row["id"], row["text"], row["title"], lang="en")


def _sentences(text: str) -> list[str]:
    return [sentence for sentence in re.split(r"\.\s+", text) if len(sentence) > 40]


def _snippets(pages: list[Record], people: People, chance: random.Random) -> Iterator[Document]:
    """What a search engine shows of a page: its title and a few words around the name."""
    places = [
        (record, chain, identity)
        for record in pages
        for chain in record.chains
        if len(people.get(identity := _identity(chain.name, chain.type), ())) > 1
        or chance.random() < 0.15
    ]
    kept = {identity for _, _, identity in places if chance.random() < SNIPPETS / len(places)}
    for record, chain, identity in [place for place in places if place[2] in kept][:SNIPPETS]:
        content = record.document.content
        spans = [span for span in chain.mentions if span[0] >= record.document.text_offset][:2]
        parts = [
            " ".join(
                [
                    *content[max(0, start - 200) : start].split()[-chance.randint(1, 9) :],
                    chain.name,
                    *content[end : end + 200].split()[: chance.randint(14, 22) // len(spans)],
                ]
            )
            for start, end in spans
        ]
        text = f"{' ... '.join(parts)} ..."
        yield Document(record.id, text, record.document.title, lang="en", meta={"of": identity})
