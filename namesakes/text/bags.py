"""Many bags of words at once, as flat arrays."""

from collections.abc import Iterable, Sequence
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from namesakes.text.folding import folded_words
from namesakes.text.tagged import Tagged

Array = NDArray[Any]
UNKNOWN = -1
_CACHED_TOKENS = 300_000


def ranges(starts: Array, lengths: Array) -> Array:
    """`arange(start, start + length)` for each pair, joined."""
    ends = lengths.cumsum()
    joined: Array = (starts - ends + lengths).repeat(lengths)
    joined += np.arange(len(joined))
    return joined


def distinct(values: Array) -> Array:
    """As `np.unique`, at a fraction of its cost on short arrays."""
    ordered = np.sort(values)
    first = np.ones(len(ordered), bool)
    first[1:] = ordered[1:] != ordered[:-1]
    kept: Array = ordered[first]
    return kept


class Bags(NamedTuple):
    """Word `rows[i]` is in bag `owners[i]`. Sorted by bag; a word counts once in each."""

    owners: Array
    rows: Array
    size: int

    @classmethod
    def of(cls, owners: Array, rows: Array, size: int) -> Bags:
        pairs = distinct((owners.astype(np.int64) << 32 | rows)[rows != UNKNOWN])
        return cls(pairs >> 32, pairs & 0xFFFFFFFF, size)

    def only(self, wanted: Array) -> Bags:
        """The bags where `wanted` is true, numbered afresh."""
        kept, numbers = wanted[self.owners], wanted.cumsum()
        return Bags(numbers[self.owners[kept]] - 1, self.rows[kept], int(numbers[-1]))

    def part(self, first: int, count: int) -> Bags:
        """Up to `count` bags from `first` on, numbered afresh."""
        kept = slice(*self.owners.searchsorted((first, first + count)))
        return Bags(self.owners[kept] - first, self.rows[kept], min(count, self.size - first))

    def lengths(self) -> Array:
        return np.bincount(self.owners, minlength=self.size)


class WordWeights(NamedTuple):
    """A sparse matrix with a row for each word, laid out as CSR."""

    offsets: Array
    columns: Array
    weights: Array

    @classmethod
    def of(cls, dense: Array) -> WordWeights:
        rows, columns = dense.nonzero()
        offsets = np.searchsorted(rows, np.arange(len(dense) + 1)).astype(np.int32)
        return cls(offsets, columns.astype(np.uint16), dense[rows, columns].astype(np.float16))

    def select(self, rows: Array) -> tuple[Array, Array, Array]:
        """How many weights each of the rows has, and all their columns and values."""
        starts = self.offsets[rows]
        lengths = self.offsets[rows + 1] - starts
        cells = ranges(starts, lengths)
        return lengths, self.columns.take(cells), self.weights.take(cells)


class _TokenRows(dict[str, int]):
    def __init__(self, rows: dict[str, int]) -> None:
        self._rows = rows

    def __missing__(self, token: str) -> int:
        if len(self) >= _CACHED_TOKENS:
            self.clear()
        row = UNKNOWN
        for word in reversed(folded_words(token)):
            row = self._rows.get(word, row)
        self[token] = row
        return row


class Vocabulary:
    """The folded words that a model knows, each with its row."""

    def __init__(self, words: Sequence[str]) -> None:
        self.words = words
        self.rows = dict(zip(words, range(len(words)), strict=True))
        self._token_rows = _TokenRows(self.rows)

    def of_words(self, texts: Iterable[Iterable[str]]) -> Bags:
        """A bag for each list of folded words."""
        known = self.rows
        bags = [[known[word] for word in words if word in known] for words in texts]
        owners = np.arange(len(bags)).repeat([len(bag) for bag in bags])
        return Bags.of(owners, np.fromiter(chain.from_iterable(bags), np.int64), len(bags))

    def of_sentences(self, texts: Iterable[tuple[Tagged, Sequence[Sequence[int]]]]) -> Bags:
        """A bag for each list of sentence indexes of each text."""
        tokens: list[str] = []
        spans: list[int] = []  # a bag, a first token and a length, in turn
        size = 0
        for tagged, contexts in texts:
            bounds, placed = tagged.sentences, {}
            for context in contexts:
                for sentence in context:
                    first, last = bounds[sentence], bounds[sentence + 1]
                    if sentence not in placed:
                        placed[sentence] = len(tokens)
                        tokens += tagged.words[first:last]
                    spans += (size, placed[sentence], last - first)
                size += 1
        rows = np.fromiter(map(self._token_rows.__getitem__, tokens), np.int64, len(tokens))
        owners, starts, lengths = np.array(spans, np.int64).reshape(-1, 3).T
        return Bags.of(owners.repeat(lengths), rows[ranges(starts, lengths)], size)
