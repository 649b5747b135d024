"""The default method: a learned ranker in which "none of them" is one more candidate.

A first round scores each candidate alone. Where the knowledge base's links join some candidates,
each later round also sees how well one goes with what the round before believed of the others.
"""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.sparse import coo_array, csr_array

from namesakes.indexer.linking.context import Evidence, Reader
from namesakes.indexer.linking.graph import Edges, direct_links, relatedness
from namesakes.indexer.linking.leanings import PLACED, benefit_of_doubt
from namesakes.indexer.linking.methods import Choice
from namesakes.indexer.linking.regions import placed_rows
from namesakes.indexer.linking.scene import Pairs, Scene
from namesakes.indexer.linking.vectors import cosines, unit
from namesakes.records import ENTITY_TYPES
from namesakes.text.bags import Array

ROUNDS = 3
_IN_LINK_SAMPLE = 300
_TIE = 0.97
_TYPES: dict[str, int] = {kind: row for row, kind in enumerate(ENTITY_TYPES)}
_ONE_HOT = np.eye(len(ENTITY_TYPES) + 1, len(ENTITY_TYPES), dtype=np.float32)
Network = Sequence[Array]  # weights and biases in turn; in a round, of several small networks


def run(network: Network, features: Array) -> Array:
    """The mean of the small networks' logits: each alone has whims of its own."""
    for layer in range(0, len(network) - 2, 2):
        features = np.maximum(features @ network[layer] + network[layer + 1], 0)
    logits: Array = (features @ network[-2] + network[-1]).mean(axis=0)[:, 0]
    return logits


def chances(logits: Array, firsts: Array, owners: Array) -> Array:
    """A softmax over each chain's rows and a stranger, whose logit is 0."""
    odds = np.exp(np.minimum(logits, 40))
    shares: Array = odds / (1 + np.add.reduceat(odds, firsts))[owners]
    return shares


def entry_types(network: Network, vectors: Array) -> Array:
    """How likely entries are to be of each type, going by their words."""
    odds = np.exp(vectors @ network[0] + network[1])
    shares: Array = odds / odds.sum(axis=1, keepdims=True)
    return shares


def _chain_features(scene: Scene) -> Iterator[tuple[float, ...]]:
    """Its type first; then how far the text is about it, rather than passing it by."""
    extents = np.diff([each.wide for each in scene.stretches])[scene.stretch_of, 0].tolist()
    for chain, tagged, mentions, context, extent in zip(
        scene.chains, scene.texts, scene.mentions, scene.contexts, extents, strict=True
    ):
        yield (
            _TYPES[chain.type],
            min(chain.type_confidence, 1),
            min(len(chain.mentions), 8) ** 0.5,
            min(len(context), 8) ** 0.5,
            min(sum(last - first for first, last in context) / max(extent, 1), 1),
            any(0 <= at - first < 2 for first, _ in context[:3] for at, _ in mentions[:3]),
            min(len(chain.mentions) / max(len(tagged.names), 1), 1),
        )


def _stated_types(scene: Scene) -> Iterator[int]:
    """-1 where it has to be guessed. Whatever is called just "Priya Raman" is a person."""
    for chain, options in zip(scene.chains, scene.options, strict=True):
        is_full = chain.type == "person" and " " in options.key
        for digest in options.digests:
            bears = is_full and options.key == digest.name_keys[-1] and digest.name[-1] != ")"
            yield _TYPES.get(digest.likely_type or ("person" if bears else ""), -1)


def local_features(scene: Scene, evidence: Evidence, typer: Network) -> Array:
    stated = _ONE_HOT[list(_stated_types(scene))]
    guessed = entry_types(typer, evidence.vectors[:, 0])
    types = stated + guessed * (1 - stated.sum(axis=1, keepdims=True))
    chains = np.array(list(_chain_features(scene)), np.float32)[scene.owners]
    tagged = _ONE_HOT[chains[:, 0].astype(int)]
    agreement = (tagged * types).sum(axis=1, keepdims=True)
    of_names = np.concatenate([each.features for each in scene.options])
    of_words = (evidence.meaning, evidence.overlap, evidence.properties)
    parts = (of_names, *of_words, tagged, agreement, chains[:, 1:])
    return np.concatenate(parts, axis=1, dtype=np.float32)


class Company(NamedTuple):
    """What relates a scene's candidates to each other, whichever of them are believed."""

    owners: Array
    firsts: Array
    stretch_of: Array
    vectors: Array
    pairs: Pairs
    twins: Array  # equal for rows that are the same entry
    edges: list[coo_array]  # each sort of edge, weighed in each way
    joined: Array  # by chain, whether its stretch has any edge

    @classmethod
    def of(cls, scene: Scene, vectors: Array, population: int) -> Company | None:
        linked, related = direct_links(scene), relatedness(scene, population, _IN_LINK_SAMPLE)
        twins = np.unique(scene.numbers, return_inverse=True)[1]
        related = Edges(*(part[twins[related.rows] != twins[related.others]] for part in related))
        stretches = scene.stretch_of[scene.owners[np.concatenate((linked.rows, related.rows))]]
        if not len(stretches):
            return None
        degrees = [len(each.in_links) + len(each.out_links) for each in scene.digests]
        # A link with an entry that is linked with everything says little.
        telling = (np.array(degrees) + 1.0) ** -0.5
        backward = Edges(linked.others, linked.rows, linked.weights)
        edges, shape = [], (len(twins), len(twins))
        for rows, others, weights in (linked, backward, related):
            near = scene.pairs.between(scene.owners[rows], scene.owners[others])
            ways = (weights, weights * near, weights * telling[others], (weights**2) ** 2)
            edges += [coo_array((way, (rows, others)), shape, np.float32) for way in ways]
        joined = np.isin(scene.stretch_of, stretches)
        layout = scene.owners, scene.firsts, scene.stretch_of
        return cls(*layout, vectors[:, :2], scene.pairs, twins, edges, joined)

    def features(self, logits: Array) -> Array:
        owners, firsts = self.owners, self.firsts
        believed = chances(logits, firsts, owners)
        # Ten cities that are each a club's name too should make the clubs heard, however unlikely.
        tempered = chances(logits / 3 + 1, firsts, owners)
        columns = [
            np.clip(logits, -15, 15),
            believed,
            np.add.reduceat(believed, firsts)[owners],
            np.maximum.reduceat(believed, firsts)[owners],
            np.log(np.diff(self.pairs.offsets))[owners],
            np.minimum(np.bincount(self.twins, believed)[self.twins] - believed, 1),
            self._likeness(believed),
            self._likeness(tempered),
        ]
        votes = np.column_stack((believed, tempered))
        columns += [np.log1p(4 * (edges @ votes)) for edges in self.edges]
        return np.column_stack(columns).astype(np.float32)

    def _likeness(self, votes: Array) -> Array:
        """Cosines with the other chains' entries: all of them, and the near ones."""
        count, size = len(self.firsts), len(votes)
        ballots = csr_array((votes, np.arange(size), np.append(self.firsts, size)), (count, size))
        chosen = ballots @ self.vectors[:, 0]
        others, offsets, closeness = self.pairs
        totals = np.add.reduceat(chosen, np.flatnonzero(np.diff(self.stretch_of, prepend=-1)))
        near = csr_array((closeness, others, offsets), (count, count)) @ chosen
        company = np.stack([unit(sums)[0] for sums in (totals[self.stretch_of] - chosen, near)], 1)
        return cosines(self.vectors, company, self.owners)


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
        alone = logits = run(self._rounds[0], features)
        if company := Company.of(scene, evidence.vectors, self._population):
            for network in self._rounds[1:]:
                logits = run(network, np.hstack((features, company.features(logits))))
            logits = np.where(company.joined[scene.owners], logits, alone)
        gains, placed = logits - alone, placed_rows(scene)
        logits = logits + PLACED * placed + benefit_of_doubt(scene, evidence)
        believed = chances(logits, scene.firsts, scene.owners)
        best = scene.best(logits)
        rivals = scene.totals((believed > _TIE * believed[best][scene.owners]).astype(int))
        # Between equals, a guess is as likely to be wrong as right.
        sure = (logits[best] > 0) & (rivals == 1)
        grounds = zip(
            scene.priors[best].tolist(),
            evidence.fit(best).tolist(),
            gains[best].tolist(),
            placed[best].tolist(),
            strict=True,
        )
        return [
            Choice(row, chance, _reason(scene, row, *ground)) if is_sure else None
            for row, chance, is_sure, ground in zip(
                best.tolist(), believed[best].tolist(), sure.tolist(), grounds, strict=True
            )
        ]


def _reason(
    scene: Scene, row: int, prior: float, fit: list[bool], gain: float, placed: bool
) -> str:
    chain = scene.owners[row]
    count = scene.sizes[chain]
    if count == 1:
        reasons = ["the only entry of this name"]
    elif prior > 0.5:
        reasons = [f"the usual meaning of this name ({prior:.0%})"]
    else:
        reasons = [f"the best of {count} entries of this name"]
    matters = ("profession or field", "nationality", "wording", "subject")
    if fitting := [matter for matter, fits in zip(matters, fit, strict=True) if fits]:
        reasons.append(f"the context fits its {', '.join(fitting)}")
    if placed:
        reasons.append("the text names its region")
    if gain > 1:
        reasons.append("it goes with the other entries named here")
    return "; ".join(reasons)
