"""JSON lines, and JSON arrays and objects however they are laid out."""

import json
import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

import msgspec

from namesakes.records import Problem
from namesakes.text.tables.encoding import decode
from namesakes.text.tables.grid import Row
from namesakes.text.tables.streams import (
    MAX_RECORD,
    MB,
    TOO_MANY_VALUES,
    File,
    Unreadable,
    has_too_many_values,
    lines,
    too_large,
)

MAX_DEPTH = 100
_TOO_DEEP = f"nested deeper than the limit of {MAX_DEPTH} levels"
_SURROGATE = re.compile("[\ud800-\udfff]")
_REMARK = r"(?:#|//|```).*"  # comments, and the fence around pasted JSON
_BETWEEN = re.compile(rf"(?:[\s,\[\]\ufeff]+|{_REMARK}\n|```$)*+")
_REMARKS = re.compile(rf"(?:\s+|{_REMARK})*+")
_MARKS = ",[{"
_TOLERANT = json.JSONDecoder(strict=False)


def read_json(file: File) -> Iterator[Row | Problem]:
    return _by_line(file) if _has_lines(file) else _by_value(file)


def storable(value: Any, depth: int = 0) -> Any:
    """Plain JSON data. A lone surrogate becomes U+FFFD, so offsets into its string hold."""
    if isinstance(value, str):
        return _SURROGATE.sub("\ufffd", value) if not value.isascii() else str(value)
    if isinstance(value, float):
        return float(value) if value - value == 0 else None  # NaN marks an empty cell
    if isinstance(value, bytes):
        return decode(value)
    if value is None or isinstance(value, bool):
        return value
    if isinstance(value, int):
        return int(value)
    if depth >= MAX_DEPTH:
        raise ValueError(_TOO_DEEP)
    if hasattr(value, "items"):
        return {storable(str(key)): storable(item, depth + 1) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [storable(item, depth + 1) for item in value]
    if hasattr(value, "tolist"):
        return storable(value.tolist(), depth + 1)
    return storable(msgspec.to_builtins(value, enc_hook=str), depth + 1)


def _has_lines(file: File) -> bool:
    """Whether it holds an object a line, so that a broken one costs that line alone."""
    text = _REMARKS.sub("", file.head.decode(file.encoding, "replace"), count=1)
    top = list(islice(filter(str.strip, re.split("[\r\n]", text)), 20))
    if re.match(r'\[\s*\{|\{\s*[\r\n]\s*"', text):
        return False
    if len(top) < 2 and len(file.head) > 60_000:
        return not text.startswith("[")
    return sum(line.lstrip().startswith("{") for line in top) * 2 >= len(top) or (
        file.suffix != ".json"
    )


def _by_line(file: File) -> Iterator[Row | Problem]:
    number = 0
    with file.open_text() as stream:
        try:
            for number, line in enumerate(lines(stream), 1):
                position = f"line {number}"
                if line is None:
                    yield Problem(file.name, position, too_large(MAX_RECORD))
                elif has_too_many_values(line, _MARKS):
                    yield Problem(file.name, position, TOO_MANY_VALUES)
                elif line[0] == "{" or not _REMARKS.fullmatch(line):
                    yield _parse_line(file.name, position, line)
        except Unreadable as error:
            yield Problem(file.name, f"line {number + 1}", str(error))


def _parse_line(file: str, position: str, line: str) -> Row | Problem:
    try:
        value = msgspec.json.decode(line)
        clean = line.count("{") + line.count("[") < MAX_DEPTH
    except msgspec.DecodeError, RecursionError:
        try:  # NaN, lone surrogates and control characters, which only this parser takes
            value, clean = _TOLERANT.decode(line.strip().strip("\ufeff,")), False
        except (ValueError, RecursionError) as error:
            return Problem(file, position, _cause(error))
    return (position, value) if clean and type(value) is dict else _checked(file, position, value)


def _by_value(file: File) -> Iterator[Row | Problem]:
    """The members of a top-level array, or values that follow one another."""
    buffer, at, number, line, depth = "", 0, 1, 1, 0
    with file.open_text() as stream:
        while True:
            gap = _BETWEEN.match(buffer, at)
            assert gap
            depth += gap[0].count("[") - gap[0].count("]")
            at = gap.end()
            try:
                if depth > MAX_DEPTH:
                    raise RecursionError
                try:
                    value, at = _TOLERANT.raw_decode(buffer, at)
                except json.JSONDecodeError as error:
                    line += buffer.count("\n", 0, at)
                    buffer, wrong_at, at = buffer[at:], error.pos - at, 0
                    unfinished = error.msg.startswith("Unterminated") or wrong_at > len(buffer) - 12
                    if unfinished and len(buffer) >= MAX_RECORD:
                        raise Unreadable(too_large(MAX_RECORD)) from None
                    if unfinished and (more := _read_more(stream, len(buffer))):
                        buffer += more
                        if has_too_many_values(buffer, _MARKS):
                            raise Unreadable(TOO_MANY_VALUES) from None
                        continue
                    if not buffer and depth <= 0:
                        return
                    line += buffer.count("\n", 0, wrong_at)
                    cause = "the file is cut short" if unfinished else _cause(error)
                    raise Unreadable(f"{cause} at line {line}") from None
            except (ValueError, RecursionError) as error:
                cause = f"{_cause(error)}; nothing after it was read"
                yield Problem(file.name, f"record {number}", cause)
                return
            yield _checked(file.name, f"record {number}", value)
            number += 1


def _read_more(stream: Any, held: int) -> str:
    """Doubles a large buffer, so that a long record is not parsed over and over."""
    return str(stream.read(min(held, MAX_RECORD - held) if held > MB // 64 else MB // 64))


def _checked(file: str, position: str, value: Any) -> Row | Problem:
    if not isinstance(value, dict):
        return Problem(file, position, "not a JSON object")
    try:
        return position, storable(value)
    except ValueError as error:
        return Problem(file, position, str(error))


def _cause(error: BaseException) -> str:
    if isinstance(error, json.JSONDecodeError):
        return f"not valid JSON ({error.msg.removesuffix(' at').removesuffix(' starting').lower()})"
    return _TOO_DEEP if isinstance(error, RecursionError) else str(error)
