"""CSV, TSV and their like."""

import csv
import io
import re
from collections import deque
from collections.abc import Callable, Iterator
from itertools import islice

from namesakes.records import Problem
from namesakes.text.tables.grid import HEADER_WITHIN, Cells, Row, find_header, name_cells
from namesakes.text.tables.streams import (
    MAX_RECORD,
    TOO_MANY_VALUES,
    File,
    Unreadable,
    has_too_many_values,
    lines,
    too_large,
)

_SEPARATORS = ",\t;|"
_MOST_READINGS = 20  # of each line, on average
_EXCEL_HINT = re.compile(r'"?sep=(.)"?[\r\n]', re.IGNORECASE)


def read_delimited(file: File, is_column: Callable[[str], bool]) -> Iterator[Row | Problem]:
    separator, rows = find_separator(file, is_column)
    spaced = bool(rows and rows[0][1:]) and all(cell.startswith(" ") for cell in rows[0][1:])
    return name_cells(file.name, _cells(file, separator, spaced), is_column)


def find_separator(file: File, is_column: Callable[[str], bool]) -> tuple[str, list[list[str]]]:
    """The separator that gives the best header, and the first rows from that header on."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_RECORD))
    sample = file.head.decode(file.encoding, "replace")
    hint = _EXCEL_HINT.match(sample)
    options = []
    for separator in hint[1] if hint else ("\t" if file.suffix == ".tsv" else "") + _SEPARATORS:
        reader = csv.reader(io.StringIO(sample, newline=""), delimiter=separator)
        rows = list(islice(filter(any, reader), HEADER_WITHIN))
        start, (known, width) = find_header(rows, is_column)
        rows = rows[start:]
        even = sum(len(row) == len(rows[0]) for row in rows) / max(len(rows), 1)
        options.append(((known, width > 1, even, width), separator, rows))
    _, separator, rows = max(options, key=lambda option: option[0])
    return separator, rows


def _cells(file: File, separator: str, spaced: bool) -> Iterator[Cells | Problem]:
    """A bad quote costs its own line only: the lines that it swallowed are read again."""
    number, reread = 1, 0
    held: list[str] = []  # the lines of the row being read
    again: deque[str] = deque()

    def feed(source: Iterator[str | None]) -> Iterator[str]:
        while (line := again.popleft() if again else next(source, "")) != "":
            if line is None:
                raise OverflowError(too_large(MAX_RECORD))
            if has_too_many_values(line, separator):
                raise OverflowError(TOO_MANY_VALUES)
            held.append(line)
            yield line

    with file.open_text() as stream:
        source = lines(stream)
        while True:
            try:
                for cells in csv.reader(
                    feed(source), delimiter=separator, skipinitialspace=spaced, strict=True
                ):
                    if number > 1 or not _EXCEL_HINT.match(held[0]):
                        yield f"line {number}", cells
                    number += len(held)
                    held.clear()
                return
            except csv.Error:
                if (reread := reread + len(held)) > _MOST_READINGS * (number + len(held)):
                    cause = "too many quotation marks are never closed; nothing after it was read"
                    yield Problem(file.name, f"line {number}", cause)
                    return
                line = held[0].rstrip("\r\n")
                if line.count('"') % 2 and separator != "\t":
                    yield Problem(file.name, f"line {number}", "a quotation mark is never closed")
                else:
                    yield f"line {number}", _split_loosely(line, separator)
                again.extendleft(reversed(held[1:]))
                number += 1
            except OverflowError as error:
                yield Problem(file.name, f"line {number}", str(error))
                number += len(held) + 1
            except Unreadable as error:
                yield Problem(file.name, f"line {number}", str(error))
                return
            held.clear()


def _split_loosely(line: str, separator: str) -> list[str]:
    """For quotation marks that belong to the text, but were not doubled."""
    if separator == "\t":
        return line.split(separator)
    mark = re.escape(separator)
    cell = re.compile(rf'(?:^|{mark})(?:"((?:[^"]|"(?!{mark}|$)){{0,9999}}+)"|([^{mark}]*))')
    return [quoted.replace('""', '"') or plain for quoted, plain in cell.findall(line)]
