"""KEA (Waitelonis and Sack 2016): a weighted sum of scaled scorers, cut off at a threshold."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, NamedTuple

import msgspec
import numpy as np
from rapidfuzz.distance import Indel

from namesakes.errors import BadRequest, NotFound
from namesakes.indexer.linking.context import Reader
from namesakes.indexer.linking.graph import EXACT, direct_links, relatedness
from namesakes.indexer.linking.methods import Choice
from namesakes.indexer.linking.scene import Scene, best_rows
from namesakes.records import Weights
from namesakes.text.bags import Array
from namesakes.text.folding import name_key

SCORERS = (
    "spelling",
    "main label",
    "prior",
    "popularity",
    "type",
    "unambiguous",
    "co-occurrence",
    "direct links",
    "co-references",
)
_GRID = (0.0, 0.5, 1.0, 2.0, 4.0, 8.0)
_THRESHOLDS = np.arange(20) / 20


class KeaWeights(msgspec.Struct):
    weights: Weights
    threshold: Annotated[float, msgspec.Meta(ge=0, le=1)]

    @classmethod
    def read(cls, path: Path) -> KeaWeights:
        try:
            found = msgspec.json.decode(path.read_bytes(), type=cls)
        except OSError as error:
            raise NotFound(f"{path}: {error.strerror}") from error
        except msgspec.DecodeError as error:
            raise BadRequest(f"{path} is not a file from `namesakes tune`: {error}") from error
        if unknown := sorted(set(found.weights) - set(SCORERS)):
            raise BadRequest(f"{path}: no scorer {unknown[0]!r}; there are {', '.join(SCORERS)}")
        if not any(found.weights.values()) or min(found.weights.values()) < 0:
            raise BadRequest(f"{path}: weights must be 0 or more, and not all 0")
        return found

    def write(self, path: Path) -> None:
        path.write_bytes(msgspec.json.format(msgspec.json.encode(self)) + b"\n")


def scaled(scores: Array) -> Array:
    """Scorers are positive and unbounded; each column's highest becomes 1."""
    result: Array = scores / np.maximum(scores.max(axis=0), 1e-9)
    return result


def score(scene: Scene, reader: Reader, population: int) -> Array:
    """A row for each candidate and a column for each of `SCORERS`."""
    rows = []
    for chain, options in zip(scene.chains, scene.options, strict=True):
        key = name_key(chain.name)
        rows += [
            (
                Indel.normalized_similarity(key, digest.name_keys[0]),
                key in digest.name_keys,
                prior,
                np.log1p(len(digest.in_links) + digest.count),
                digest.type == chain.type,
                1 / len(options.digests),
            )
            for digest, prior in zip(options.digests, options.priors, strict=True)
        ]
    linked, related = direct_links(scene), relatedness(scene, population, EXACT)
    context = (
        reader.read(scene).shared_words,
        np.bincount(np.concatenate((linked.rows, linked.others)), minlength=len(rows)),
        np.bincount(related.rows, related.weights, len(rows)),
    )
    return scaled(np.column_stack((rows, *context)))


class Kea:
    def __init__(self, weights: KeaWeights, reader: Reader, population: int) -> None:
        self._weights = np.array([weights.weights.get(name, 0) for name in SCORERS])
        self._threshold, self._reader, self._population = weights.threshold, reader, population

    def choose(self, scene: Scene) -> list[Choice | None]:
        parts = score(scene, self._reader, self._population) * self._weights / self._weights.sum()
        sums = parts.sum(axis=1)
        return [
            Choice(row, float(sums[row]), _reason(parts[row]))
            if sums[row] >= self._threshold
            else None
            for row in scene.best(sums).tolist()
        ]


def _reason(parts: Array) -> str:
    strongest = np.argsort(-parts, kind="stable")[:3]
    return ", ".join(f"{SCORERS[at]} {parts[at]:.2f}" for at in strongest if parts[at])


class Case(NamedTuple):
    """A labelled scene."""

    scores: Array
    owners: Array
    right: Array  # by candidate, how many mentions mean it
    strangers: Array  # by chain, how many mean none


def grid_search(cases: Sequence[Case]) -> tuple[KeaWeights, float]:
    """The best weights and threshold, and how many mentions they get right.

    The grid has ten million points, so it is searched one scorer at a time until none improves.
    """
    scores = np.concatenate([case.scores for case in cases])
    right = np.concatenate([case.right for case in cases])
    strangers = np.concatenate([case.strangers for case in cases])
    sizes = np.concatenate([np.bincount(case.owners) for case in cases])
    firsts, owners = sizes.cumsum() - sizes, np.arange(len(sizes)).repeat(sizes)

    def outcome(weights: Array) -> tuple[float, float]:
        sums = scores @ weights / weights.sum()
        best = best_rows(sums, firsts, owners)
        correct = np.where(sums[best] >= _THRESHOLDS[:, None], right[best], strangers).sum(axis=1)
        return float(correct.max()), float(_THRESHOLDS[correct.argmax()])

    weights = np.ones(len(SCORERS))
    (correct, threshold), improved = outcome(weights), True
    while improved:
        improved = False
        for scorer in range(len(SCORERS)):
            for value in _GRID:
                trial = np.where(np.arange(len(SCORERS)) == scorer, value, weights)
                if trial.any() and (result := outcome(trial))[0] > correct:
                    weights, (correct, threshold), improved = trial, result, True
    return KeaWeights(dict(zip(SCORERS, weights.tolist(), strict=True)), threshold), correct
