"""Fits the scorer on the very pairs of clusters that clustering comes to compare."""

import json
import random
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_array
from scipy.special import expit

from namesakes.indexer.clues import Ints
from namesakes.indexer.resolution.clustering import cluster
from namesakes.indexer.resolution.scorer import (
    FEATURES,
    LIKENESSES,
    Features,
    Scorer,
    Settings,
    best_of,
    features,
)
from namesakes.indexer.resolution.similarity import Floats, Group, Pairs
from training.resolver.blocks import Namesakes
from training.resolver.people import People

# For each style of document: how many names to draw a round, and their most documents.
DRAWS = {"pages": (900, 110), "snippets": (700, 110), "news": (700, 50)}
# Merges about as warily as the product does, but knows nothing of names.
_GATHERING = Settings(**dict.fromkeys(Settings.__struct_fields__, 0.0) | {"bias": -2.0})
_PAIRS_A_ROUND = 12  # of one name, on average


def collect(
    drawn: Sequence[tuple[Group, list[int]]], scorer: Scorer, chance: np.random.Generator
) -> tuple[list[Features], list[Floats]]:
    """Pairs as features, each with the share of its pairs of documents that are one person's."""
    _, truth = np.unique([person for _, people in drawn for person in people], return_inverse=True)
    examples, shares = [], []

    def watch(pairs: Pairs, clusters: Ints) -> None:
        rows = features(pairs)
        likeness = rows[:, 0].astype(np.float64)
        best = best_of(len(clusters), pairs.left, pairs.right, likeness)
        # Decisions are made among each cluster's nearest, so those pairs matter most.
        appeal = np.where(likeness >= 0.8 * np.minimum(best[pairs.left], best[pairs.right]), 8, 1)
        group = pairs.group[pairs.left]
        quota = _PAIRS_A_ROUND * np.log1p(np.bincount(group)) / 4
        taken = (
            chance.random(len(group)) < appeal * quota[group] / np.bincount(group, appeal)[group]
        )
        left, right = pairs.left[taken], pairs.right[taken]
        members = csr_array((np.ones(len(truth)), (clusters, truth)))
        sizes = members.sum(axis=1)
        examples.append(rows[taken])
        shares.append((members[left] * members[right]).sum(axis=1) / sizes[left] / sizes[right])

    cluster([group for group, _ in drawn], scorer, watch)
    return examples, shares


def _first_guess() -> Scorer:
    """A plain threshold on overall similarity, to gather the first examples with."""
    weights = np.zeros(len(FEATURES), dtype=np.float32)
    weights[0] = 20
    return Scorer(weights, -4, _GATHERING)


def _regress(rows: Features, same: Floats) -> Scorer:
    """Logistic regression in which likeness never counts against a pair.

    A network on more features fits these pairs better, and real pages far worse.
    """
    design: Floats = np.column_stack((rows, np.ones(len(rows))))
    penalty = np.append(np.full(len(FEATURES), 1e-4), 0)

    def loss(weights: Floats) -> tuple[float, Floats]:
        odds = design @ weights
        value = np.mean(np.logaddexp(0, odds) - same * odds) + penalty @ weights**2
        return value, design.T @ (expit(odds) - same) / len(same) + 2 * penalty * weights

    bounds = [(0 if name in LIKENESSES else None, None) for name in (*FEATURES, "intercept")]
    *weights, intercept = minimize(loss, np.zeros(len(bounds)), jac=True, bounds=bounds).x
    return Scorer(np.array(weights, dtype=np.float32), float(intercept), _GATHERING)


def fit(people: dict[str, People], rounds: int = 2) -> Scorer:
    chance, sampler = random.Random(0), np.random.default_rng(0)
    sources = {style: Namesakes(people[style], chance) for style in DRAWS}
    scorer = _first_guess()
    for _ in range(rounds):
        examples: list[Features] = []
        shares: list[Floats] = []
        for style, (names, most) in DRAWS.items():
            for _ in range(names // 100):
                drawn = [sources[style].draw(most) for _ in range(100)]
                new_examples, new_shares = collect(drawn, scorer, sampler)
                examples += new_examples
                shares += new_shares
        scorer = _regress(np.vstack(examples), np.concatenate(shares))
    return scorer


def write_scorer(scorer: Scorer, out: Path) -> None:
    weights = dict(zip(FEATURES, scorer.weights.tolist(), strict=True))
    rounded = {name: round(w, 3) for name, w in (weights | {"intercept": scorer.intercept}).items()}
    (out / "scorer.json").write_text(json.dumps(rounded, indent=1) + "\n")
