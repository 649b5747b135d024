"""An epoch's examples, mixed, varied and packed into arrays."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from namesakes.indexer.reviews.network import UNKNOWN, Kind
from training.reviews.examples import Example, Rated
from training.reviews.lexicon import Lexicon

_BATCH_SENTENCES = 160
_MOST_A_SIDE = 1100  # rated reviews of one domain and polarity in an epoch
_JOINS = 9000
_INTO_DUTCH = 0.25
_SIGNS: dict[Kind | None, int] = {Kind.PRO: 1, Kind.CON: -1, Kind.NEUTRAL: 0}
_CONTRASTS = ([",", "but"], ["but"], [",", "but"], [","], [",", "although"], [",", "however"])
_ADDITIONS = ([","], ["and"], [",", "and"])


@dataclass
class Batch:
    ids: NDArray[np.int64]
    targets: NDArray[np.float32]  # for each token 1, 0, or -1 if unknown
    tones: NDArray[np.float32]  # for each token its sign, times the weight it gets
    lengths: NDArray[np.int64]
    examples: list[Example]
    reviews: NDArray[np.int64]  # for each sentence, its place in `positive`, or -1
    positive: list[bool]


def epoch(
    labelled: Sequence[Example], rated: Sequence[Rated], lexicon: Lexicon, chance: random.Random
) -> Iterator[Batch]:
    items: list[Example | Rated] = [*labelled, *_balanced(rated, chance), *_joins(labelled, chance)]
    chance.shuffle(items)
    noise = np.random.default_rng(chance.getrandbits(32))
    examples: list[Example] = []
    reviews: list[int] = []
    positive: list[bool] = []
    for item in items:
        if isinstance(item, Rated):
            examples += item.sentences
            reviews += [len(positive)] * len(item.sentences)
            positive.append(item.rating > 3)
        else:
            examples.append(item)
            reviews.append(-1)
        if len(examples) >= _BATCH_SENTENCES:
            yield Batch(*_pack(examples, lexicon, noise), examples, np.array(reviews), positive)
            examples, reviews, positive = [], [], []


def _balanced(rated: Sequence[Rated], chance: random.Random) -> Iterator[Rated]:
    """As many of each polarity in each domain, lest "hotel" be learned as a positive word."""
    for domain in dict.fromkeys(review.domain for review in rated):
        own = [review for review in rated if review.domain == domain]
        sides = [[r for r in own if r.rating >= 4], [r for r in own if r.rating <= 2]]
        for side in sides:
            yield from chance.sample(side, min(_MOST_A_SIDE, *map(len, sides)))


def _joins(labelled: Sequence[Example], chance: random.Random) -> Iterator[Example]:
    """Two short sentences as the clauses of one teach which words each verdict covers."""
    short = [
        example
        for example in labelled
        if example.lang == "en" and example.sure in _SIGNS and len(example.words) < 13
        if "but" not in example.words and (example.sure != Kind.NEUTRAL or chance.random() < 0.3)
    ]
    for _ in range(_JOINS):
        first, second = chance.sample(short, 2)
        one, other = _SIGNS[first.sure], _SIGNS[second.sure]
        link = chance.choice(_ADDITIONS if one == other else _CONTRASTS)
        head = [*(word for word in first.words if word[0] not in ".!"), *link]
        kind = Kind.MIXED if one * other < 0 else Kind.PRO if one + other > 0 else Kind.CON
        tones = [one] * len(head) + [other] * len(second.words)
        kinds = (kind if one or other else Kind.NEUTRAL,)
        yield Example(head + second.words, kinds=kinds, weight=0.4, tones=tones)


def _pack(
    examples: list[Example], lexicon: Lexicon, noise: np.random.Generator
) -> tuple[NDArray[np.int64], NDArray[np.float32], NDArray[np.float32], NDArray[np.int64]]:
    lengths = np.array([len(example.words) for example in examples])
    ids = np.array(
        [row for e in examples for row in map(lexicon.rows[e.lang].__getitem__, e.words)]
    )
    targets, tones = np.full(len(ids), -1, np.float32), np.zeros(len(ids), np.float32)
    for example, start in zip(examples, (np.cumsum(lengths) - lengths).tolist(), strict=True):
        own = slice(start, start + len(example.words))
        tones[own] = example.tones or _SIGNS.get(example.sure, 0)
        tones[own] *= 0.4 if example.tones else 0.15
        if example.targets is not None:
            targets[own] = 0
            for place, sign in example.targets.items():
                targets[start + place], tones[start + place] = 1, sign
    in_dutch = np.repeat(noise.random(len(examples)) < _INTO_DUTCH, lengths)
    swapped = lexicon.dutch[ids, noise.integers(lexicon.dutch.shape[1], size=len(ids))]
    starts = np.cumsum(lengths) - lengths
    kept = ~in_dutch | (swapped >= 0)
    kept[starts] = True
    ids = np.where(in_dutch & (swapped >= 0), swapped, ids)
    ids[noise.random(len(ids)) < 0.04] = lexicon.rows["en"][UNKNOWN]
    return ids[kept], targets[kept], tones[kept], np.add.reduceat(kept.astype(np.int64), starts)
