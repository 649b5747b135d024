"""Files as streams of bytes or text: unpacked, decoded and held to the size limits."""

import gzip
import io
import shutil
import sys
import tempfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path, PurePosixPath
from typing import IO, Any

from namesakes.errors import BadRequest, NotFound
from namesakes.text.tables.encoding import encoding_of

MB = 1 << 20
MAX_RECORD = 64 * MB  # a row, a page or a text file
MAX_VALUES = 5_000_000  # in a record: parsed, each takes many times the room
MAX_COLUMNS = 5000
MAX_FILE = 512 * MB  # a file that must be held whole: a PDF, a workbook
MIN_UNPACKED = 256 * MB  # any compressed file may unpack to this much,
MAX_RATIO = 200  # or to this many times its size
TOO_MANY_VALUES = f"has more than the limit of {MAX_VALUES:,} values"
_SAMPLE = 1 << 16


class Unreadable(BadRequest):
    """A file cannot be read, or no further."""


class UnpacksTooFar(Unreadable):
    def __init__(self, limit: int) -> None:
        super().__init__(f"unpacks to more than the limit of {limit // MB} MB")


def too_large(limit: int) -> str:
    return f"larger than the limit of {limit // MB} MB"


def has_too_many_values(record: str, marks: str) -> bool:
    """Estimated from the `marks` that part or open values."""
    return len(record) > MAX_VALUES and sum(map(record.count, marks)) > MAX_VALUES


def allowance(size: int) -> int:
    """How many bytes a compressed file of this size may unpack to."""
    return max(MIN_UNPACKED, MAX_RATIO * size)


@dataclass(frozen=True)
class File:
    """Something that can be read more than once."""

    name: str  # for messages
    opener: Callable[[], IO[bytes] | io.BufferedIOBase]
    limit: int  # on its unpacked size
    suffix: str = ""  # lower case, less any ".gz"
    on_disk: bool = False  # so what `opener` gives can seek

    def unpacked(self) -> File:
        """The file inside, if this one is gzipped."""
        if not self.head.startswith(b"\x1f\x8b"):
            return self
        return replace(self, opener=lambda: _Gunzip(self.open()), on_disk=False)

    def open(self) -> io.BufferedReader:
        return io.BufferedReader(_Guarded(self), _SAMPLE)

    def open_text(self) -> io.TextIOWrapper:
        """Line ends are left as they are."""
        return io.TextIOWrapper(self.open(), self.encoding, "replace", newline="")

    def read(self, limit: int = MAX_RECORD) -> bytes:
        with self.open() as stream:
            chunks = []
            for chunk in iter(partial(stream.read1, MB), b""):
                chunks.append(chunk)
                if stream.tell() > limit:
                    raise Unreadable(too_large(limit))
        return b"".join(chunks)

    @cached_property
    def head(self) -> bytes:
        """The first bytes, by which its kind is told."""
        with self.open() as stream:
            return stream.read1(_SAMPLE)

    @cached_property
    def encoding(self) -> str:
        """The first accent may come a million rows in, so this skims the whole file.

        That also refuses one that unpacks to too much, before any time goes into its rows.
        """
        sample = bytearray()
        with self.open() as stream:
            try:
                while chunk := stream.read1(_SAMPLE):
                    if len(sample) < MB and not chunk.isascii():
                        sample += chunk
            except UnpacksTooFar:
                raise
            except Unreadable:
                pass  # damage is reported when the reading gets there
        return encoding_of(self.head if b"\0" in self.head else bytes(sample))


def suffix_of(name: str) -> str:
    return PurePosixPath(name.lower().removesuffix(".gz")).suffix


def printable(name: str) -> str:
    """A path as text that can be stored, even if its bytes are not UTF-8."""
    return name.encode("utf-8", "surrogateescape").decode("utf-8", "backslashreplace")


@contextmanager
def open_file(source: str | Path) -> Iterator[File]:
    """A path, or "-" for standard input. A pipe is copied to disk, as rows are read twice."""
    path = Path(source)
    if source != "-" and not path.exists():
        raise NotFound(f"{printable(str(source))}: no such file or folder")
    name = "stdin" if source == "-" else printable(str(path))
    if source != "-" and (path.is_file() or path.is_dir()):
        yield _on_disk(name, path)
        return
    with tempfile.TemporaryDirectory(prefix="namesakes-") as folder:
        copy = Path(folder, "input")
        with copy.open("wb") as target:
            if source == "-":
                shutil.copyfileobj(sys.stdin.buffer, target)
            else:
                with path.open("rb") as pipe:
                    shutil.copyfileobj(pipe, target)
        yield _on_disk(name, copy)


def _on_disk(name: str, path: Path) -> File:
    limit = allowance(path.stat().st_size)
    return File(name, lambda: path.open("rb"), limit, suffix_of(name), on_disk=True)


class _Gunzip(gzip.GzipFile):
    """Closes the stream that it unpacks."""

    def __init__(self, packed: IO[bytes]) -> None:
        super().__init__(fileobj=packed)
        self._packed = packed

    def close(self) -> None:
        super().close()
        self._packed.close()


class _Guarded(io.RawIOBase):
    """Gives all that precedes any damage, then raises `Unreadable`."""

    def __init__(self, file: File) -> None:
        self._file = file
        self._stream: Any = None
        self._position = 0
        self._failure: Unreadable | None = None

    def readable(self) -> bool:
        return True

    def tell(self) -> int:
        return self._position

    def readinto(self, buffer: Any) -> int:
        filled = 0
        while filled < len(buffer) and not self._failure:
            if not (chunk := self._read(len(buffer) - filled)):
                break
            buffer[filled : filled + len(chunk)] = chunk
            filled += len(chunk)
        if self._failure and not filled:
            raise self._failure
        self._position += filled
        if self._position > self._file.limit:
            raise UnpacksTooFar(self._file.limit)
        return filled

    def _read(self, size: int) -> bytes:
        try:
            self._stream = self._stream or self._file.opener()
            return bytes(self._stream.read1(size))
        except Unreadable as error:
            self._failure = error
        except EOFError:
            self._failure = Unreadable("the compressed data is cut short")
        except (zlib.error, gzip.BadGzipFile) as error:
            self._failure = Unreadable(f"the compressed data is damaged ({error})")
        except Exception as error:  # an archive's member fails in its own library's ways
            self._failure = Unreadable(getattr(error, "strerror", None) or str(error))
        return b""

    def close(self) -> None:
        if self._stream:
            self._stream.close()
        super().close()


def lines(stream: io.TextIOWrapper) -> Iterator[str | None]:
    """The lines with their ends, and None in place of one that is past the limit."""
    while line := stream.readline(MAX_RECORD):
        if len(line) < MAX_RECORD:
            yield line
            continue
        yield None
        while line and line[-1] not in "\r\n":
            line = stream.readline(MB)
