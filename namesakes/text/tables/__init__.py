"""Rows from CSV, TSV, spreadsheets, JSON and JSON lines, gzipped or not."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path

from namesakes.records import Problem
from namesakes.text.tables.delimited import read_delimited
from namesakes.text.tables.grid import Row
from namesakes.text.tables.json_rows import read_json
from namesakes.text.tables.streams import File, Unreadable, open_file
from namesakes.text.tables.workbook import read_workbook

__all__ = ["Row", "column_key", "is_json", "read_rows", "rows_of"]

_JSON_START = re.compile(r'\s*(\[\s*)?\{\s*["}]|\s*\[\s*\]\s*$')
_NOT_IN_KEY = re.compile(r"[\W_]+")
JSON_SUFFIXES = {".json", ".jsonl", ".ndjson", ".jl"}


def column_key(name: str) -> str:
    """The form in which headings are compared: "Review Text" is "reviewtext"."""
    return _NOT_IN_KEY.sub("", name.casefold())


def is_json(file: File) -> bool:
    return bool(_JSON_START.match(file.head.decode(file.encoding, "replace")))


def read_rows(
    source: str | Path, is_column: Callable[[str], bool] = lambda _: False
) -> Iterator[Row | Problem]:
    """Stream a file's rows as (position, fields).

    `is_column` says whether a heading is one that the caller knows. That helps to find the
    separator, and the header below any title rows. The cells of a CSV file are strings.
    """
    with open_file(source) as file:
        try:
            yield from rows_of(file.unpacked(), is_column)
        except Unreadable as error:
            yield Problem(file.name, "", str(error))


def rows_of(file: File, is_column: Callable[[str], bool]) -> Iterator[Row | Problem]:
    if file.head.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        return read_workbook(file, is_column)
    if file.suffix in JSON_SUFFIXES or is_json(file):
        return read_json(file)
    return read_delimited(file, is_column)
