"""Finding damage inside the search index's files, which Tantivy would read as wrong results.

It ends each file with a CRC-32 of the rest, but its Python binding never checks that.
"""

import mmap
import re
import zlib
from contextlib import suppress
from pathlib import Path

_FOOTER = re.compile(rb'\{"version":\{[^{}]*\},"crc":(\d+)\}....\x39\x05\0\0\Z', re.DOTALL)
_LONGEST_FOOTER = 200
_ALWAYS_CHECKED = 1_000_000  # bytes


def first_damaged(folder: Path) -> Path | None:
    """A large file is read only if it was changed after the last commit."""
    committed = (folder / "meta.json").stat().st_mtime_ns
    for path in folder.iterdir():
        with suppress(FileNotFoundError):  # a merge has just replaced it
            status = path.stat()
            is_due = status.st_size <= _ALWAYS_CHECKED or status.st_mtime_ns > committed
            if status.st_size and is_due and _fails_its_checksum(path):
                return path
    return None


def _fails_its_checksum(path: Path) -> bool:
    """A file without a footer is still being written, or Tantivy will refuse it."""
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
        footer = _FOOTER.search(data, max(0, len(data) - _LONGEST_FOOTER))
        if not footer:
            return False
        with memoryview(data) as whole, whole[: footer.start()] as content:
            return zlib.crc32(content) != int(footer[1])
