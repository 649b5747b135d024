"""Word vectors, tuned so that the words around a name point at the entry that it means."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array

from namesakes.text.bags import UNKNOWN, Array, Vocabulary

FOLDER = Path(__file__).parents[2] / "models" / "linker"
ENTRY_WORDS = 48
_FUNCTION_WORDS = 40  # the commonest of the vocabulary
_NEGLIGIBLE = 1e-4  # a length that rounding could have left of a difference
SLOTS = (-2, -1, 0, 1)  # two tokens before a name's first, and two from its end
# What an entry is stands early in its description.
EMPHASIS = (1 / (1 + np.arange(ENTRY_WORDS) / 16)).astype(np.float32)


def neighbours(words: Sequence[str], first: int, last: int) -> list[str]:
    """The tokens in the `SLOTS` around a name; empty beyond the text."""
    places = (slot + (first if slot < 0 else last) for slot in SLOTS)
    return [words[place].lower() if 0 <= place < len(words) else "" for place in places]


def unit(vectors: Array) -> tuple[Array, Array]:
    """Rows scaled to length 1 (or left at 0), and their lengths."""
    lengths = np.sqrt(np.einsum("ij,ij->i", vectors, vectors))
    return vectors * ((lengths > _NEGLIGIBLE) / np.maximum(lengths, _NEGLIGIBLE))[:, None], lengths


def cosines(entries: Array, chains: Array, owners: Array) -> Array:
    """Of each candidate's unit vectors with each of its chain's, side by side."""
    products = np.einsum("rew,rcw->rec", entries, chains.take(owners, axis=0))
    flat: Array = products.reshape(len(owners), -1)
    return flat


class WordVectors:
    """`table` holds a row for each word, commonest first, then one for each token in each slot."""

    def __init__(self, folder: Path) -> None:
        with np.load(folder / "vectors.npz", allow_pickle=False) as arrays:
            self.vocabulary = Vocabulary(arrays["words"].tobytes().decode().split(" "))
            tokens = arrays["slot_tokens"].tobytes().decode().split(" ")
            self.table: Array = arrays["table"] * arrays["scales"][:, None]
            self._ordinary: bytes = arrays["ordinary"].tobytes()
        self.width: int = self.table.shape[1]
        ranks = np.arange(len(self.vocabulary.words) + 1, dtype=np.float32)
        steps = np.log(np.maximum(ranks / _FUNCTION_WORDS, 1))
        self.rarities: Array = steps / steps[-1]  # by row; the last is for UNKNOWN
        self._slot_tokens = {token: number for number, token in enumerate(tokens)}
        self._slot_starts = [
            len(self.vocabulary.words) + slot * (len(tokens) + 1) for slot in range(len(SLOTS))
        ]

    def is_ordinary(self, word: str) -> bool:
        """Whether a folded word is often written in lower case, as names are not."""
        row = self.vocabulary.rows.get(word)
        return row is not None and bool(self._ordinary[row])

    def slot_rows(self, words: Sequence[str], first: int, last: int) -> list[int]:
        known = self._slot_tokens
        around = zip(self._slot_starts, neighbours(words, first, last), strict=True)
        return [start + known.get(token, len(known)) for start, token in around]

    def rarity(self, word: str) -> float:
        """From 0 for a function word to 1 for one that the vocabulary lacks."""
        return float(self.rarities[self.vocabulary.rows.get(word, UNKNOWN)])

    def sums(self, owners: Array, rows: Array, size: int, weights: Array | None = None) -> Array:
        """The sum of each owner's rows, of which some may be UNKNOWN. `owners` is sorted."""
        known = np.flatnonzero(rows != UNKNOWN)
        factors = np.ones(len(known), np.float32) if weights is None else weights[known]
        offsets = owners[known].searchsorted(np.arange(size + 1)).astype(np.int32)
        bags = csr_array((factors, rows[known].astype(np.int32), offsets), (size, len(self.table)))
        sums: Array = bags @ self.table
        return sums

    def of_entries(self, owners: Array, rows: Array, size: int) -> tuple[Array, Array]:
        """The vectors of entries with these words, and how much each word counts in its own."""
        known = rows != UNKNOWN
        before = known.cumsum() - known
        ranks = before - before[owners.searchsorted(np.arange(size))[owners]]
        emphasis = EMPHASIS.take(ranks, mode="clip") * (known & (ranks < ENTRY_WORDS))
        return self.sums(owners, np.where(emphasis, rows, UNKNOWN), size, emphasis), emphasis


@cache
def load_vectors(folder: Path = FOLDER) -> WordVectors:
    return WordVectors(folder)
