"""TAGME (Ferragina and Scaiella 2010): every anchor votes on the senses of the others."""

import numpy as np

from namesakes.indexer.linking.graph import EXACT, relatedness
from namesakes.indexer.linking.methods import Choice
from namesakes.indexer.linking.scene import Scene
from namesakes.text.bags import Array

LEAST_COMMONNESS = 0.02  # τ
MARGIN = 0.3  # ε
LEAST_RHO = 0.2
WINDOW = 10  # anchors that vote on one


def votes(related: Array, commonness: Array, owners: Array) -> Array:
    """For each sense, the sum over the other anchors of their senses' mean weighted relatedness."""
    senses = np.bincount(owners, commonness > 0)
    near = np.abs(owners[:, None] - owners) <= WINDOW // 2
    total: Array = (related * near) @ (commonness / np.maximum(senses, 1)[owners])
    return total


def rho(related: Array, chosen: Array, link_probabilities: Array) -> Array:
    """The mean of an anchor's link probability and its sense's coherence with the others."""
    coherence = related[np.ix_(chosen, chosen)].sum(axis=1) / max(len(chosen) - 1, 1)
    scores: Array = (link_probabilities + coherence) / 2
    return scores


class Tagme:
    def __init__(self, population: int) -> None:
        self._population = population

    def choose(self, scene: Scene) -> list[Choice | None]:
        owners, priors = scene.owners, scene.priors
        related = relatedness(scene, self._population, EXACT).dense(len(owners))
        floor = np.minimum(LEAST_COMMONNESS, np.maximum.reduceat(priors, scene.firsts))
        commonness = priors * (priors >= floor[owners])
        scores = votes(related, commonness, owners) * (commonness > 0)
        contenders = scores >= (1 - MARGIN) * np.maximum.reduceat(scores, scene.firsts)[owners]
        chosen = scene.best(commonness * contenders)
        # Where the knowledge base has no link probabilities, a name is taken to be a link.
        known = [
            1 if each.link_probability is None else each.link_probability for each in scene.options
        ]
        goodness = rho(related, chosen, np.array(known)).tolist()
        return [
            Choice(row, good, f"vote {scores[row]:.2f}, commonness {priors[row]:.2f}, ρ {good:.2f}")
            if good >= LEAST_RHO
            else None
            for row, good in zip(chosen.tolist(), goodness, strict=True)
        ]
