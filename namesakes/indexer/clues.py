"""The form in which evidence is kept: packed pairs of a hashed term and a whole-number weight.

Whole numbers let a profile give back exactly what a removed document added.
"""

import zlib
from collections.abc import Sequence
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int64]
TERM_BITS = 28
TERM_MASK = (1 << TERM_BITS) - 1
UNIT = 16  # the stored weight that stands for 1
_STORED = np.dtype("<u4")


class Kind(IntEnum):
    """A clue's kind fills the bits above its term, so that kinds can be compared with another."""

    DOCUMENT_WORD = 0
    DOCUMENT_NAME = 1
    SITE = 2
    CONTEXT_WORD = 3
    CONTEXT_NAME = 4
    NEAR_WORD = 5
    PHRASE = 6
    ROLE = 7


# How many clues of each kind one chain or document keeps. A profile keeps several times as many.
CAPS = np.array([80, 30, 2, 50, 16, 20, 24, 10])


def term_id(term: str) -> int:
    return zlib.crc32(term.encode()) & TERM_MASK


def phrase_id[Terms: (int, Ints)](one: Terms, other: Terms) -> Terms:
    return (one * 1_000_003 + other) & TERM_MASK


def unpack(packed: Sequence[bytes]) -> tuple[Ints, Ints, Ints]:
    """The row, clue and weight of every entry in a list of packed vectors."""
    pairs = np.frombuffer(b"".join(packed), _STORED).reshape(-1, 2).astype(np.int64)
    rows = np.repeat(np.arange(len(packed)), [len(vector) // 8 for vector in packed])
    return rows, pairs[:, 0], pairs[:, 1]


def pack(rows: Ints, clues: Ints, weights: Ints, count: int) -> list[bytes]:
    """The reverse of `unpack`, for entries sorted by row."""
    data = np.column_stack((clues, np.minimum(weights, 2**32 - 1))).astype(_STORED).tobytes()
    bounds = (np.searchsorted(rows, np.arange(count + 1)) * 8).tolist()
    return [data[bounds[row] : bounds[row + 1]] for row in range(count)]


def strongest(bags: Ints, weights: Ints, caps: Ints) -> NDArray[np.bool_]:
    """Marks the heaviest entries of each bag, up to its cap. Entries are sorted by bag."""
    sizes = np.bincount(bags) if len(bags) else bags
    crowded = np.flatnonzero(sizes[bags] > caps)
    order = crowded[np.argsort((bags[crowded] << 32) - weights[crowded], kind="stable")]
    ranks = np.arange(len(order)) - np.searchsorted(bags[order], bags[order])
    kept = np.ones(len(bags), dtype=bool)
    kept[order[ranks >= caps[order]]] = False
    return kept


def add_vectors(parts: Sequence[tuple[int, bytes, int]], count: int, growth: int) -> list[bytes]:
    """Sum (row, vector, sign) into `count` vectors of at most `growth` times a chain's size."""
    source, clues, weights = unpack([vector for _, vector, _ in parts])
    targets, signs = np.array([(row, sign) for row, _, sign in parts]).reshape(-1, 2).T
    keys, inverse = np.unique(targets[source] << 32 | clues, return_inverse=True)
    sums = np.bincount(inverse, weights * signs[source]).astype(np.int64)
    keys, sums = keys[sums > 0], sums[sums > 0]
    bags = keys >> TERM_BITS
    kept = strongest(bags, sums, CAPS[bags & 15] * growth)
    return pack(keys[kept] >> 32, keys[kept] & 0xFFFFFFFF, sums[kept], count)
