"""Clusters the chains of each name: sure merges first, then cluster against cluster."""

import math
from collections.abc import Callable
from statistics import mode

import numpy as np
from msgspec import Struct

from namesakes.indexer.clues import Ints
from namesakes.indexer.resolution.scorer import Scorer, best_of, cosines, load_scorer
from namesakes.indexer.resolution.similarity import (
    CHANNELS,
    Floats,
    Group,
    Pairs,
    compare,
    merge_pairs,
)
from namesakes.text.person_names import PersonName, combine_names, match_names

# The log-odds that a merge needs in each round.
_SCHEDULE = (4.0, 2.5, 1.5, 0.8, 0.3) + (0.0,) * 7
_MODESTY = 0.7  # on real pages, the learned odds are too sure by this factor
_LARGE = 5  # chains
_TELLING = list(range(list(CHANNELS).index("context meaning")))
_REASONS = [channel.reason for channel in CHANNELS.values()]


class Placement(Struct):
    """Where an item ended up. Items are numbered within their group."""

    cluster: int  # its lowest-numbered item, so an existing entity if there is one
    confidence: float
    reason: str  # empty for an item that joined nobody


class _Clusters:
    """What is known of each cluster, kept under its lowest-numbered item."""

    def __init__(self, groups: list[Group]) -> None:
        items = [item for group in groups for item in group.items]
        self.exists = [i < group.entities for group in groups for i in range(len(group.items))]
        self.members = [[number] for number in range(len(items))]
        self.root = list(range(len(items)))
        self.born = np.array([item.born for item in items])
        self.numbers: dict[PersonName, int] = {}
        self.names: list[PersonName] = []
        self.name = np.array([self._number(item.name) for item in items])
        self.usual_name = self.name.copy()
        self.spellings = self.name.tolist()
        self.length = np.ones(len(items), dtype=np.int64)
        self.odds = [math.inf] * len(items)
        self.reason = [""] * len(items)

    def _number(self, name: PersonName) -> int:
        if name not in self.numbers:
            self.numbers[name] = len(self.names)
            self.names.append(name)
        return self.numbers[name]

    def prior(self, pairs: Pairs, scorer: Scorer) -> Floats:
        """Two large clusters go by their usual names: one stray document cannot keep them apart."""
        left, right, names = pairs.left, pairs.right, self.names
        large = np.minimum(self.length[left], self.length[right]) >= _LARGE
        ours, theirs = (np.where(large, self.usual_name[s], self.name[s]) for s in (left, right))
        distinct, inverse = np.unique(ours * len(names) + theirs, return_inverse=True)
        couples = (divmod(code, len(names)) for code in distinct.tolist())
        agreement, rarity = np.array([scorer.name_odds(names[a], names[b]) for a, b in couples])[
            inverse
        ].T
        exists = np.array(self.exists)
        odds: Floats = agreement + scorer.expectation(pairs, rarity, exists[left])
        one, other = self.born[left], self.born[right]
        dated = (one > 0) & (other > 0)
        odds[dated] += np.where(abs(one - other)[dated] <= 1, scorer.settings.birth_year, -np.inf)
        odds[exists[left] & exists[right]] = -np.inf
        return odds

    def merge(self, one: int, other: int, odds: float, reason: str) -> bool:
        kept, folded = sorted((self.root[one], self.root[other]))
        years = self.born[kept], self.born[folded]
        lengths = len(self.members[kept]), len(self.members[folded])
        numbers = self.usual_name if min(lengths) >= _LARGE else self.name
        names = self.names[numbers[kept]], self.names[numbers[folded]]
        if (
            kept == folded
            or self.exists[folded]
            or not match_names(*names)
            or (all(years) and abs(years[0] - years[1]) > 1)
        ):
            return False
        for root, length in zip((kept, folded), lengths, strict=True):
            if not self.exists[root] and (self.exists[kept] or length == min(lengths)):
                for item in self.members[root]:
                    self.odds[item] = min(self.odds[item], odds)
                    self.reason[item] = self.reason[item] or reason
        for item in self.members[folded]:
            self.root[item] = kept
        self.members[kept] += self.members[folded]
        self.born[kept] = max(years)
        self.length[kept] = sum(lengths)
        self.name[kept] = self._number(combine_names(*names))
        if sum(lengths) >= _LARGE:
            self.usual_name[kept] = mode(self.spellings[item] for item in self.members[kept])
        return True


def cluster(
    groups: list[Group],
    scorer: Scorer | None = None,
    watch: Callable[[Pairs, Ints], None] | None = None,
) -> list[list[Placement]]:
    """A pure function of its groups. `watch` sees each round's pairs and each item's cluster."""
    scorer = scorer or load_scorer()
    clusters = _Clusters(groups)
    pairs = compare(groups)
    count = len(pairs.size)
    runner_up = np.full(count, -np.inf)
    for needed in _SCHEDULE:
        if not len(pairs.left):
            break
        if watch:
            watch(pairs, np.array(clusters.root))
        odds = scorer.evidence(pairs) + clusters.prior(pairs, scorer)
        best = best_of(count, pairs.left, pairs.right, odds)
        runner_up[pairs.left], runner_up[pairs.right] = best[pairs.left], best[pairs.right]
        group_best = np.full(len(groups), -np.inf)
        np.maximum.at(group_best, pairs.group, best)
        bar = np.clip(group_best - 0.5, 0, needed)[pairs.group[pairs.left]]
        chosen = np.flatnonzero(
            (odds > bar) & (odds >= np.minimum(best[pairs.left], best[pairs.right]))
        )
        _merge_round(clusters, pairs, odds, chosen[np.argsort(-odds[chosen], kind="stable")])
        unfinished = group_best[pairs.group[pairs.left]] > 0
        pairs = merge_pairs(pairs, np.array(clusters.root), unfinished)
    placements, first = [], 0
    for group in groups:
        placements.append(
            [
                Placement(
                    clusters.root[item] - first,
                    _chance(clusters.odds[item] if clusters.reason[item] else -runner_up[item]),
                    clusters.reason[item],
                )
                for item in range(first, first + len(group.items))
            ]
        )
        first += len(group.items)
    return placements


def _merge_round(clusters: _Clusters, pairs: Pairs, odds: Floats, chosen: Ints) -> None:
    """A cluster may take in many, but once it has changed it is scored anew before it joins one."""
    left, right = pairs.left[chosen], pairs.right[chosen]
    subset = Pairs(pairs.group, pairs.size, pairs.squares, left, right, pairs.dots[chosen])
    reasons = cosines(subset, _TELLING).argmax(axis=1)
    changed: set[int] = set()
    size = pairs.size.tolist()
    for one, other, score, reason in zip(
        left.tolist(), right.tolist(), odds[chosen].tolist(), reasons.tolist(), strict=True
    ):
        free = (one not in changed and size[one] <= size[other]) or (
            other not in changed and size[other] <= size[one]
        )
        if free and clusters.merge(one, other, score, _REASONS[reason]):
            changed.update((one, other))


def _chance(odds: float) -> float:
    return round(1 / (1 + math.exp(-max(-6.0, min(6.0, odds * _MODESTY)))), 3)
