"""Annotated records that wait to be resolved.

Their bodies go to the end of a plain file, which is deleted when none waits. In the database each
would be written four times, and leave a hole that later records fill only in part.
"""

import os
import sqlite3
import zlib
from collections.abc import Iterator, Sequence
from contextlib import ExitStack

from namesakes.records import Record
from namesakes.store.embedded.database import Database, decode_record, encode_record

FILE = "pending.bin"


def stamp_row(record: Record) -> tuple[str | None, ...]:
    document = record.document
    return document.id, document.source, record.digest, document.captured, record.models


class Pending:
    """Its user holds the write lock."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._path = database.folder / FILE

    def add(self, db: sqlite3.Connection, records: Sequence[Record]) -> None:
        bodies = list(map(encode_record, records))
        rows = []
        with self._path.open("ab") as file:
            start = file.tell()
            for record, body in zip(records, bodies, strict=True):
                rows.append((*stamp_row(record), start, len(body), zlib.crc32(body)))
                start += len(body)
            file.write(b"".join(bodies))
        db.executemany("INSERT OR REPLACE INTO pending VALUES (?, ?, ?, ?, ?, ?, ?, ?)", rows)

    def __iter__(self) -> Iterator[Record]:
        with self._database.explained():
            for id, body in self._bodies():
                if body is None:
                    raise OSError(f"{FILE} has lost the document {id!r}; run the command again")
                yield decode_record(body)

    def _bodies(self) -> Iterator[tuple[str, bytes | None]]:
        with ExitStack() as held:
            file = held.enter_context(self._path.open("rb", 0)) if self._path.exists() else None
            for id, start, size, checksum in self._database.walk("pending", "start, size, crc"):
                body = b""
                if file:
                    file.seek(start)
                    body = file.read(size)
                yield id, body if body and zlib.crc32(body) == checksum else None

    def forget_lost(self) -> None:
        """After a power cut some may not have reached the disk. Forgotten, they are read again."""
        if lost := [(id,) for id, body in self._bodies() if body is None]:
            with self._database.transaction() as db:
                db.executemany("DELETE FROM pending WHERE id = ?", lost)

    def sync(self) -> None:
        if self._path.exists():
            with self._path.open("ab") as file:
                os.fsync(file.fileno())

    def tidy(self) -> None:
        if not self._database.rows("SELECT 1 FROM pending LIMIT 1"):
            self._path.unlink(missing_ok=True)
