"""Files, folders and rows to documents."""

import os
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

import msgspec

from namesakes.indexer.readers.files import is_hidden, read_file
from namesakes.indexer.readers.items import Columns, Item, Parsed, Raw, ReadOptions, Skipped
from namesakes.indexer.readers.parsing import parse
from namesakes.indexer.readers.rows import read_table
from namesakes.records import Problem
from namesakes.text.tables import Row
from namesakes.text.tables.json_rows import storable
from namesakes.text.tables.streams import open_file, printable

__all__ = [
    "Columns",
    "Item",
    "Parsed",
    "Raw",
    "ReadOptions",
    "Skipped",
    "parse",
    "read",
    "source_name",
    "to_documents",
]


def source_name(source: str | Path) -> str:
    """The name under which a source's documents are remembered."""
    if source == "-":
        return "stdin"
    return printable(os.path.realpath(source))


def read(source: str | Path, options: ReadOptions) -> Iterator[Item]:
    """Stream a file, a folder or "-". Each `Raw` is for `parse`.

    Raises `NotFound`, and `BadRequest` if a file named alone cannot be read without an option.
    """
    if source != "-" and Path(source).is_dir():
        excluded = {os.path.realpath(path) for path in options.exclude}
        yield from _read_folder(Path(source), options, excluded)
    else:
        yield from _read_path(source, options, alone=True)


def _read_path(path: str | Path, options: ReadOptions, alone: bool) -> Iterator[Item]:
    regular = path != "-" and Path(path).is_file()
    with open_file(os.path.realpath(path) if regular else path) as file:
        yield from read_file(file, file.name, options, alone)


def _read_folder(root: Path, options: ReadOptions, seen: set[str]) -> Iterator[Item]:
    """In name order. Links are followed, but nothing is read twice."""
    waiting = [root]
    while waiting:
        path = waiting.pop()
        real = os.path.realpath(path)
        if real in seen:
            continue
        seen.add(real)
        try:
            if path.is_file():
                yield from _read_path(real, options, alone=False)
            elif not path.is_dir():
                yield Skipped("broken link or special file")
            elif not (path / "namesakes.sqlite").exists():
                entries = (entry for entry in Path(real).iterdir() if not is_hidden(entry.name))
                waiting += sorted(entries, reverse=True)
        except OSError as error:
            yield Problem(source_name(path), "", error.strerror or str(error))


def to_documents(
    rows: Iterable[Mapping[str, Any]], source: str, options: ReadOptions
) -> Iterator[Parsed | Columns]:
    """The same for rows that are already in hand. They wait on disk, as they are read twice."""
    with tempfile.SpooledTemporaryFile(max_size=8 << 20) as spool:
        for number, row in enumerate(rows, 1):
            try:
                if not isinstance(row, Mapping):
                    raise ValueError(f"a document is a dict, not {type(row).__name__}")
                checked = storable(row)
            except ValueError as error:
                yield Problem(source, f"record {number}", str(error))
            else:
                spool.write(msgspec.json.encode((f"record {number}", checked)) + b"\n")

        def again() -> Iterator[Row]:
            spool.seek(0)
            return map(_decode_row, spool)

        yield from read_table(again, source, source, options)


_decode_row = msgspec.json.Decoder(Row).decode
