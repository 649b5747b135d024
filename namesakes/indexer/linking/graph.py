"""How the candidates of different chains hang together in the knowledge base's links."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from namesakes.indexer.linking.scene import Scene
from namesakes.text.bags import Array, ranges

EXACT = 20_000  # a sample of in-links that is the whole list for all but a few entries
_NUMBERS = 2.0**32
_ROW_BITS = 20


class Edges(NamedTuple):
    """Weighted pairs of rows that belong to different chains of one stretch."""

    rows: Array
    others: Array
    weights: Array

    def dense(self, size: int) -> Array:
        matrix = np.zeros((size, size), np.float32)
        matrix[self.rows, self.others] = self.weights
        return matrix


NO_EDGES = Edges(np.zeros(0, np.int64), np.zeros(0, np.int64), np.zeros(0))


def milne_witten(size: Array, other: Array, shared: Array, population: int) -> Array:
    """Relatedness from the numbers of in-links that two entries have, and have in common."""
    larger, smaller = np.maximum(size, other), np.minimum(size, other)
    spread = np.log(np.maximum(population / smaller, 1.001))
    related: Array = np.clip(1 - np.log(larger / shared) / spread, 0, 1)
    return related


def _common(scene: Scene, lists: list[Array]) -> Edges:
    """How many numbers each pair of rows has in common."""
    marks = scene.stretch_of[scene.owners] << 32 + _ROW_BITS | np.arange(len(lists))
    cells = np.concatenate(lists).astype(np.int64) << _ROW_BITS
    cells = np.sort(cells | marks.repeat([len(each) for each in lists]))
    again = np.diff(cells >> _ROW_BITS, prepend=-1, append=-1) == 0
    shared = again[:-1] | again[1:]
    holders = (cells[shared] & (1 << _ROW_BITS) - 1).astype(np.int32)
    offsets = np.append(np.flatnonzero(~again[:-1][shared]), len(holders)).astype(np.int32)
    ones = np.ones(len(holders), np.float32)
    matrix = csr_array((ones, holders, offsets), shape=(len(offsets) - 1, len(lists)))
    product = (matrix.T @ matrix).tocoo()
    apart = scene.owners[product.row] != scene.owners[product.col]
    return Edges(product.row[apart], product.col[apart], product.data[apart])


def relatedness(scene: Scene, population: int, sample: int) -> Edges:
    """Milne and Witten's measure, exact for entries with at most `sample` in-links.

    In-links are sorted hashes, so the first ones of a longer list are a fair sample of it.
    """
    sizes = np.array([len(digest.in_links) for digest in scene.digests])
    if len(scene.chains) == 1 or not sizes.any():
        return NO_EDGES
    samples = [digest.in_links[:sample] for digest in scene.digests]
    rows, others, shared = _common(scene, samples)
    seen = np.ones(len(sizes))
    for row in np.flatnonzero(sizes > sample).tolist():
        seen[row] = (int(samples[row][-1]) + 1) / _NUMBERS
    shared = shared / np.minimum(seen[rows], seen[others])
    shared = np.minimum(shared, np.minimum(sizes[rows], sizes[others]))
    return Edges(rows, others, milne_witten(sizes[rows], sizes[others], shared, population))


def direct_links(scene: Scene) -> Edges:
    """The pairs of which the first links to the second."""
    targets = [digest.out_links for digest in scene.digests]
    lengths = [len(each) for each in targets]
    if len(scene.chains) == 1 or not any(lengths):
        return NO_EDGES
    numbers = scene.numbers
    order = np.argsort(numbers, kind="stable")
    wanted = (numbers >> 32 << 32).repeat(lengths) | np.concatenate(targets)
    firsts = numbers[order].searchsorted(wanted)
    counts = numbers[order].searchsorted(wanted, "right") - firsts
    rows = np.arange(len(numbers)).repeat(lengths).repeat(counts)
    others = order[ranges(firsts, counts)]
    apart = scene.owners[rows] != scene.owners[others]
    return Edges(rows[apart], others[apart], np.ones(apart.sum()))
