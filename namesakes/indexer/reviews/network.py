"""A small convolutional network that reads one sentence at a time, in English or Dutch."""

from collections.abc import Sequence
from enum import IntEnum
from functools import cache
from itertools import chain, pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from namesakes.indexer.reviews.weights import NETWORK
from namesakes.text.aspects import LANGUAGES
from namesakes.text.folding import fold

Floats = NDArray[np.float32]

DILATIONS = (1, 2, 4)
# Weights and activations lie on grids coarse enough for float32 sums to be exact, so a sentence's
# result does not depend on the order in which BLAS adds, nor therefore on its batch.
WEIGHT_GRID = 512
ACTIVATION_GRID = 32
UNKNOWN, NUMBER = "<unknown>", "<number>"
_CHUNK = 1500  # tokens; more would not stay in the processor's cache
_MOST_REMEMBERED = 300_000


class Kind(IntEnum):
    NEUTRAL = 0
    PRAISE = 1  # "Love it!"
    BLAME = 2  # "Do not buy."
    PRO = 3  # "The battery lasts for days."
    CON = 4
    MIXED = 5  # a pro and a con


class Reading(NamedTuple):
    kinds: Floats  # for each sentence, the probability of each `Kind`
    sentiment: Floats  # for each sentence, the log-odds that it is from a positive review
    helpfulness: Floats  # for each sentence, about -1 to 1
    targets: Floats  # for each token, the probability that it names what is judged
    tones: Floats  # for each token, the log-odds that its clause is positive


def word_form(word: str) -> str:
    if word[0].isdigit():
        return word if word in "12345" and len(word) == 1 else NUMBER
    if word[0] in "!?":
        return word[0]
    return "..." if word.startswith("..") else fold(word)


class Vocabulary(dict[str, int]):
    """Rows of the embedding table, by word as written."""

    def __init__(self, forms: Sequence[str], first_row: int) -> None:
        self._rows = {form: row for row, form in enumerate(forms, first_row)}

    def __missing__(self, word: str) -> int:
        form = word_form(word)
        # An unknown compound is much like its head: "wijnkaart" is a "kaart".
        tails = (form[start:] for start in range(3, len(form) - 3))
        known = next((f for f in chain([form], tails) if f in self._rows), UNKNOWN)
        if len(self) < _MOST_REMEMBERED:
            self[word] = self._rows[known]
        return self._rows[known]


def neighbours(lengths: NDArray[np.int64]) -> list[NDArray[np.int64]]:
    """For each layer, each token's window. The row after the last token stands for padding."""
    total = int(lengths.sum())
    token = np.arange(total)
    ends = np.repeat(np.cumsum(lengths), lengths)
    starts = ends - np.repeat(lengths, lengths)
    windows = []
    for step in DILATIONS:
        window = np.empty((total, 3), np.int64)
        window[:, 0] = np.where(token - step >= starts, token - step, total)
        window[:, 1] = token
        window[:, 2] = np.where(token + step < ends, token + step, total)
        windows.append(window)
    return windows


class Network:
    def __init__(self, path: Path) -> None:
        with np.load(path) as arrays:
            self._embedding = arrays["embedding"]
            self._layers = {
                name.removesuffix(".weight"): (
                    arrays[name].astype(np.float32) / WEIGHT_GRID,
                    arrays[name.replace("weight", "bias")].astype(np.float32),
                )
                for name in arrays.files
                if name.endswith(".weight")
            }
            self._vocabularies = {}
            first_row = 0
            for lang in LANGUAGES:
                forms = arrays[f"words.{lang}"].tobytes().decode().split("\n")
                self._vocabularies[lang] = Vocabulary(forms, first_row)
                first_row += len(forms)

    def read(self, sentences: Sequence[Sequence[str]], lang: str) -> Reading:
        """There must be a sentence, and none may be empty."""
        lengths = np.fromiter(map(len, sentences), np.int64, len(sentences))
        rows = map(self._vocabularies[lang].__getitem__, chain.from_iterable(sentences))
        ids = np.fromiter(rows, np.int64)
        bounds = np.concatenate([[0], np.cumsum(lengths)])
        cuts = [0, *(np.flatnonzero(np.diff(bounds[:-1] // _CHUNK)) + 1), len(sentences)]
        parts = [
            self._forward(ids[bounds[first] : bounds[last]], lengths[first:last])
            for first, last in pairwise(cuts)
        ]
        whole, tokens = (
            np.concatenate(side) / ACTIVATION_GRID for side in zip(*parts, strict=True)
        )
        odds = np.exp(whole[:, : len(Kind)] - whole[:, : len(Kind)].max(1, keepdims=True))
        return Reading(
            kinds=odds / odds.sum(1, keepdims=True),
            sentiment=whole[:, len(Kind)],
            helpfulness=whole[:, len(Kind) + 1],
            targets=1 / (1 + np.exp(-tokens[:, 0].clip(-20, 20))),
            tones=tokens[:, 1],
        )

    def _forward(self, ids: NDArray[np.int64], lengths: NDArray[np.int64]) -> tuple[Floats, Floats]:
        """Activations are whole numbers: their real values times `ACTIVATION_GRID`."""
        padded = np.zeros((len(ids) + 1, self._embedding.shape[1]), np.float32)
        states = padded[:-1]
        states[:] = self._embedding[ids]
        for number, window in enumerate(neighbours(lengths)):
            inputs = padded.take(window, axis=0).reshape(len(ids), -1)
            states += np.maximum(self._apply(f"convolutions.{number}", inputs), 0)
        starts = np.cumsum(lengths) - lengths
        means = np.rint(np.add.reduceat(states, starts) / lengths[:, None].astype(np.float32))
        pooled = np.concatenate([np.maximum.reduceat(states, starts), means], axis=1)
        hidden = np.maximum(self._apply("hidden", pooled), 0)
        return self._apply("sentence", hidden), self._apply("token", states)

    def _apply(self, layer: str, inputs: Floats) -> Floats:
        weight, bias = self._layers[layer]
        outputs: Floats = inputs @ weight
        outputs += bias
        np.rint(outputs, out=outputs)
        return outputs


@cache
def load_network() -> Network:
    return Network(NETWORK)
