"""Dot products between the clue vectors of every pair that could be one person.

A cluster's vector is the sum of its members', so its dot products are sums of these too.
"""

from functools import cache, reduce

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray
from scipy.sparse import csr_array

from namesakes.indexer.clues import TERM_BITS, TERM_MASK, UNIT, Ints, Kind, unpack
from namesakes.indexer.lexicon import MODEL_FOLDER
from namesakes.text.person_names import PersonName

Floats = NDArray[np.float64]


class Item(Struct):
    """A chain to place, or an entity that chains may join."""

    clues: bytes
    name: PersonName
    born: int = 0
    size: int = 1
    sketch: str = ""


class Group(Struct):
    """Items whose names may match. The first `entities` of them exist already and stay apart."""

    items: list[Item]
    entities: int = 0
    own_terms: list[int] = []  # the shared name itself is no evidence


class Channel(Struct, frozen=True):
    """One way to compare: a blend of kinds of clue, as terms or as their vectors."""

    blend: dict[Kind, float]
    reason: str
    embedded: bool = False


@cache
def _word_vectors() -> tuple[Ints, NDArray[np.float32]]:
    with (MODEL_FOLDER / "embeddings.npz").open("rb") as file, np.load(file) as arrays:
        return arrays["terms"].astype(np.int64), arrays["vectors"].astype(np.float32) / 127


CHANNELS = {
    "all": Channel(
        {
            Kind.DOCUMENT_WORD: 0.5,
            Kind.DOCUMENT_NAME: 0.6,
            Kind.CONTEXT_WORD: 0.6,
            Kind.CONTEXT_NAME: 0.8,
            Kind.NEAR_WORD: 0.6,
            Kind.ROLE: 1.0,
        },
        "similar wording",
    ),
    "document names": Channel({Kind.DOCUMENT_NAME: 1}, "the same other names in the document"),
    "context words": Channel({Kind.CONTEXT_WORD: 1}, "similar sentences about them"),
    "context names": Channel({Kind.CONTEXT_NAME: 1}, "the same names close by"),
    "near words": Channel({Kind.NEAR_WORD: 1}, "the same words beside the name"),
    "phrases": Channel({Kind.PHRASE: 1}, "the same phrases beside the name"),
    "role": Channel({Kind.ROLE: 1}, "the same role"),
    "site": Channel({Kind.SITE: 1}, "the same site"),
    "context meaning": Channel(
        {Kind.CONTEXT_WORD: 1, Kind.NEAR_WORD: 1, Kind.ROLE: 2}, "the same field", embedded=True
    ),
    "document meaning": Channel({Kind.DOCUMENT_WORD: 1}, "the same subject", embedded=True),
}
_TELLING_SITE = 0.2  # at most this share of a name's documents


class Pairs(Struct):
    """Clusters, and for each pair within a group its dot product on each channel."""

    group: Ints  # for each cluster
    size: Floats
    squares: Floats  # clusters × channels
    left: Ints  # for each pair; left < right
    right: Ints
    dots: Floats  # pairs × channels


def compare(groups: list[Group]) -> Pairs:
    items = [item for group in groups for item in group.items]
    count = len(items)
    lengths = np.array([len(group.items) for group in groups])
    group_of = np.repeat(np.arange(len(groups)), lengths)
    first = (lengths.cumsum() - lengths)[group_of]
    place = np.arange(count) - first
    partners = np.where(place < np.array([group.entities for group in groups])[group_of], 0, place)
    seeking = np.flatnonzero(partners)  # entities are not compared with each other
    offsets = partners.cumsum() - partners
    right = np.repeat(np.arange(count), partners)
    left = np.arange(len(right)) - offsets[right] + first[right]

    share = _shares(groups)
    rows, clues, stored = unpack([item.clues for item in items])
    kinds, terms = clues >> TERM_BITS, clues & TERM_MASK
    keys, columns = np.unique(group_of[rows] << TERM_BITS | terms, return_inverse=True)
    weights = stored / UNIT * share[rows]
    own = [number << TERM_BITS | term for number, g in enumerate(groups) for term in g.own_terms]
    weights[np.isin(keys, own)[columns]] = 0
    # In a crawl of one site, or of a few, strangers share the site too.
    sizes = np.array([item.size for item in items]) * share
    sites = np.flatnonzero(kinds == Kind.SITE)
    pages = np.bincount(columns[sites], weights[sites])[columns[sites]]
    weights[sites] *= pages <= _TELLING_SITE * np.bincount(group_of, sizes)[group_of[rows[sites]]]
    known, vectors = _word_vectors()
    slots = np.minimum(np.searchsorted(known, keys & TERM_MASK), len(known) - 1)
    has_vector = (known[slots] == keys & TERM_MASK)[columns]
    small_kinds = kinds.astype(np.uint8)
    of_kind = [small_kinds == kind.value for kind in Kind]

    squares = np.zeros((count, len(CHANNELS)))
    dots = np.zeros((len(right), len(CHANNELS)))
    for number, channel in enumerate(CHANNELS.values()):
        blended = reduce(np.logical_or, [of_kind[kind] for kind in channel.blend])
        used = np.flatnonzero(blended & has_vector if channel.embedded else blended)
        blend = np.array([channel.blend.get(kind, 0.0) for kind in Kind])
        values = weights[used] * blend[kinds[used]]
        bounds = np.searchsorted(rows[used], np.arange(count + 1))
        if channel.embedded:
            layout = (values.astype(np.float32), slots[columns[used]], bounds)
            meaning = csr_array(layout, shape=(count, len(known))) @ vectors
            squares[:, number] = np.einsum("ij,ij->i", meaning, meaning)
            for start in range(0, len(right), 8192):
                part = slice(start, start + 8192)
                dots[part, number] = np.einsum(
                    "ij,ij->i", meaning[left[part]], meaning[right[part]]
                )
            continue
        matrix = csr_array((values, columns[used], bounds), shape=(count, max(1, len(keys))))
        if len(channel.blend) > 1:
            matrix.sum_duplicates()
        owners = np.repeat(np.arange(count), np.diff(matrix.indptr))
        squares[:, number] = np.bincount(owners, matrix.data**2, count)
        product = (matrix @ matrix[seeking].T).tocoo()
        wanted = product.row < seeking[product.col]
        row, column = seeking[product.col[wanted]], product.row[wanted]
        dots[offsets[row] + column - first[row], number] = product.data[wanted]
    return Pairs(group_of, sizes, squares, left, right, dots)


def _shares(groups: list[Group]) -> Floats:
    """Near-duplicates share the weight of one document."""
    shares = []
    for group in groups:
        copies: dict[str, int] = {}
        for item in group.items:
            copies[item.sketch] = copies.get(item.sketch, 0) + 1
        shares += [1 / copies[item.sketch] if item.sketch else 1.0 for item in group.items]
    return np.array(shares)


def merge_pairs(pairs: Pairs, target: Ints, kept: NDArray[np.bool_]) -> Pairs:
    """Fold each cluster into its target, keeping only the marked pairs."""
    count = len(target)

    def summed(index: Ints, values: Floats, length: int) -> Floats:
        layout = (np.ones(len(index)), index, np.arange(len(index) + 1))
        return np.asarray(csr_array(layout, shape=(len(index), length)).T @ values)

    ends = target[pairs.left[kept]], target[pairs.right[kept]]
    left, right, dots = np.minimum(*ends), np.maximum(*ends), pairs.dots[kept]
    inner = left == right
    squares = summed(target, pairs.squares, count) + 2 * summed(left[inner], dots[inner], count)
    keys, pair = np.unique(left[~inner] * count + right[~inner], return_inverse=True)
    return Pairs(
        pairs.group,
        summed(target, pairs.size, count),
        squares,
        keys // count,
        keys % count,
        summed(pair, dots[~inner], len(keys)),
    )
