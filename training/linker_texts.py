"""Annotated documents in which the meaning of some names is known."""

import random
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from namesakes.indexer.annotation.annotator import draft_chains, finish_chains, tag_documents
from namesakes.indexer.annotation.references import r_context
from namesakes.kb.entry import without_qualifier
from namesakes.records import Chain, Document, Mention, Span
from namesakes.text.tagged import Tagged
from training.biographies import Biography, split_sentences
from training.corpus import read_rows
from training.linker_corpus import Anchor, Page, read_pages
from training.topics import HELD_OUT_FOLD


class Text(NamedTuple):
    tagged: Tagged
    chains: list[Chain]
    meanings: dict[Span, str]


def annotated(pages: Iterable[Page], given: bool = True) -> list[Text]:
    """With `given`, the anchors are the mentions; otherwise the tagger finds them."""
    listed = list(pages)
    texts = []
    for first in range(0, len(listed), 100):
        batch = listed[first : first + 100]
        marks = [[Mention(start, end) for start, end, _ in page.anchors] for page in batch]
        documents = [
            Document("", page.text, lang="en", mentions=mentions if given else None)
            for page, mentions in zip(batch, marks, strict=True)
        ]
        for page, document, tagged in zip(batch, documents, tag_documents(documents), strict=True):
            drafts = draft_chains(document, tagged)
            chains = finish_chains(tagged, drafts, [r_context(draft) for draft in drafts])
            texts.append(Text(tagged, chains, {(a, b): title for a, b, title in page.anchors}))
    return texts


def marked_pages(path: Path) -> Iterator[Page]:
    for row in read_rows(path):
        anchors = [Anchor(each["start"], each["end"], each["entity"]) for each in row["mentions"]]
        yield Page(row["id"], row["text"], anchors)


def excerpts(page: Page, chance: random.Random, most: int) -> Iterator[Page]:
    """Stretches from one sentence to a page long, with their names. Some names are cut short."""
    breaks = [0, *(found.end() for found in re.finditer(r"(?<=\w\w\.) +(?=[A-Z])|\n+", page.text))]
    breaks.append(len(page.text))
    at = 0
    while at < len(breaks) - 1 and most > 0:
        until = min(at + chance.choice((1, 1, 1, 2, 3, 6, 20)), len(breaks) - 1)
        text, anchors, done = "", [], breaks[at]
        for start, end, target in page.anchors:
            if done <= start < end <= breaks[until] and page.text[start].isupper():
                if chance.random() < 0.04:  # as a tagger may, mark only the end of a name
                    start = max(start, page.text.rfind(" ", start, end - 1) + 1)
                name = _shortened(page.text[start:end], chance)
                text += page.text[done:start]
                anchors.append(Anchor(len(text), len(text) + len(name), target))
                text, done = text + name, end
        if anchors:
            most -= len(anchors)
            yield Page(page.title, text + page.text[done : breaks[until]], anchors)
        at = until


def _shortened(name: str, chance: random.Random) -> str:
    capitalised = [word for word in re.findall(r"\w+", name) if word[0].isupper()]
    luck = chance.random()
    if len(capitalised) > 2 and luck < 0.08:
        return "".join(word[0] for word in capitalised)
    if len(capitalised) > 1 and luck > 0.8:
        return chance.choice((capitalised[0], capitalised[-1]))
    return name


def encyclopedia_pages(data: Path, chance: random.Random) -> Iterator[Page]:
    for page in read_pages(data, "wiki-anchors-2008", "wiki-anchors-2017"):
        if page.is_for_ranker:
            yield from excerpts(page, chance, 60)
    for row in read_rows(data / "train" / "coref-gum.jsonl.gz"):
        anchors = []
        for each in sorted(row["mentions"], key=lambda mention: mention["start"]):
            said = row["text"][each["start"] : each["end"]]
            name = re.fullmatch(r"(?:[Tt]he )?((?:[A-Z][\w.-]*(?: of | )?){1,5})(?:['’]s)?", said)
            if name and each["kind"] == "name" and each["entity"]:
                start, end = (each["start"] + offset for offset in name.span(1))
                anchors.append(Anchor(start, end, each["entity"]))
        page = Page(row["id"], row["text"], anchors)
        yield page
        yield from excerpts(page, chance, 40)


def lives(people: Sequence[Biography], chance: random.Random) -> Iterator[Page]:
    """Biographies less their first sentence, half of them under a name made of common parts."""
    names = [words for person in people if len(words := person.title.split()) == 2]
    everyday = [
        words for words in names if all(word.isascii() and word.isalpha() for word in words)
    ]
    for person in people:
        own = without_qualifier(person.title).split()
        if person.fold != HELD_OUT_FOLD or not person.description or not 1 < len(own) < 4:
            continue
        name = own
        if chance.random() < 0.5:
            name = [chance.choice(everyday)[0], chance.choice(everyday)[1]]
        rest = " ".join(person.sentences[1:][: chance.choice((1, 2, 4, 8, 8, 8))])
        called = rf"(?:{re.escape(own[0])} )?{re.escape(own[-1])}\b"
        found = re.search(rf"\b{called}|\b(?:He|She|he|she)\b", rest)
        if found and len(rest) > 30:
            full, after = (
                " ".join(name),
                re.sub(called, lambda _, n=name[-1]: n, rest[found.end() :]),
            )
            anchor = Anchor(found.start(), found.start() + len(full), person.title)
            yield Page(person.title, rest[: found.start()] + full + after, [anchor])


def surnames(people: Sequence[Biography], chance: random.Random) -> Iterator[Page]:
    """Single sentences that call someone by the surname alone."""
    for person in people:
        surname = without_qualifier(person.title).split()[-1]
        if person.fold == HELD_OUT_FOLD and surname.istitle():
            called = re.compile(rf"(?:^|(?<=[a-z,] )){re.escape(surname)}\b")
            if found := [each for each in map(called.search, person.sentences[2:]) if each]:
                each = chance.choice(found)
                yield Page(person.title, each.string, [Anchor(*each.span(), person.title)])


def by_overlap(text: Text) -> Text:
    """Moves the meanings to the tagger's names that overlap them."""
    meanings = {
        (start, end): title
        for (first, last), title in text.meanings.items()
        for chain in text.chains
        for start, end in chain.mentions
        if start < last and first < end
    }
    return text._replace(meanings=meanings)


def news(data: Path, titles: Mapping[str, str], chance: random.Random) -> list[Text]:
    """Articles and single sentences. A name that is a page's title is taken to mean that page."""
    pages = []
    for name, share in (("news-wikinews", 1), ("news-bbc", 0.5)):
        for row in read_rows(data / "train" / f"{name}.jsonl.gz"):
            if chance.random() < share:
                sentences = split_sentences(row["text"])
                chosen = chance.sample(sentences, min(4, len(sentences)))
                pages += [Page("", text, []) for text in (row["text"][:3000], *chosen)]
    texts = annotated(pages, given=False)
    for text in texts:
        for chain in text.chains:
            if chain.name in titles and (chain.type == "place" or " " in chain.name):
                text.meanings.update(dict.fromkeys(chain.mentions, chain.name))
    return texts
