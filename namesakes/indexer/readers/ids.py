"""IDs that are distinct within a file, and stay put when rows are added or reordered."""

from array import array
from bisect import bisect_left
from hashlib import blake2b
from typing import Any

import msgspec
lazy import numpy as np

_encode = msgspec.json.Encoder(order="sorted").encode


def digest(*parts: Any) -> str:
    return blake2b(_encode(parts), digest_size=8).hexdigest()


class RowIds:
    """Told of every row first, at 24 bytes a row; then asked for each one's ID.

    A row's ID is the first of these that no other row shares: its key, the key with a digest of
    its content, the key with a digest of the whole row. Identical rows are numbered.
    """

    def __init__(self) -> None:
        self._hashes = array("q")
        self._uses: array[int] | None = None

    def note(self, key: str, content: tuple[Any, ...], row: dict[str, Any]) -> None:
        self._hashes.extend((hash(key), hash((key, content)), hash((key, _encode(row)))))

    def id_of(self, key: str, content: tuple[Any, ...], row: dict[str, Any]) -> str:
        if self._uses is None:
            self._keep_repeats()
        assert self._uses is not None
        if self._find(key) is None:
            return key
        if self._find((key, content)) is None:
            return f"{key}~{digest(content)}"
        if (at := self._find((key, _encode(row)))) is None:
            return f"{key}~{digest(row)}"
        self._uses[at] += 1
        return f"{key}~{digest(row)}" + (f"-{self._uses[at]}" if self._uses[at] > 1 else "")

    def _keep_repeats(self) -> None:
        hashes = np.frombuffer(self._hashes, np.int64)
        hashes.sort()
        self._hashes = array("q", hashes[1:][hashes[1:] == hashes[:-1]].tobytes())
        self._uses = array("I", [0]) * len(self._hashes)

    def _find(self, value: object) -> int | None:
        wanted = hash(value)
        at = bisect_left(self._hashes, wanted)
        return at if at < len(self._hashes) and self._hashes[at] == wanted else None
