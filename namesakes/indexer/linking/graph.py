"""How the candidates of different chains hang together in the knowledge base's links."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from namesakes.indexer.linking.scene import Scene
from namesakes.text.bags import Array, ranges

EXACT = 20_000  # a sample of in-links that is the whole list for all but a few entries
_NUMBERS = 2.0**32


class Edges(NamedTuple):
    """Weighted pairs of rows that belong to different chains."""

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
    numbers, columns = np.unique(np.concatenate(lists), return_inverse=True)
    offsets = np.cumsum([0, *map(len, lists)])
    cells = (np.ones(len(columns), np.float32), columns, offsets)
    matrix = csr_array(cells, shape=(len(lists), len(numbers)))
    product = matrix @ matrix.T
    rows = np.arange(len(lists)).repeat(np.diff(product.indptr))
    apart = scene.owners[rows] != scene.owners[product.indices]
    return Edges(rows[apart], product.indices[apart], product.data[apart])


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
    numbers = np.array([digest.number for digest in scene.digests], np.uint32)
    order = np.argsort(numbers, kind="stable")
    wanted = np.concatenate(targets)
    firsts = numbers[order].searchsorted(wanted)
    counts = numbers[order].searchsorted(wanted, "right") - firsts
    rows = np.arange(len(numbers)).repeat(lengths).repeat(counts)
    others = order[ranges(firsts, counts)]
    apart = scene.owners[rows] != scene.owners[others]
    return Edges(rows[apart], others[apart], np.ones(apart.sum()))
