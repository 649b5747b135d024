"""AIDA (Hoffart et al. 2011): a dense subgraph of mentions and entries; two robustness tests."""

from itertools import product
from math import prod

import numpy as np
from scipy.sparse.csgraph import shortest_path

from namesakes.indexer.linking.graph import EXACT, relatedness
from namesakes.indexer.linking.keyphrases import Keyphrases
from namesakes.indexer.linking.methods import Choice
from namesakes.indexer.linking.scene import Scene
from namesakes.text.bags import Array

SURE_PRIOR = 0.9  # the prior test's ρ
AGREEMENT = 0.9  # the coherence test's λ, an L1 distance
PRIOR_WEIGHT = 0.48  # against similarity
COHERENCE_WEIGHT = 0.4  # against both
_ENTRIES_A_MENTION = 5
_ENUMERABLE = 2000
_SWITCHES = 1000


def local_weights(priors: Array, similarities: Array) -> tuple[Array, bool]:
    """A mention's edges, and whether they settle it before coherence is heard."""
    priors = priors / priors.sum()
    if not similarities.any():
        return priors, bool(priors.max() >= SURE_PRIOR)
    similarities = similarities / similarities.sum()
    mixed = PRIOR_WEIGHT * priors + (1 - PRIOR_WEIGHT) * similarities
    if np.abs(priors - similarities).sum() <= AGREEMENT:
        return mixed, True
    return mixed if priors.max() >= SURE_PRIOR else similarities, False


def closest(local: Array, coherence: Array, owners: Array, alive: Array) -> Array:
    """The entries with the least sum of squared distances to all mentions, and each one's best."""
    rows, mentions = np.flatnonzero(alive), owners[-1] + 1
    if len(rows) <= _ENTRIES_A_MENTION * mentions:
        return alive
    weights = np.zeros((mentions + len(rows),) * 2)
    weights[mentions:, mentions:] = coherence[np.ix_(rows, rows)]
    weights[owners[rows], mentions + np.arange(len(rows))] = local[rows] + 1e-6
    lengths = np.where(weights > 0, 1.001 - weights / weights.max(), 0)
    paths = shortest_path(lengths, directed=False, indices=np.arange(mentions))[:, mentions:]
    distances = (np.minimum(paths, 10) ** 2).sum(axis=0)
    kept = np.zeros(len(alive), bool)
    kept[rows[np.argsort(distances, kind="stable")[: _ENTRIES_A_MENTION * mentions]]] = True
    kept[rows[weights[:mentions, mentions:].argmax(axis=1)]] = True
    return kept


def dense_subgraph(local: Array, coherence: Array, owners: Array, alive: Array) -> Array:
    """Drops the entry of least weighted degree while its mention has another; keeps the best."""
    alive = alive.copy()
    degrees = local + coherence @ alive
    left = np.bincount(owners, alive)
    contested = left[owners] > 1
    best, densest = alive.copy(), degrees[alive & contested].min(initial=np.inf)
    while (removable := alive & (left[owners] > 1)).any():
        weakest = np.where(removable, degrees, np.inf).argmin()
        alive[weakest] = False
        left[owners[weakest]] -= 1
        degrees -= coherence[:, weakest]
        if (density := degrees[alive & contested].min()) > densest:
            best, densest = alive.copy(), density
    return best


def heaviest_mapping(local: Array, coherence: Array, choices: list[Array]) -> Array:
    """One row for each mention: by trying all mappings, or by switching at random."""
    if prod(map(len, choices)) <= _ENUMERABLE:
        mappings = np.array(list(product(*choices)))
        among = coherence[mappings[:, :, None], mappings[:, None, :]].sum(axis=(1, 2)) / 2
        heaviest: Array = mappings[(local[mappings].sum(axis=1) + among).argmax()]
        return heaviest
    mapping = np.array([rows[local[rows].argmax()] for rows in choices])
    for mention in np.random.default_rng(0).integers(len(choices), size=_SWITCHES):
        rows = choices[mention]
        mapping[mention] = rows[(local[rows] + coherence[rows][:, mapping].sum(axis=1)).argmax()]
    return mapping


class Aida:
    """It has no test for strangers: a name with a candidate is always linked."""

    def __init__(self, keyphrases: Keyphrases, population: int) -> None:
        self._keyphrases, self._population = keyphrases, population

    def choose(self, scene: Scene) -> list[Choice | None]:
        owners, similarities = scene.owners, self._keyphrases.similarity(scene)
        local, alive, settled = np.zeros(len(owners)), np.ones(len(owners), bool), []
        for rows in map(scene.rows, range(len(scene.chains))):
            local[rows], is_settled = local_weights(scene.priors[rows], similarities[rows])
            settled.append(is_settled)
            if is_settled:
                alive[rows] = np.arange(rows.stop - rows.start) == local[rows].argmax()
        coherence = relatedness(scene, self._population, EXACT).dense(len(owners))
        if coherence.any():
            # Both kinds of edge get the same mean before they are weighed against each other.
            scale = local[alive].mean() / coherence[coherence > 0].mean()
            coherence *= scale * COHERENCE_WEIGHT / (1 - COHERENCE_WEIGHT)
        alive = dense_subgraph(local, coherence, owners, closest(local, coherence, owners, alive))
        choices = [np.flatnonzero(alive & (owners == chain)) for chain in range(len(settled))]
        mapping = heaviest_mapping(local, coherence, choices)
        degrees = local + coherence[:, mapping].sum(axis=1)
        shares = degrees / scene.totals(degrees)[owners]
        return [
            Choice(
                row,
                float(shares[row]),
                f"prior {scene.priors[row]:.2f}, keyphrase similarity {similarities[row]:.2f}"
                + ("" if is_settled else "; in the densest subgraph"),
            )
            for row, is_settled in zip(mapping.tolist(), settled, strict=True)
        ]
