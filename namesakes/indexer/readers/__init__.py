"""Files, folders and rows to documents."""

import os
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import msgspec

from namesakes.errors import NotFound
from namesakes.indexer.readers.files import read_file
from namesakes.indexer.readers.folders import files_in
from namesakes.indexer.readers.items import (
    Advance,
    Columns,
    Item,
    Parsed,
    Raw,
    ReadOptions,
    Skipped,
)
from namesakes.indexer.readers.parsing import parse
from namesakes.indexer.readers.rows import read_table
from namesakes.records import Problem
from namesakes.text.tables import Row
from namesakes.text.tables.json_rows import storable
from namesakes.text.tables.streams import open_file, printable

__all__ = [
    "Advance",
    "Columns",
    "Item",
    "Parsed",
    "Raw",
    "ReadOptions",
    "Skipped",
    "parse",
    "read",
    "source_name",
    "source_size",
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
    if source == "-" or not Path(source).is_dir():
        yield from _read_path(source, options, alone=True)
        return
    for found in files_in(Path(source), options.exclude):
        try:
            yield from _read_path(found, options, False) if isinstance(found, Path) else [found]
        except NotFound:
            yield Skipped("file that vanished")


def source_size(source: str | Path, options: ReadOptions) -> int | None:
    """What the `Advance` items of `read` add up to. None for a pipe or a missing source."""
    path = Path(source)
    if source == "-" or not (path.is_dir() or path.is_file()):
        return None
    files = files_in(path, options.exclude) if path.is_dir() else [path]
    return sum(file.stat().st_size for file in files if isinstance(file, Path))


def _read_path(path: str | Path, options: ReadOptions, alone: bool) -> Iterator[Item]:
    regular = path != "-" and Path(path).is_file()
    with open_file(os.path.realpath(path) if regular else path) as file:
        size = Path(path).stat().st_size if regular else 0
        done = 0
        latest = None  # of the times that the file is opened, the one that gives the items

        def opener() -> Any:
            nonlocal latest
            latest = file.opener()
            return latest

        for number, item in enumerate(
            read_file(replace(file, opener=opener), file.name, options, alone)
        ):
            yield item
            if number % 16 == 15 and latest and not latest.closed:
                step = min(latest.tell(), size) - done
                if step > 0:
                    done += step
                    yield Advance(step)
        if size > done:
            yield Advance(size - done)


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
