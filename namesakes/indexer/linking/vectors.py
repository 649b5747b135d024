"""Word vectors, tuned so that the words around a name point at the entry that it means."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np

from namesakes.text.bags import Array, Vocabulary

FOLDER = Path(__file__).parents[2] / "models" / "linker"
ENTRY_WORDS = 48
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
    return vectors / np.maximum(lengths, 1e-6)[:, None], lengths


class WordVectors:
    """`table` holds a row for each word, commonest first, then one for each token in each slot."""

    def __init__(self, folder: Path) -> None:
        with np.load(folder / "vectors.npz", allow_pickle=False) as arrays:
            self.vocabulary = Vocabulary(arrays["words"].tobytes().decode().split(" "))
            tokens = arrays["slot_tokens"].tobytes().decode().split(" ")
            self.table: Array = arrays["table"] * arrays["scales"][:, None]
            self._ordinary: bytes = arrays["ordinary"].tobytes()
        self.width: int = self.table.shape[1]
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

    def of_entry(self, words: Sequence[str]) -> Array:
        known = self.vocabulary.rows
        rows = [known[word] for word in words if word in known][:ENTRY_WORDS]
        vector: Array = EMPHASIS[: len(rows)] @ self.table.take(rows, axis=0)
        return vector


@cache
def load_vectors(folder: Path = FOLDER) -> WordVectors:
    return WordVectors(folder)
