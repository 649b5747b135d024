"""The files that a knowledge base is built from, told apart by their content."""

import bz2
import gzip
import io
import lzma
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, Literal

from namesakes.errors import BadRequest, NotFound
from namesakes.kb import layout
from namesakes.kb.dumps.staging import Progress
from namesakes.kb.entry import Entry
from namesakes.kb.rows import field_of, is_column, to_entry
from namesakes.records import Problem
from namesakes.text.tables import rows_of
from namesakes.text.tables.encoding import encoding_of
from namesakes.text.tables.streams import (
    File,
    Unreadable,
    allowance,
    printable,
    suffix_of,
)

_UNPACKERS: dict[bytes, Callable[..., Any]] = {
    b"\x1f\x8b\x08": gzip.open,
    b"BZh": bz2.open,
    b"\xfd7z": lzma.open,
}
_WIKIDATA = re.compile(r'"language"\s*:\s*"[\w-]+"\s*,\s*"value"|"mainsnak"\s*:')


class Source:
    kind: Literal["entries", "mediawiki", "wikidata"]

    def __init__(self, path: Path) -> None:
        self.path, self.name, self.size = path, printable(str(path)), path.stat().st_size
        self.label = f"Reading {printable(path.name)}"
        self._handles = ExitStack()
        self._file = File(self.name, self._unpack, allowance(self.size), suffix_of(path.name))
        try:
            with self.opened() as file:
                self._encoding = encoding_of(file.head)
        except Unreadable as error:
            raise BadRequest(f"{self.name}: {error}") from None
        self.head = file.head.decode(self._encoding, "replace")
        if self.head.lstrip().startswith("<"):
            if "<mediawiki" not in self.head:
                raise BadRequest(f"{self.name} is XML or HTML, but not a MediaWiki export")
            self.kind = "mediawiki"
        else:
            self.kind = "wikidata" if _WIKIDATA.search(self.head) else "entries"

    @contextmanager
    def opened(self) -> Iterator[File]:
        with self._handles:
            yield self._file

    @contextmanager
    def text(self) -> Iterator[io.TextIOWrapper]:
        """A dump's encoding shows at its start, so the rest is not searched for it."""
        with (
            self.opened() as file,
            io.TextIOWrapper(file.open(), self._encoding, "replace") as text,
        ):
            yield text

    def position(self) -> int:
        """In the file as it lies on disk, for progress."""
        return self.size if self._packed.closed else self._packed.tell()

    def _unpack(self) -> Any:
        self._packed = self._handles.enter_context(self.path.open("rb"))
        unpack = _UNPACKERS.get(self._packed.peek(3)[:3])
        return unpack(self._packed) if unpack else self._packed


def find_sources(given: Sequence[str | Path], out: Path) -> list[Source]:
    """A folder stands for the files in it. Each file counts once."""
    paths: dict[Path, Path] = {}
    for path in map(Path, given):
        if not path.exists():
            raise NotFound(f"{printable(str(path))}: no such file or folder")
        if (path / layout.DATABASE).exists() or path.resolve() == out.resolve():
            raise BadRequest(f"{path} is a knowledge base; name the files that it is built from")
        if not (path.is_file() or path.is_dir()):
            raise BadRequest(f"{path} is a pipe; save it to a file, which can be read again")
        for file in sorted(path.glob("[!.]*")) if path.is_dir() else [path]:
            if file.is_file():
                paths.setdefault(file.resolve(), file)
    return [Source(path) for path in paths.values()]


def read_entries(
    source: Source, skip: Callable[[Problem], None], progress: Progress
) -> Iterator[tuple[str, Entry]]:
    """Each entry with its position."""
    with source.opened() as file:
        try:
            for number, row in enumerate(rows_of(file, is_column)):
                if isinstance(row, Problem):
                    skip(row)
                    continue
                position, fields = row
                if number % 1000 == 0:
                    progress(source.label, source.position(), source.size)
                try:
                    entry = to_entry(fields)
                except ValueError as error:
                    skip(Problem(source.name, position, f"{error}{_hint(fields)}"))
                else:
                    yield position, entry
        except Unreadable as error:
            skip(Problem(source.name, "", str(error)))
    progress(source.label, source.size, source.size)


def _hint(fields: dict[str, Any]) -> str:
    found = set(map(field_of, fields))
    if "id" in found and found & {"name", "surname"}:
        return ""
    return f" (`id` and `name` are required; it has {', '.join(fields)[:200] or 'no fields'})"
