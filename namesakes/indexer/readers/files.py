"""One file, of whatever kind, to its items."""

import io
import re
import zipfile
from collections.abc import Iterator
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Any

from namesakes.errors import BadRequest
from namesakes.indexer.readers import kinds
from namesakes.indexer.readers.columns import NoTextColumn, is_heading
from namesakes.indexer.readers.crawl import read_crawl
from namesakes.indexer.readers.folders import is_hidden
from namesakes.indexer.readers.ids import digest
from namesakes.indexer.readers.items import Item, Raw, ReadOptions, Skipped
from namesakes.indexer.readers.rows import Rows, read_table
from namesakes.records import Problem
from namesakes.text.tables import column_key, rows_of
from namesakes.text.tables.streams import (
    MAX_FILE,
    MAX_RECORD,
    File,
    UnpacksTooFar,
    Unreadable,
    suffix_of,
)
from namesakes.text.tables.workbook import read_sheets
lazy from namesakes.indexer.readers.mail import split_mailbox

MAX_ARCHIVE_DEPTH = 3
TOO_DEEP = f"archives or attachments are nested deeper than the limit of {MAX_ARCHIVE_DEPTH}"
_HOST = re.compile(r"/(www\.[\w.-]+|[\w.-]+\.(?:com|org|net|edu|gov|info|io|nl|be|de|fr|uk))/")


def read_file(
    file: File, source: str, options: ReadOptions, alone: bool = False, depth: int = 0
) -> Iterator[Item]:
    """Only a file that is named `alone` raises `BadRequest` for want of an option."""
    try:
        yield from _read(file.unpacked(), source, options, depth)
    except BadRequest as error:
        if alone and not isinstance(error, Unreadable):
            raise BadRequest(f"{file.name}: {error}") from None
        yield Problem(file.name, "", str(error))


def _read(file: File, source: str, options: ReadOptions, depth: int) -> Iterator[Item]:
    named = {column_key(name) for name in options.fields.values() if name}

    def is_column(heading: str) -> bool:
        return is_heading(heading) or column_key(heading) in named

    kind = kinds.kind_of(file, is_column)
    with ExitStack() as stack:
        if kind == "zip":
            archive = stack.enter_context(_open_archive(file, stack))
            kind = _kind_of_archive(archive)
        if kind in kinds.NO_DOCUMENT:
            yield Skipped(kind)
        elif kind == "rows":
            yield from read_table(partial(rows_of, file, is_column), file.name, source, options)
        elif kind == "workbook":
            yield from _read_sheets(file, source, options, read_sheets(file, is_column))
        elif kind == "warc":
            yield from read_crawl(file, source)
        elif kind == "zip":
            yield from _read_archive(archive, file, source, options, depth)
        elif kind == "mbox":
            yield from split_mailbox(file, source, depth)
        elif kind in ("binary", "unsupported"):
            what = "a binary file" if kind == "binary" else "a file"
            raise Unreadable(f"{what} of an unsupported kind")
        else:
            data = file.read(MAX_FILE if kind in ("pdf", "word") else MAX_RECORD)
            name = digest(data) if source == "stdin" else file.name
            yield Raw(
                kind, data, name, source, file.name, url=_mirrored_url(file, kind), depth=depth
            )


def _mirrored_url(file: File, kind: str) -> str | None:
    """wget saves a site in a folder named after its host."""
    path = file.name.replace("\\", "/")
    hosts = list(_HOST.finditer(path)) if kind == "html" else []
    return f"http:/{path[hosts[-1].start() :]}" if hosts else None


def _read_sheets(
    file: File, source: str, options: ReadOptions, sheets: dict[str, Rows]
) -> Iterator[Item]:
    """Sheets of notes or totals are passed over, if another has documents."""
    unclear = []
    for name, rows in sheets.items():
        try:
            part = f" (sheet {name})" if len(sheets) > 1 else ""
            yield from read_table(rows, file.name, source, options, part)
        except NoTextColumn as error:
            unclear.append(error)
    if unclear and len(unclear) == len(sheets):
        raise unclear[0]
    yield from (Skipped("sheet without a text column") for _ in unclear)


def _open_archive(file: File, stack: ExitStack) -> zipfile.ZipFile:
    try:
        packed: Any = file.opener() if file.on_disk else io.BytesIO(file.read(MAX_FILE))
        return zipfile.ZipFile(stack.enter_context(packed))
    except zipfile.BadZipFile, NotImplementedError, UnicodeError, OSError:
        raise Unreadable("the ZIP container is damaged or cut short") from None


def _kind_of_archive(archive: zipfile.ZipFile) -> str:
    names = set(archive.namelist())
    if "word/document.xml" in names:
        return "word"
    if "xl/workbook.xml" in names:
        return "workbook"
    return "unsupported" if names & {"[Content_Types].xml", "META-INF/manifest.xml"} else "zip"


def _read_archive(
    archive: zipfile.ZipFile, file: File, source: str, options: ReadOptions, depth: int
) -> Iterator[Item]:
    if depth >= MAX_ARCHIVE_DEPTH:
        raise Unreadable(TOO_DEEP)
    total = sum(member.file_size for member in archive.infolist())
    if total > file.limit:
        raise UnpacksTooFar(file.limit)
    for member in sorted(archive.infolist(), key=lambda member: member.filename):
        parts = [part for part in Path(member.filename).parts if part != ".."]
        if member.filename.endswith("/") or any(map(is_hidden, parts)):
            continue
        name = f"{file.name}/{member.filename}"
        if member.flag_bits & 1:
            yield Problem(name, "", "protected by a password")
            continue
        # Members share the allowance, so that archives within archives cannot multiply it.
        limit = file.limit * member.file_size // max(total, 1)
        inner = File(name, partial(archive.open, member), limit, suffix_of(name))
        yield from read_file(inner, source, options, depth=depth + 1)
