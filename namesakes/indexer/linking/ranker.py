"""The default method: a learned ranker in which "none of them" is one more candidate.

A first small network scores each candidate alone. Each later one also sees how well it goes with
what the round before believed of the other chains.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from namesakes.indexer.linking.context import Evidence, Reader
from namesakes.indexer.linking.graph import Edges, direct_links, relatedness
from namesakes.indexer.linking.methods import Choice
from namesakes.indexer.linking.scene import Scene
from namesakes.indexer.linking.vectors import unit
from namesakes.records import ENTITY_TYPES
from namesakes.text.bags import Array

ROUNDS = 3
_IN_LINK_SAMPLE = 300
_TIE = 0.97
_TYPES = {kind: row for row, kind in enumerate(ENTITY_TYPES)}
_ONE_HOT = np.eye(len(ENTITY_TYPES) + 1, len(ENTITY_TYPES), dtype=np.float32)
Network = Sequence[Array]  # weights and biases in turn


def run(network: Network, features: Array) -> Array:
    for layer in range(0, len(network) - 2, 2):
        features = np.maximum(features @ network[layer] + network[layer + 1], 0)
    logits: Array = features @ network[-2] + network[-1]
    return logits


def chances(logits: Array, firsts: Array, owners: Array) -> Array:
    """A softmax over each chain's rows and a stranger, whose logit is 0."""
    odds = np.exp(np.minimum(logits, 40))
    shares: Array = odds / (1 + np.add.reduceat(odds, firsts))[owners]
    return shares


def entry_types(network: Network, vectors: Array) -> Array:
    """How likely entries are to be of each type, going by their words."""
    odds = np.exp(run(network, vectors))
    shares: Array = odds / odds.sum(axis=1, keepdims=True)
    return shares


def local_features(scene: Scene, evidence: Evidence, typer: Network) -> Array:
    stated = _ONE_HOT[[_TYPES.get(digest.type or "", -1) for digest in scene.digests]]
    guessed = entry_types(typer, scene.vectors[:, 0])
    types = stated + guessed * (1 - stated.sum(axis=1, keepdims=True))
    extent = max(scene.wide[1] - scene.wide[0], 1)
    chains = np.array(
        [
            (
                _TYPES[chain.type],
                min(chain.type_confidence, 1),
                min(len(chain.mentions), 8) ** 0.5,
                min(sum(last - first for first, last in context) / extent, 1),
            )
            for chain, context in zip(scene.chains, scene.contexts, strict=True)
        ],
        np.float32,
    )[scene.owners]
    tagged = _ONE_HOT[chains[:, 0].astype(int)]
    agreement = (tagged * types).sum(axis=1, keepdims=True)
    parts = (scene.gather("features"), *evidence, types, tagged, agreement, chains[:, 1:])
    return np.concatenate(parts, axis=1, dtype=np.float32)


class Company(NamedTuple):
    """What relates a scene's candidates to each other, whichever of them are believed."""

    owners: Array
    firsts: Array
    vectors: Array
    closeness: Array
    twins: Array  # equal for rows that are the same entry
    edges: list[Edges]

    @classmethod
    def of(cls, scene: Scene, population: int) -> "Company":
        numbers: dict[str, int] = {}
        twins = np.array([numbers.setdefault(each.id, len(numbers)) for each in scene.digests])
        linked, related = direct_links(scene), relatedness(scene, population, _IN_LINK_SAMPLE)
        edges = []
        if len(linked.rows) or len(related.rows):
            degrees = [len(each.in_links) + len(each.out_links) for each in scene.digests]
            # A link with an entry that is linked with everything says little.
            telling = (np.array(degrees) + 1.0) ** -0.5
            backward = Edges(linked.others, linked.rows, linked.weights)
            related = Edges(
                *(part[twins[related.rows] != twins[related.others]] for part in related)
            )
            for rows, others, weights in (linked, backward, related):
                near = scene.closeness[scene.owners[rows], scene.owners[others]]
                spread = (weights, weights * near, weights * telling[others], weights**4)
                edges.append(Edges(rows, others, np.array(spread, np.float32)))
        return cls(scene.owners, scene.firsts, scene.vectors, scene.closeness, twins, edges)

    def features(self, logits: Array) -> Array:
        owners, firsts, size = self.owners, self.firsts, len(logits)
        believed = chances(logits, firsts, owners)
        # Ten cities that are each a club's name too should make the clubs heard, however unlikely.
        tempered = chances(logits / 3 + 1, firsts, owners)
        votes = np.array((believed, tempered))
        columns = np.zeros((38, size), np.float32)
        columns[0] = np.clip(logits, -15, 15)
        columns[1] = believed
        columns[2] = np.add.reduceat(believed, firsts)[owners]
        columns[3] = np.maximum.reduceat(believed, firsts)[owners]
        if len(firsts) > 1:
            columns[4] = np.log(len(firsts))
            columns[5] = np.minimum(np.bincount(self.twins, believed)[self.twins] - believed, 1)
            columns[6:14] = self._likeness(votes)
        for number, (rows, others, weights) in enumerate(self.edges):
            support = (weights[:, None] * votes[:, others]).reshape(8, -1)
            cells = rows + size * np.arange(8)[:, None]
            sums = np.bincount(cells.ravel(), support.ravel(), 8 * size).reshape(8, size)
            columns[14 + 8 * number :][:8] = np.log1p(4 * sums)
        return columns.T

    def _likeness(self, votes: Array) -> Array:
        """Cosines with the other chains' entries: all of them, and the near ones."""
        count, width = len(self.firsts), self.vectors.shape[2]
        ballots = np.zeros((2, count, len(self.owners)), np.float32)
        ballots[:, self.owners, np.arange(len(self.owners))] = votes
        chosen = ballots @ self.vectors.reshape(len(self.owners), -1)
        reach = np.array((1 - np.eye(count), self.closeness), np.float32)
        others, _ = unit((reach[:, None] @ chosen).reshape(-1, width))
        cosines = np.einsum(
            "rcvw,cvw->rvc", others.reshape(4, count, 2, width)[:, self.owners], self.vectors
        )
        likeness: Array = cosines.reshape(8, -1)
        return likeness


def load_networks(folder: Path) -> dict[str, list[Array]]:
    networks: dict[str, list[Array]] = {}
    with np.load(folder / "ranker.npz", allow_pickle=False) as arrays:
        for name in sorted(arrays):
            networks.setdefault(name.partition(".")[0], []).append(arrays[name])
    return networks


class Ranker:
    def __init__(self, networks: dict[str, list[Array]], reader: Reader, population: int) -> None:
        self._typer = networks["types"]
        self._rounds = [networks[f"round{number}"] for number in range(ROUNDS)]
        self._reader, self._population = reader, population

    def choose(self, scene: Scene) -> list[Choice | None]:
        evidence = self._reader.read(scene)
        features = local_features(scene, evidence, self._typer)
        company = Company.of(scene, self._population)
        alone = logits = run(self._rounds[0], features)
        for network in self._rounds[1:]:
            logits = run(network, np.hstack((features, company.features(logits))))
        believed = chances(logits, scene.firsts, scene.owners)
        best = scene.best(logits)
        rivals = scene.totals((believed > _TIE * believed[best][scene.owners]).astype(int))
        # Between equals, a guess is as likely to be wrong as right.
        sure = (logits[best] > 0) & (rivals == 1)
        grounds = zip(
            scene.priors[best].tolist(),
            evidence.fit(best).tolist(),
            (logits - alone)[best].tolist(),
            strict=True,
        )
        return [
            Choice(row, chance, _reason(scene, row, *ground)) if is_sure else None
            for row, chance, is_sure, ground in zip(
                best.tolist(), believed[best].tolist(), sure.tolist(), grounds, strict=True
            )
        ]


def _reason(scene: Scene, row: int, prior: float, fit: list[bool], gain: float) -> str:
    chain = scene.owners[row]
    count = scene.sizes[chain]
    if count == 1:
        reasons = ["the only entry of this name"]
    elif prior >= 0.5:
        reasons = [f"the usual meaning of this name ({prior:.0%})"]
    else:
        reasons = [f"the best of {count} entries of this name"]
    matters = ("profession or field", "nationality", "wording", "subject")
    if fitting := [matter for matter, fits in zip(matters, fit, strict=True) if fits]:
        reasons.append(f"the context fits its {', '.join(fitting)}")
    if gain > 1 and len(scene.chains) > 1:
        reasons.append("it goes with the other entries named here")
    return "; ".join(reasons)
