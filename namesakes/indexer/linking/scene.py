"""Stretches of text that are linked in one go, with all their candidates in flat arrays."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from namesakes.indexer.linking.candidates import Options
from namesakes.indexer.linking.digests import Digest
from namesakes.records import Chain, Span
from namesakes.text.bags import Array, ranges
from namesakes.text.tagged import Tagged

_MENTIONS = 12  # of a chain, and as many of its sentences
_SENTENCE_TOKENS = 80
_PLACES = 3
_WIDE_TOKENS = 1500
_NEARBY = 20  # tokens


def token_span(tagged: Tagged, span: Span) -> Span:
    return bisect_right(tagged.ends, span[0]), bisect_left(tagged.starts, span[1])


def best_rows(scores: Array, firsts: Array, owners: Array) -> Array:
    """Each chain's row with the highest score; of equals, the first."""
    tops = np.maximum.reduceat(scores, firsts)[owners]
    rows = np.where(scores == tops, np.arange(len(scores)), len(scores))
    return np.minimum.reduceat(rows, firsts)


class Stretch(NamedTuple):
    """Chains of one document that vote on each other."""

    tagged: Tagged
    chains: Sequence[Chain]
    options: Sequence[Options]

    @property
    def wide(self) -> Span:
        """The document's tokens; of a long one, those around these chains."""
        mentions = self.chains[len(self.chains) // 2].mentions
        middle = token_span(self.tagged, mentions[0])[0] if mentions else 0
        last = min(len(self.tagged.words), max(middle + _WIDE_TOKENS // 2, _WIDE_TOKENS))
        return max(0, last - _WIDE_TOKENS), last


class Pairs(NamedTuple):
    """Every two chains of one stretch, in order."""

    others: Array
    offsets: Array  # of each chain's pairs, and the end
    closeness: Array  # from 1 if they stand side by side to 0; 0 for a chain and itself

    def between(self, chains: Array, others: Array) -> Array:
        firsts = self.offsets[chains]
        closeness: Array = self.closeness[firsts + others - self.others[firsts]]
        return closeness


class Scene:
    """Rows are candidates; those of chain `c` start at `firsts[c]`, and `owners` is the reverse.

    What is worked out for one stretch does not depend on the others.
    """

    def __init__(self, stretches: Sequence[Stretch]) -> None:
        self.stretches = stretches
        self.chains = [chain for each in stretches for chain in each.chains]
        self.options = [options for each in stretches for options in each.options]
        self.texts = [each.tagged for each in stretches for _ in each.chains]  # by chain
        self.stretch_sizes = np.array([len(each.chains) for each in stretches])
        self.stretch_of = np.arange(len(stretches)).repeat(self.stretch_sizes)  # by chain
        self.digests: list[Digest] = [digest for each in self.options for digest in each.digests]
        self.sizes = np.array([len(each.digests) for each in self.options])
        self.firsts = self.sizes.cumsum() - self.sizes
        self.owners = np.arange(len(self.chains)).repeat(self.sizes)
        self.mentions = [
            [token_span(tagged, span) for span in chain.mentions[:_MENTIONS]]
            for tagged, chain in zip(self.texts, self.chains, strict=True)
        ]

    def rows(self, chain: int) -> slice:
        return slice(self.firsts[chain], self.firsts[chain] + self.sizes[chain])

    @cached_property
    def priors(self) -> Array:
        return np.concatenate([each.priors for each in self.options])

    @cached_property
    def numbers(self) -> Array:
        """Equal for the rows of a stretch that are the same entry."""
        own = np.array([digest.number for digest in self.digests], np.int64)
        numbers: Array = self.stretch_of[self.owners] << 32 | own
        return numbers

    @cached_property
    def contexts(self) -> list[list[Span]]:
        """Each chain's r-context as ranges of tokens; of an endless line, the part at the name."""
        contexts = []
        for tagged, chain, mentions in zip(self.texts, self.chains, self.mentions, strict=True):
            spans = [token_span(tagged, span) for span in chain.context[:_MENTIONS]]
            for number, (first, last) in enumerate(spans):
                if last - first > _SENTENCE_TOKENS:
                    inside = next((at for at, _ in mentions if first <= at < last), first)
                    first = max(first, inside - _SENTENCE_TOKENS // 2)
                    spans[number] = first, min(last, first + _SENTENCE_TOKENS)
            contexts.append(spans)
        return contexts

    @cached_property
    def pairs(self) -> Pairs:
        counts = self.stretch_sizes[self.stretch_of]
        chains = np.arange(len(counts)).repeat(counts)
        others = ranges(self.stretch_of.searchsorted(self.stretch_of), counts)
        starts = [[first for first, _ in each[:_PLACES]] or [0] for each in self.mentions]
        places = np.array([(each * _PLACES)[:_PLACES] for each in starts], np.float32).T
        ours, theirs = places.take(chains, axis=1), places.take(others, axis=1)
        gaps = np.abs(ours[:, None] - theirs).min(axis=(0, 1))
        closeness = (chains != others) / (1 + (gaps / _NEARBY * 2) ** 2)
        return Pairs(others, np.append(0, counts.cumsum()), closeness)

    def best(self, scores: Array) -> Array:
        return best_rows(scores, self.firsts, self.owners)

    def totals(self, values: Array) -> Array:
        """Sums over each chain's rows."""
        return np.add.reduceat(values, self.firsts)
