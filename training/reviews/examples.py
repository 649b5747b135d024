"""Every source of supervision, as sentences with whatever is known of them."""

import json
import random
import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from namesakes.indexer.reviews.network import Kind
from namesakes.indexer.reviews.sentences import split_sentences
from namesakes.text.folding import folded_words
from namesakes.text.tokens import tokenize
from training.corpus import read_rows

Row = dict[str, Any]
DOMAINS = ("cameras", "electronics", "hotels", "apps", "lounges", "books-nl")
LABELS = Path(__file__).with_name("labels.jsonl")
_MOST_SENTENCES = 12
_LONGEST = 60
# How many sentences of each rating the teacher labels.
_TAUGHT = {"cameras": 9000, "electronics": 6000, "hotels": 6000, "lounges": 2500, "apps": 2500}
_SIDES = {"positive": (Kind.PRO, Kind.PRAISE, 1), "negative": (Kind.CON, Kind.BLAME, -1)}
# What Hu and Liu's reviewers call the product itself.
_WHOLE = frozenset("player camera phone router product software unit device item mp3 dvd".split())
_GENERAL = ("GENERAL", "RECOMMENDATION", "POSITIVE", "NEGATIVE")


@dataclass
class Example:
    words: list[str]
    lang: str = "en"
    kinds: tuple[Kind, ...] = ()  # it is one of these; none if unknown
    weight: float = 1.0
    targets: dict[int, int] | None = None  # judged tokens with their sign; None if unknown
    tones: list[int] = field(default_factory=list)  # each token's sign, where clauses differ
    helpfulness: float | None = None
    stars: int | None = None
    chances: NDArray[np.float32] | None = None  # of each kind, by the teacher
    sure: Kind | None = None  # by a label or a confident teacher


@dataclass
class Rated:
    domain: str
    rating: float
    sentences: list[Example]


def load_reviews(data: Path) -> dict[str, Row]:
    """Rated reviews by ID, with `domain` added, and stars in place of a bare polarity."""
    reviews = {}
    for domain in DOMAINS:
        for row in read_rows(data / "train" / f"reviews-{domain}.jsonl.gz"):
            rating = row["rating"] or (5 if row["polarity"] == "positive" else 1)
            reviews[row["id"]] = row | {"domain": domain, "rating": rating}
    return reviews


def load_labels() -> dict[str, list[Any]]:
    """Each labelled review's sentences, as [start, end, kind, [[offset of a target, sign], …]]."""
    rows = map(json.loads, LABELS.read_text().splitlines())
    return {row["id"]: row["sentences"] for row in rows}


def is_held_out(review_id: str) -> bool:
    """These reviews are kept from the network until the ranker has been fitted on its output."""
    return crc32(review_id.encode()) % 4 == 0


def model_labelled(review: Row, sentences: list[Any]) -> Iterator[Example]:
    for start, end, kind, targets in sentences:
        words, starts, _, _ = tokenize(review["text"][start:end], review["lang"])
        judged = {bisect_left(starts, at - start + 1) - 1: sign for at, sign in targets}
        label, stars = Kind[kind.upper()], round(review["rating"])
        yield Example(words, review["lang"], (label,), targets=judged, stars=stars, sure=label)


def rated(review: Row) -> Rated:
    lang = review["lang"]
    words, starts, _, _ = tokenize(review["text"], lang)
    sentences = [words[a:b] for a, b in split_sentences(review["text"], words, starts)]
    if len(sentences) > _MOST_SENTENCES:  # verdicts come first and last
        sentences = sentences[: _MOST_SENTENCES - 4] + sentences[-4:]
    sentences.append(tokenize(review["title"], lang).words)
    examples = [
        Example(own[:_LONGEST], lang, stars=round(review["rating"])) for own in sentences if own
    ]
    return Rated(review["domain"], review["rating"], examples)


def unlabelled(reviews: list[Rated], chance: random.Random) -> list[Example]:
    """English sentences for the teacher, with no more of any rating than of another if possible."""
    groups: dict[tuple[str, int], list[Example]] = {}
    for review in reviews:
        if review.domain in _TAUGHT:
            own = groups.setdefault((review.domain, round(review.rating)), [])
            own += [replace(e) for e in review.sentences if 2 <= len(e.words) <= 28]
    return [
        example
        for (domain, _), own in groups.items()
        for example in chance.sample(own, min(len(own), _TAUGHT[domain]))
    ]


def public_labelled(data: Path) -> list[Example]:
    """The public sets draw the line between a reason and a verdict loosely, so they count less."""
    readers = {"hu-liu": _hu_liu, "oats-food": _oats, "finegrained": _polar, "am2-reasons": _am2}
    examples = []
    for name, read in readers.items():
        for row in read_rows(data / "train" / f"opinions-{name}.jsonl.gz"):
            for sentence in row["sentences"]:
                text = row["text"][sentence["start"] : sentence["end"]]
                text = re.sub(r" ' (?=(?:t|s|m|ve|re|ll|d)\b)", "'", text)  # came tokenised
                if 0 < len(words := tokenize(text, "en").words) <= _LONGEST:
                    examples.append(read(words, sentence, row))
    for row in read_rows(data / "train" / "opinions-helpful-sentences.jsonl.gz"):
        examples.append(Example(tokenize(row["text"], "en").words, helpfulness=row["helpful"]))
    return examples


def _sides(sentence: Row) -> set[str]:
    return {opinion["polarity"] for opinion in sentence["opinions"]} & _SIDES.keys()


def _hu_liu(words: list[str], sentence: Row, row: Row) -> Example:
    sides = _sides(sentence)
    if not sides:  # many verdicts went unmarked
        return Example(words, kinds=(Kind.NEUTRAL, Kind.PRAISE, Kind.BLAME), weight=0.15)
    whole = _WHOLE | set(folded_words(row["product"]))
    heads = {
        folded_words(opinion["aspect"])[-1].rstrip("s"): _SIDES[opinion["polarity"]][2]
        for opinion in sentence["opinions"]
        if opinion["polarity"] in sides and not whole.issuperset(folded_words(opinion["aspect"]))
    }
    targets = {
        i: heads[w] for i, word in enumerate(words) if (w := word.lower().rstrip("s")) in heads
    }
    if len(sides) == 2:
        return Example(words, kinds=(Kind.MIXED,), weight=0.6, targets=targets or None)
    reason, verdict, _ = _SIDES[sides.pop()]
    kinds = (reason,) if heads else (reason, verdict)
    sure = reason if targets else None
    return Example(words, kinds=kinds, weight=0.6, targets=targets or None, sure=sure)


def _oats(words: list[str], sentence: Row, row: Row) -> Example:
    sides = _sides(sentence)
    if not sides:
        return Example(words, kinds=() if sentence["opinions"] else (Kind.NEUTRAL,), weight=0.25)
    if len(sides) == 2:
        return Example(words, kinds=(Kind.MIXED, Kind.CON, Kind.PRO), weight=0.3)
    reason, verdict, _ = _SIDES[sides.pop()]
    specific = any(not opinion["aspect"].endswith(_GENERAL) for opinion in sentence["opinions"])
    return Example(words, kinds=(reason,) if specific else (reason, verdict), weight=0.4)


def _polar(words: list[str], sentence: Row, row: Row) -> Example:
    kinds = {"pos": (Kind.PRO, Kind.PRAISE), "neg": (Kind.CON, Kind.BLAME), "nr": (Kind.NEUTRAL,)}
    return Example(words, kinds=kinds.get(sentence["label"], ()), weight=0.3)


def _am2(words: list[str], sentence: Row, row: Row) -> Example:
    kinds: tuple[Kind, ...] = ()
    if sentence["is_opinion_with_reason"]:
        kinds = (Kind.PRO, Kind.CON, Kind.MIXED)
    return Example(words, kinds=kinds, weight=0.2)
