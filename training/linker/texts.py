"""Annotated documents in which the meaning of some names is known."""

import random
import re
from collections import Counter
from collections.abc import Container, Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from namesakes.indexer.annotation.annotator import find_chains, tag_documents
from namesakes.kb.entry import without_qualifier
from namesakes.records import Chain, Document, Mention, Span
from namesakes.text.tagged import Tagged
from training.biographies import Biography, split_sentences
from training.corpus import read_rows
from training.linker.corpus import Anchor, Page, read_pages
from training.topics import HELD_OUT_FOLD

_FIRST_WORD = re.compile(r"[A-Z][a-z]{3,}\b")
_FULL_NAME = re.compile(r"\b[A-Z][a-z]+ [A-Z][a-z]+\b(?! [A-Z])")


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
        found = find_chains(documents, tag_documents(documents))
        for page, (tagged, chains, *_) in zip(batch, found, strict=True):
            texts.append(Text(tagged, chains, {(a, b): title for a, b, title in page.anchors}))
    return texts


def marked_pages(path: Path) -> Iterator[Page]:
    for row in read_rows(path):
        anchors = [Anchor(each["start"], each["end"], each["entity"]) for each in row["mentions"]]
        yield Page(row["id"], row["text"], anchors)


def excerpts(
    page: Page, chance: random.Random, most: int, shortening: float = 0.12
) -> Iterator[Page]:
    """Stretches from one sentence to a page long, with their names and some other links.

    Some names are cut short, and some stretches are put in lower case.
    """
    breaks = [0, *(found.end() for found in re.finditer(r"(?<=\w\w\.) +(?=[A-Z])|\n+", page.text))]
    breaks.append(len(page.text))
    at = 0
    while at < len(breaks) - 1 and most > 0:
        until = min(at + chance.choice((1, 1, 1, 2, 3, 6, 20)), len(breaks) - 1)
        text, anchors, done = "", [], breaks[at]
        for start, end, target in page.anchors:
            is_within = done <= start < end <= breaks[until]
            if is_within and (page.text[start].isupper() or chance.random() < 0.3):
                # As a tagger may, mark only the end or the start of a name.
                if (luck := chance.random()) < 0.04:
                    start = max(start, page.text.rfind(" ", start, end - 1) + 1)
                elif luck < 0.09 and (word := _FIRST_WORD.match(page.text, start, end)):
                    end = word.end()
                name = _shortened(page.text[start:end], shortening, chance)
                text += page.text[done:start]
                anchors.append(Anchor(len(text), len(text) + len(name), target))
                text, done = text + name, end
        if anchors:
            most -= len(anchors)
            text += page.text[done : breaks[until]]
            is_careless = len(text) < 280 and text.isascii() and chance.random() < 0.05
            yield Page(page.title, text.lower() if is_careless else text, anchors)
        at = until


def _shortened(name: str, share: float, chance: random.Random) -> str:
    capitalised: list[str] = [word for word in re.findall(r"\w+", name) if word[0].isupper()]
    luck = chance.random()
    if len(capitalised) > 2 and luck < 0.4 * share:
        return "".join(word[0] for word in capitalised)
    if len(capitalised) > 1 and luck > 1 - share:
        return chance.choice((capitalised[0], capitalised[-1]))
    return name


def encyclopedia_pages(data: Path, chance: random.Random) -> Iterator[Page]:
    for page in read_pages(data, "wiki-anchors-2008", "wiki-anchors-2017"):
        if page.is_for_ranker:
            yield from excerpts(page, chance, 80)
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
                re.sub(called, name[-1].replace("\\", ""), rest[found.end() :]),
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


def passing(people: Sequence[Biography], chance: random.Random) -> Iterator[Page]:
    """Single sentences of one person's life that name another."""
    titles = {person.title for person in people if person.description}
    seen: Counter[str] = Counter()
    for person in chance.sample(people, len(people)):
        for sentence in person.sentences[1:12]:
            for found in _FULL_NAME.finditer(sentence):
                name = found[0]
                if name in titles and name != person.title and len(sentence) < 300:
                    seen[name] += 1
                    if seen[name] <= 2:
                        yield Page(person.title, sentence, [Anchor(*found.span(), name)])
                        break


def detected(pages: Iterable[Page]) -> list[Text]:
    """The tagger's names, each with the meaning of an anchor that it overlaps."""
    return [
        text._replace(
            meanings={
                (start, end): title
                for (first, last), title in text.meanings.items()
                for chain in text.chains
                for start, end in chain.mentions
                if start < last and first < end
            }
        )
        for text in annotated(pages, given=False)
    ]


def news(
    data: Path, titles: Container[str], obscure: Container[str], chance: random.Random
) -> tuple[list[Text], list[Biography]]:
    """Articles and single sentences, and the people whom only these articles describe.

    A name that is a page's title is taken to mean that page, unless the page is `obscure`.
    """
    pages = []
    for name in ("news-wikinews", "news-bbc"):
        for row in read_rows(data / "train" / f"{name}.jsonl.gz"):
            sentences = split_sentences(row["text"][:3000])
            naming = [sentence for sentence in sentences if _FULL_NAME.search(sentence)]
            chosen = chance.sample(naming, min(5, len(naming)))
            whole = [row["text"][:3000]] if chance.random() < 0.6 else []
            pages += [Page(row.get("category", ""), text, []) for text in (*whole, *chosen)]
    texts = annotated(pages, given=False)
    described = {
        chain.name: Biography(chain.name, chain.description, [chain.description], "")
        for text in texts
        for chain in text.chains
        if chain.type == "person" and chain.description and chain.name not in titles
    }
    for page, text in zip(pages, texts, strict=True):
        # In sport, a place as often stands for its team.
        text.chains[:] = [c for c in text.chains if page.title != "sport" or c.type != "place"]
        for chain in text.chains:
            is_full = " " in chain.name and chain.name in described
            is_title = chain.name in titles and chain.name not in obscure
            if is_full or (is_title and (chain.type == "place" or " " in chain.name)):
                text.meanings.update(dict.fromkeys(chain.mentions, chain.name))
    return texts, [*described.values()]


def shortened_news(texts: Iterable[Text], chance: random.Random) -> Iterator[Page]:
    """News that says "Manchester" or "United" where it had "Manchester United"."""
    for tagged, chains, meanings in texts:
        anchors = [
            Anchor(*span, meanings[span])
            for chain in chains
            for span in chain.mentions[:1]
            if chain.type != "person" and span in meanings and " " in tagged.text[slice(*span)]
        ]
        yield from excerpts(Page("", tagged.text, anchors), chance, 6, shortening=0.5)
