"""Files, folders and rows to documents."""

import os
import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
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
    "read_all",
    "size_of",
    "source_name",
    "to_documents",
]


def source_name(source: str | Path) -> str:
    """The name under which a source's documents are remembered. Unnamed pipes share one."""
    if source == "-" or str(source).startswith(("/dev/stdin", "/dev/fd/")):
        return "stdin"
    return printable(os.path.realpath(source))


def read(source: str | Path, options: ReadOptions, alone: bool = True) -> Iterator[Item]:
    """Stream a file, a folder or "-". Each `Raw` is for `parse`.

    Raises `NotFound`. A file that cannot be read without an option is a `Problem` among others,
    and raises `BadRequest` if it is `alone`.
    """
    if source == "-" or not Path(source).is_dir():
        yield from _read_path(source, source_name(source), options, alone)
        return
    for found in files_in(Path(source), options.exclude):
        try:
            if isinstance(found, Path):
                yield from _read_path(found, printable(str(found)), options, alone=False)
            else:
                yield found
        except NotFound:
            yield Skipped("file that vanished")


def read_all(sources: Sequence[str | Path], options: ReadOptions) -> Iterator[Item]:
    for source in sources:
        yield from read(source, options, alone=len(sources) == 1)


def size_of(sources: Sequence[str | Path], options: ReadOptions) -> int | None:
    """What the `Advance` items of `read_all` add up to. None if there is a pipe among them."""
    total = 0
    for source in sources:
        path = Path(source)
        if source == "-" or not (path.is_dir() or path.is_file()):
            return None
        for file in files_in(path, options.exclude) if path.is_dir() else [path]:
            with suppress(OSError):  # reading it will say what is wrong
                total += file.stat().st_size if isinstance(file, Path) else 0
    return total


def _read_path(path: str | Path, name: str, options: ReadOptions, alone: bool) -> Iterator[Item]:
    with open_file(path) as file:
        size = Path(path).stat().st_size if path != "-" else 0
        done = 0
        latest = None  # of the times that the file is opened, the one that gives the items

        def opener() -> Any:
            nonlocal latest
            latest = file.opener()
            return latest

        watched = replace(file, name=name, opener=opener)
        for number, item in enumerate(read_file(watched, name, options, alone)):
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
