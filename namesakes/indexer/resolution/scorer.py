"""The odds that two clusters are one person: learned from their clues, shifted by their names."""

import json
import math
from functools import cache, lru_cache

import msgspec
import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from namesakes.indexer.clues import Ints, term_id
from namesakes.indexer.lexicon import MODEL_FOLDER, RAREST_NAME, RARITY_STEPS, shipped_table
from namesakes.indexer.resolution.similarity import CHANNELS, Floats, Pairs
from namesakes.text.person_names import Match, PersonName, match_names

Features = NDArray[np.float32]
_CHANNEL = {name: number for number, name in enumerate(CHANNELS)}
# The training documents have no sites, so that channel is weighed by a setting instead.
LIKENESSES = [name for name in CHANNELS if name != "site"]
_LEARNED = [_CHANNEL[name] for name in LIKENESSES]
FEATURES = [*LIKENESSES, "both have a role"]
_ROLE_LENGTH = 2.5  # of the vector of a one-word role
_MANY_DOCUMENTS = 50
_UNSEEN_DOCUMENTS = 3  # keeps one document of two from counting as a dominant bearer
_RARE_SURNAME, _USUAL_GIVEN = 3.5, 2.5  # one in ten to these powers of people


class Settings(Struct, frozen=True):
    """Log-odds added to the learned ones, for what the training data cannot show."""

    bias: float
    rare_surname: float  # for each power of ten in how rare it is
    rare_given: float
    dominance: float  # times the share of the name's documents that the larger cluster has
    few_documents: float  # a name in few documents has few bearers
    ceiling: float  # on the sum of all the above: no name is merged without evidence
    large_entity: float  # entities never merge by themselves, so a doubtful chain joins a large one
    site: float
    surname_only: float
    initial_only: float
    part_only: float
    nickname: float
    middle_name: float
    birth_year: float


class Scorer(Struct, frozen=True):
    weights: Features
    intercept: float
    settings: Settings

    def evidence(self, pairs: Pairs) -> Floats:
        learned: Floats = (features(pairs) @ self.weights).astype(np.float64) + self.intercept
        site = np.sqrt(cosines(pairs, [_CHANNEL["site"]])[:, 0])
        return learned + self.settings.site * site

    def expectation(self, pairs: Pairs, rarity: Floats, joins_entity: NDArray[np.bool_]) -> Floats:
        """The odds before any evidence. `rarity` is the part that the shared name gives."""
        settings = self.settings
        total = np.bincount(pairs.group, pairs.size)[pairs.group[pairs.left]]
        larger = np.maximum(pairs.size[pairs.left], pairs.size[pairs.right])
        odds: Floats = (
            settings.bias
            + rarity
            + settings.dominance * larger / (total + _UNSEEN_DOCUMENTS)
            + settings.few_documents * np.log(np.maximum(1, _MANY_DOCUMENTS / total))
        )
        pull: Floats = settings.large_entity * np.log(np.clip(larger, 1, _MANY_DOCUMENTS))
        return np.minimum(odds, settings.ceiling) + joins_entity * pull

    def name_odds(self, one: PersonName, other: PersonName) -> tuple[float, float]:
        """For how well two names agree, and for how rare what they share is."""
        match = match_names(one, other)
        if not match:
            return -math.inf, 0.0
        settings = self.settings
        agreement = {
            Match.SURNAME: settings.surname_only,
            Match.INITIAL: settings.initial_only,
            Match.PART: settings.part_only,
            Match.NICKNAME: settings.nickname,
            Match.MIDDLE_NAME: settings.middle_name,
        }.get(match, 0.0)
        surname = max(0.0, _rarity("surnames", one.surname) - _RARE_SURNAME)
        given = 1.0 if match >= Match.INITIAL else 0.0  # an initial is shared by 1 in 10
        if match >= Match.PART and one.is_full and other.is_full:
            given = min(_rarity("given", name.given[0]) for name in (one, other))
        return agreement, settings.rare_surname * surname + settings.rare_given * (
            given - _USUAL_GIVEN
        )


def name_rarity(name: PersonName) -> float:
    """One in ten to this power of people bears a full name."""
    return _rarity("surnames", name.surname) + _rarity("given", name.given[0])


@lru_cache(maxsize=40_000)
def _rarity(table: str, word: str) -> float:
    """One in ten to this power of people bears the name."""
    return shipped_table(table).get(term_id(word), RAREST_NAME * RARITY_STEPS) / RARITY_STEPS


@cache
def load_scorer() -> Scorer:
    model = json.loads((MODEL_FOLDER / "scorer.json").read_bytes())
    weights = np.array([model[name] for name in FEATURES], dtype=np.float32)
    settings = msgspec.json.decode((MODEL_FOLDER / "settings.json").read_bytes(), type=Settings)
    return Scorer(weights, model["intercept"], settings)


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
    """A column for each of `FEATURES`. Cosines do not depend on how long the documents are.

    Where both sides state a role, a lack of likeness counts against them.
    """
    similarity = np.sqrt(np.maximum(cosines(pairs, _LEARNED), 0), dtype=np.float32)
    lengths = np.sqrt(pairs.squares[:, [_CHANNEL["role"]]])
    # One stray description says little of a cluster of many documents.
    stated = np.minimum(1, lengths / (pairs.size[:, None] + 1e-9) / _ROLE_LENGTH)
    return np.hstack((similarity, stated[pairs.left] * stated[pairs.right]), dtype=np.float32)
