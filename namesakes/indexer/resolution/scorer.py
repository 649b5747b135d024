"""The odds that two clusters are one person: learned from their clues, shifted by their names."""

import json
import math
from functools import cache, lru_cache

import msgspec
import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from namesakes.indexer.clues import Ints, term_id
from namesakes.indexer.lexicon import MODEL_FOLDER, shipped_table
from namesakes.indexer.resolution.similarity import CHANNELS, Floats, Pairs
from namesakes.text.person_names import Match, PersonName, match_names

Features = NDArray[np.float32]
SITE = list(CHANNELS).index("site")
# The training documents have no sites, so that channel is weighed by a setting instead.
LEARNED = [number for number in range(len(CHANNELS)) if number != SITE]
_COMPARED = [0, list(CHANNELS).index("context meaning")]


class Settings(Struct, frozen=True):
    """Log-odds added to the network's for what its training data cannot show."""

    bias: float
    rarity: float  # for each power of ten by which the shared name is rarer than 1 in 100,000
    site: float
    surname_only: float
    initial_only: float
    part_only: float
    nickname: float
    middle_name: float
    birth_year: float


class Scorer(Struct, frozen=True):
    layers: list[tuple[Features, Features]]
    settings: Settings

    def evidence(self, pairs: Pairs) -> Floats:
        values = features(pairs)
        for weights, bias in self.layers[:-1]:
            values = np.maximum(values @ weights + bias, 0)
        weights, bias = self.layers[-1]
        learned: Floats = (values @ weights + bias)[:, 0].astype(np.float64)
        return learned + self.settings.site * np.sqrt(cosines(pairs, [SITE])[:, 0])

    def name_odds(self, one: PersonName, other: PersonName) -> float:
        match = match_names(one, other)
        if not match:
            return -math.inf
        settings = self.settings
        shift = {
            Match.SURNAME: settings.surname_only,
            Match.INITIAL: settings.initial_only,
            Match.PART: settings.part_only,
            Match.NICKNAME: settings.nickname,
            Match.MIDDLE_NAME: settings.middle_name,
        }.get(match, 0.0)
        rarity = _rarity("surnames", one.surname) - 5
        if match >= Match.PART and one.is_full and other.is_full:
            rarity += min(_rarity("given", name.given[0]) for name in (one, other))
        elif match >= Match.INITIAL:
            rarity += 1
        return settings.bias + shift + settings.rarity * rarity


def name_rarity(name: PersonName) -> float:
    """One in ten to this power of people bears a full name."""
    return _rarity("surnames", name.surname) + _rarity("given", name.given[0])


@lru_cache(maxsize=100_000)
def _rarity(table: str, word: str) -> float:
    """One in ten to this power of people bears the name."""
    return math.log10(_population(table) / (shipped_table(table).get(term_id(word), 0) + 1))


@cache
def _population(table: str) -> int:
    return sum(shipped_table(table).values())


@cache
def load_scorer() -> Scorer:
    model = json.loads((MODEL_FOLDER / "scorer.json").read_bytes())
    layers = [
        (np.array(weights, dtype=np.float32), np.array(bias, dtype=np.float32))
        for weights, bias in model["layers"]
    ]
    settings = msgspec.json.decode((MODEL_FOLDER / "settings.json").read_bytes(), type=Settings)
    return Scorer(layers, settings)


def cosines(pairs: Pairs, channels: list[int]) -> Floats:
    inverse = 1 / np.sqrt(pairs.squares[:, channels] + 1e-9)
    result: Floats = pairs.dots[:, channels] * inverse[pairs.left] * inverse[pairs.right]
    return result


def best_of(count: int, left: Ints, right: Ints, values: Floats) -> Floats:
    """Each cluster's highest value over its pairs."""
    best = np.full(count, -np.inf)
    np.maximum.at(best, left, values)
    np.maximum.at(best, right, values)
    return best


def features(pairs: Pairs) -> Features:
    """Similarities, how much evidence they rest on, and how they stand among the name's others.

    The last part is what lets one model serve pages, news and snippets alike.
    """
    left, right, size = pairs.left, pairs.right, pairs.size
    count = len(size)
    similarity = np.sqrt(np.maximum(cosines(pairs, list(range(len(CHANNELS)))), 0), dtype="f4")
    overlap = np.maximum(pairs.dots[:, LEARNED], 0) / (size[left] * size[right])[:, None]
    size = np.maximum(size, 1e-9)
    amounts = np.log1p(pairs.squares[:, [1, 3, 4, 7]] / size[:, None] ** 2) / 4
    traits = [np.log(np.clip(size, 1, 100)), pairs.salience / size, *amounts.T]
    rivals = np.bincount(left, size[right], count) + np.bincount(right, size[left], count)
    traits.append(size / (size + rivals))
    group = pairs.group[left]
    weight = size[left] * size[right]
    shared = []
    for channel in _COMPARED:
        values = similarity[:, channel].astype(np.float64)
        around = np.bincount(left, values * size[right], count)
        around += np.bincount(right, values * size[left], count)
        traits += [best_of(count, left, right, values), around / np.maximum(rivals, 1e-9)]
        shared.append(
            (np.bincount(group, values * weight) / (np.bincount(group, weight) + 1e-9))[group]
        )
    clusters = np.bincount(left, minlength=count) + np.bincount(right, minlength=count)
    shared.append(np.log(np.minimum(np.maximum(clusters[left], clusters[right]), 100)) / 2)
    sides = np.array(traits, dtype=np.float32).T
    swap = size[left] > size[right]
    smaller, larger = sides[np.where(swap, right, left)], sides[np.where(swap, left, right)]
    even = (size[left] == size[right])[:, None]
    return np.hstack(
        (
            similarity[:, LEARNED],
            np.log1p(overlap, dtype="f4") / 4,
            np.where(even, np.minimum(smaller, larger), smaller),
            np.where(even, np.maximum(smaller, larger), larger),
            np.array(shared).T,
        ),
        dtype=np.float32,
    )
