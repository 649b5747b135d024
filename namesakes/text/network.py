"""The tagger's network: word embeddings, residual convolutions and a linear output.

Activations are whole numbers and weights multiples of a power of two, so float32 adds them
exactly, in any order. Scores are then the same for any batch and any BLAS.
"""

from collections.abc import Iterator, Sequence
from pathlib import Path
from threading import Lock

import numpy as np
from numpy.typing import NDArray

from namesakes.records import ENTITY_TYPES
from namesakes.text.word_features import lexicon_rows, table_rows, word_hashes

POS_TAGS = (
    *("ADJ", "ADP", "ADV", "AUX", "CCONJ", "DET", "INTJ", "NOUN", "NUM"),
    *("PART", "PRON", "PROPN", "PUNCT", "SCONJ", "SYM", "VERB", "X"),
)
DILATIONS = (1, 2, 1, 3)
REACH = sum(DILATIONS)  # how far a token looks to each side
PADDING = [""] * REACH  # between two texts, this keeps either from seeing the other

# The output's columns.
OUTSIDE, BEGIN, INSIDE, SENTENCE = range(4)
BOUNDARY = slice(0, SENTENCE)
TYPE = slice(SENTENCE + 1, SENTENCE + 1 + len(ENTITY_TYPES))
POS = slice(TYPE.stop, TYPE.stop + len(POS_TAGS))

ACTIVATION_SCALE = 32
_BLOCK = 1024  # tokens at a time: the activations stay in the processor's cache
_REMEMBERED_WORDS = 150_000

Floats = NDArray[np.float32]


class Network:
    def __init__(self, path: Path) -> None:
        with np.load(path) as arrays:
            self._weights = dict(arrays)
        width = self._weights["table"].shape[1]
        self._rows: dict[str, int] = {}
        self._embeddings = np.empty((_REMEMBERED_WORDS, width), np.int16)
        self._lock = Lock()
        # NumPy compares with an array six times as fast as with a scalar.
        self._zeros = np.zeros((_BLOCK + 2 * REACH, width), np.float32)

    def scores(self, words: list[str], gaps: NDArray[np.uint8]) -> Iterator[tuple[int, Floats]]:
        """Blocks of rows, each with its offset. The first and last `REACH` tokens get no row."""
        for at in range(0, len(words) - 2 * REACH, _BLOCK):
            block = slice(at, at + _BLOCK + 2 * REACH)
            state = self._weights["gaps"].take(gaps[block], axis=0)
            state += self._embed(words[block])
            scores = self._convolve(state) @ self._weights["output"]
            scores += self._weights["output_bias"]
            scores /= ACTIVATION_SCALE
            yield at, scores

    def _convolve(self, state: Floats) -> Floats:
        layers = zip(DILATIONS, self._weights["kernels"], self._weights["biases"], strict=True)
        for step, (before, here, after), bias in layers:
            middle = state[step:-step]
            change = middle @ here
            change += state[: -2 * step] @ before
            change += state[2 * step :] @ after
            change += bias
            np.maximum(change, self._zeros[: len(change)], out=change)
            state = np.rint(change, out=change)
            state += middle
        return state

    def _embed(self, words: Sequence[str]) -> NDArray[np.int16]:
        with self._lock:
            rows = self._rows
            if len(rows) + len(words) > _REMEMBERED_WORDS:
                rows.clear()
            if new := list(set(words).difference(rows)):
                self._embeddings[len(rows) : len(rows) + len(new)] = self._embed_new(new)
                rows.update(zip(new, range(len(rows), len(rows) + len(new)), strict=True))
            found = np.fromiter(map(rows.__getitem__, words), np.intp, len(words))
            return self._embeddings.take(found, axis=0)

    def _embed_new(self, words: list[str]) -> Floats:
        weights, hashes = self._weights, word_hashes(words)
        known = weights["lexicon"][lexicon_rows(weights["keys"], hashes)]
        embeddings: Floats = np.rint(known @ weights["projection"])
        embeddings += weights["table"].take(table_rows(hashes).T, axis=0).sum(0, dtype=np.int16)
        return embeddings
