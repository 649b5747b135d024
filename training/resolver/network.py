"""Fits the scorer on the very pairs of clusters that clustering comes to compare."""

import random
from collections.abc import Sequence
from pathlib import Path

import msgspec
import numpy as np
from scipy.sparse import csr_array
from sklearn.neural_network import MLPClassifier

from namesakes.indexer.clues import Ints
from namesakes.indexer.resolution.clustering import cluster
from namesakes.indexer.resolution.scorer import Features, Scorer, Settings, best_of, features
from namesakes.indexer.resolution.similarity import Floats, Group, Pairs, compare
from training.resolver.blocks import Namesakes
from training.resolver.people import People

# For each style of document: how many names to draw a round, and their most documents.
DRAWS = {"pages": (900, 110), "snippets": (700, 110), "news": (700, 50)}
NEUTRAL = Settings(0, 0, 0, 0, 0, 0, 0, 0, 0)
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


def first_guess(width: int) -> Scorer:
    """A plain threshold on overall similarity, to gather the first examples with."""
    weights = np.zeros((width, 1), dtype=np.float32)
    weights[0] = 20
    return Scorer([(weights, np.array([-6], dtype=np.float32))], NEUTRAL)


def fit(people: dict[str, People], rounds: int = 2) -> Scorer:
    chance, sampler = random.Random(0), np.random.default_rng(0)
    sources = {style: Namesakes(people[style], chance) for style in DRAWS}
    scorer = first_guess(
        features(compare([sources["pages"].draw(100)[0] for _ in range(9)])).shape[1]
    )
    examples: list[Features] = []
    shares: list[Floats] = []
    for _ in range(rounds):
        for style, (names, most) in DRAWS.items():
            for _ in range(names // 100):
                drawn = [sources[style].draw(most) for _ in range(100)]
                new_examples, new_shares = collect(drawn, scorer, sampler)
                examples += new_examples
                shares += new_shares
        rows, same = np.vstack(examples), np.concatenate(shares)
        centre, spread = rows.mean(axis=0), rows.std(axis=0) + 1e-3
        network = MLPClassifier((32, 16), alpha=0.05, batch_size=512, max_iter=15, random_state=0)
        network.fit((rows - centre) / spread, sampler.random(len(same)) < same)
        layers = list(zip(network.coefs_, network.intercepts_, strict=True))
        weights, bias = layers[0]
        layers[0] = weights / spread[:, None], bias - (centre / spread) @ weights
        scorer = Scorer(layers, NEUTRAL)
        print(f"{len(rows):,} pairs, {same.mean():.0%} alike, loss {network.loss_:.3f}", flush=True)
    return scorer


def write_scorer(scorer: Scorer, out: Path) -> None:
    layers = [[part.astype(float).round(5).tolist() for part in layer] for layer in scorer.layers]
    (out / "scorer.json").write_bytes(msgspec.json.encode({"layers": layers}))
