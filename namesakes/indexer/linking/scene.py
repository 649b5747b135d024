"""Chains that are linked together, with all their candidates in flat arrays."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from namesakes.indexer.linking.candidates import Options
from namesakes.indexer.linking.digests import Digest
from namesakes.records import Chain, Span
from namesakes.text.bags import Array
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


class Scene:
    """Rows are candidates; those of chain `c` start at `firsts[c]`, and `owners` is the reverse."""

    def __init__(self, tagged: Tagged, chains: Sequence[Chain], options: Sequence[Options]) -> None:
        self.tagged, self.chains, self.options = tagged, chains, options
        self.digests: list[Digest] = [digest for each in options for digest in each.digests]
        self.sizes = np.array([len(each.digests) for each in options])
        self.firsts = self.sizes.cumsum() - self.sizes
        self.owners = np.arange(len(chains)).repeat(self.sizes)
        self.mentions = [
            [token_span(tagged, span) for span in chain.mentions[:_MENTIONS]] for chain in chains
        ]

    def rows(self, chain: int) -> slice:
        return slice(self.firsts[chain], self.firsts[chain] + self.sizes[chain])

    def gather(self, field: str) -> Array:
        """One of the arrays of `Options`, for all chains."""
        return np.concatenate([getattr(each, field) for each in self.options])

    @cached_property
    def priors(self) -> Array:
        return self.gather("priors")

    @cached_property
    def vectors(self) -> Array:
        return self.gather("vectors")

    @cached_property
    def contexts(self) -> list[list[Span]]:
        """Each chain's r-context as ranges of tokens; of an endless line, the part at the name."""
        contexts = []
        for chain, mentions in zip(self.chains, self.mentions, strict=True):
            spans = [token_span(self.tagged, span) for span in chain.context[:_MENTIONS]]
            for number, (first, last) in enumerate(spans):
                if last - first > _SENTENCE_TOKENS:
                    inside = next((at for at, _ in mentions if first <= at < last), first)
                    first = max(first, inside - _SENTENCE_TOKENS // 2)
                    spans[number] = first, min(last, first + _SENTENCE_TOKENS)
            contexts.append(spans)
        return contexts

    @cached_property
    def wide(self) -> Span:
        """The document's tokens; of a long one, those around these chains."""
        middle = self.mentions[len(self.mentions) // 2][:1] or [(0, 0)]
        last = min(len(self.tagged.words), max(middle[0][0] + _WIDE_TOKENS // 2, _WIDE_TOKENS))
        return max(0, last - _WIDE_TOKENS), last

    @cached_property
    def closeness(self) -> Array:
        """For each pair of chains, from 1 if they stand side by side to 0; 0 for one chain."""
        starts = [[first for first, _ in each[:_PLACES]] or [0] for each in self.mentions]
        places = np.array([(each * _PLACES)[:_PLACES] for each in starts], np.float32).T
        gaps = np.abs(places[:, None, :, None] - places[None, :, None, :]).min(axis=(0, 1))
        closeness: Array = 1 / (1 + (gaps / _NEARBY * 2) ** 2)
        np.fill_diagonal(closeness, 0)
        return closeness

    def best(self, scores: Array) -> Array:
        return best_rows(scores, self.firsts, self.owners)

    def totals(self, values: Array) -> Array:
        """Sums over each chain's rows."""
        return np.add.reduceat(values, self.firsts)
