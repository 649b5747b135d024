"""What the tagger's network is told about a word, whatever its context."""

import re
from collections.abc import Sequence
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from namesakes.text.folding import fold

# Rows for the word, its prefix, its suffixes of three and two letters, and its shape.
TABLE_SIZES = (12288, 2048, 3072, 512, 1024)
_TABLE_STARTS = np.cumsum((0, *TABLE_SIZES[:-1]))
_REPEATS = re.compile(rb"(.)(?=\1\1)")


class _Shapes(dict[int, str]):
    def __missing__(self, code: int) -> str:
        char = chr(code)
        if char.isalpha():
            shape = "X" if char.isupper() else "x" if char.islower() else "c"
        elif char.isascii():
            shape = "d" if char.isdigit() else char
        else:
            shape = "'" if char == "’" else "" if not fold(char) else "e"
        self[code] = shape
        return shape


_SHAPES = _Shapes()


def word_hashes(words: Sequence[str]) -> NDArray[np.int64]:
    """A row for each word. Only the last column, the shape, depends on case."""
    hashes: list[int] = []
    for word in words:
        plain = fold(word).encode(errors="replace")
        shape = _REPEATS.sub(b"", word.translate(_SHAPES).encode())[:8]
        hashes += map(crc32, (plain, plain[:3], plain[-3:], plain[-2:], shape))
    return np.array(hashes, np.int64).reshape(-1, len(TABLE_SIZES))


def table_rows(hashes: NDArray[np.int64]) -> NDArray[np.int64]:
    rows: NDArray[np.int64] = hashes % TABLE_SIZES + _TABLE_STARTS
    return rows


def lexicon_rows(keys: NDArray[np.uint32], hashes: NDArray[np.int64]) -> NDArray[np.intp]:
    """Each word's place among the sorted `keys`; the row after the last stands for unknown."""
    wanted = hashes[:, 0].astype(np.uint32)
    found = np.searchsorted(keys, wanted)
    return np.where(keys.take(found, mode="clip") == wanted, found, len(keys))
