"""The SQLite file that is the record: its layout, its connections and its errors."""

import sqlite3
import threading
from collections.abc import Callable, Collection, Iterator
from contextlib import closing, contextmanager, suppress
from itertools import batched
from pathlib import Path
from typing import Any

import msgspec

from namesakes.errors import NamesakesError, NotFound
from namesakes.records import Entity, Record

FILE = "namesakes.sqlite"
FORMAT = 1
POPULAR = 16  # documents; a suggestion never overlooks an entity with this many

_APPLICATION = int.from_bytes(b"NMSK")
_PARAMETERS = 500
_PAGE_BYTES = 4096  # most writes change one row of a page, and write all of it twice
_LOG_PAGES = 1000
_LOG_BYTES = 256 * 2**20
_LISTING = """(key TEXT, tier INTEGER, id TEXT, n INTEGER,
    PRIMARY KEY (key, tier DESC, id)) WITHOUT ROWID"""
_LAYOUT = f"""
-- A replaced record gets a new n, so the search index catches up by adding every n past its last.
CREATE TABLE records (n INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE,
    source TEXT, digest TEXT, captured TEXT, models TEXT, body BLOB);
CREATE INDEX records_by_source ON records (source);
-- Spares reading a whole record for its ID.
CREATE INDEX record_ids ON records (n, id);
CREATE TABLE pending (id TEXT PRIMARY KEY, source TEXT, digest TEXT, captured TEXT, models TEXT,
    start INTEGER, size INTEGER, crc INTEGER) WITHOUT ROWID;
-- Records that the search index may still hold.
CREATE TABLE gone (n INTEGER PRIMARY KEY);
CREATE TABLE entities (n INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE,
    documents INTEGER, body BLOB);
CREATE INDEX redirects ON entities (id) WHERE documents = 0;
CREATE TABLE keys {_LISTING};
CREATE INDEX popular_keys ON keys (key, tier DESC, n) WHERE tier >= {POPULAR};
CREATE TABLE blocks {_LISTING};
CREATE TABLE types {_LISTING};
CREATE TABLE full_keys (key TEXT PRIMARY KEY, entities INTEGER) WITHOUT ROWID;
CREATE INDEX shared_keys ON full_keys (entities DESC, key) WHERE entities > 1;
CREATE TABLE judgements (number INTEGER PRIMARY KEY, body BLOB);
CREATE TABLE settings (id TEXT NOT NULL UNIQUE, body BLOB);
-- written is the last n given out, search names the folder of the search index, and analysis
-- what that was built with.
CREATE TABLE state (documents INTEGER, written INTEGER, search TEXT, analysis TEXT);
INSERT INTO state VALUES (0, 0, '', '');
PRAGMA application_id = {_APPLICATION};
PRAGMA user_version = {FORMAT};
"""

encode = msgspec.msgpack.Encoder().encode
decode_entity = msgspec.msgpack.Decoder(Entity).decode


def encode_record(record: Record) -> bytes:
    try:
        return encode(record)
    except OverflowError:  # `meta` holds an integer past MessagePack's 64 bits
        return msgspec.json.encode(record)


def record_decoder[T](shape: type[T]) -> Callable[[bytes], T]:
    packed, written = msgspec.msgpack.Decoder(shape).decode, msgspec.json.Decoder(shape).decode
    return lambda body: written(body) if body[:1] == b"{" else packed(body)


decode_record = record_decoder(Record)


class Database:
    """Lends each thread a connection of its own."""

    def __init__(self, folder: Path, create: bool) -> None:
        self.folder = folder.absolute()
        self._shown = folder
        self._idle: list[sqlite3.Connection] = []
        self._flushing: threading.Thread | None = None
        with self.explained():
            self._check_folder(create)
        try:
            with self.connection() as db:
                self._check_format(db, create)
        except NamesakesError:
            self.close()
            raise

    def _check_folder(self, create: bool) -> None:
        if (self.folder / FILE).is_file():
            return
        if self.folder.exists() and not self.folder.is_dir():
            raise NamesakesError(f"{self._shown} is a file; an index is a folder")
        # File managers leave hidden files in folders that look empty.
        if self.folder.is_dir() and any(
            not path.name.startswith((".DS_Store", FILE)) for path in self.folder.iterdir()
        ):
            raise NamesakesError(f"{self._shown} holds other files and is not a namesakes index")
        if not create:
            raise self._missing()
        self.folder.mkdir(parents=True, exist_ok=True)

    def _check_format(self, db: sqlite3.Connection, create: bool) -> None:
        if not db.execute("SELECT 1 FROM sqlite_master").fetchone():
            if not create:
                raise self._missing()
            db.execute(f"PRAGMA page_size = {_PAGE_BYTES}")
            db.execute("PRAGMA journal_mode = WAL")
            db.execute("BEGIN IMMEDIATE")
            if not db.execute("SELECT 1 FROM sqlite_master").fetchone():  # we won any race
                for statement in _LAYOUT.split(";"):
                    db.execute(statement)
            db.commit()
        if db.execute("PRAGMA application_id").fetchone()[0] != _APPLICATION:
            raise NamesakesError(f"{self._shown / FILE} is not a namesakes index")
        found = db.execute("PRAGMA user_version").fetchone()[0]
        if found > FORMAT:
            raise NamesakesError(
                f"the index at {self._shown} has format {found}, and this version of namesakes "
                f"reads up to format {FORMAT}: upgrade namesakes"
            )

    def _missing(self) -> NotFound:
        return NotFound(f"no index at {self._shown}: make one with `namesakes index SOURCE`")

    def _connect(self) -> sqlite3.Connection:
        db = sqlite3.connect(
            self.folder / FILE, timeout=30, isolation_level=None, check_same_thread=False
        )
        db.execute("PRAGMA secure_delete = FAST")
        db.execute(f"PRAGMA journal_size_limit = {_LOG_BYTES}")
        return db

    @contextmanager
    def explained(self) -> Iterator[None]:
        """Turn what the disk and the file can do wrong into a message."""
        try:
            yield
        except sqlite3.ProgrammingError, sqlite3.IntegrityError:
            raise
        except (sqlite3.DatabaseError, OSError, msgspec.DecodeError) as error:
            cause = getattr(error, "strerror", None) or str(error)
            if "disk is full" in cause or "No space left" in cause:
                cause = "the disk is full; free some space and run the command again"
            elif isinstance(error, msgspec.DecodeError) or type(error) is sqlite3.DatabaseError:
                cause = f"{FILE} is damaged ({cause}); restore a copy, or index into a new folder"
            raise NamesakesError(f"cannot use the index at {self._shown}: {cause}") from error

    @contextmanager
    def connection(self) -> Iterator[sqlite3.Connection]:
        with self.explained():
            try:
                db = self._idle.pop()
            except IndexError:
                db = self._connect()
            try:
                yield db
            finally:
                db.rollback()
                self._idle.append(db)

    @contextmanager
    def snapshot(self) -> Iterator[sqlite3.Connection]:
        """A connection whose reads all see the same commit."""
        with self.connection() as db:
            db.execute("BEGIN")
            yield db

    @contextmanager
    def transaction(self, durable: bool = True) -> Iterator[sqlite3.Connection]:
        """Unless it is durable, a power cut before the next flush undoes it, as a whole."""
        self.finish_flush()  # or the log could never start again from its beginning
        with self.connection() as db:
            db.execute("PRAGMA cache_size = -98304")
            db.execute(f"PRAGMA synchronous = {'FULL' if durable else 'NORMAL'}")
            db.execute(f"PRAGMA wal_autocheckpoint = {_LOG_PAGES if durable else 0}")
            db.execute("BEGIN IMMEDIATE")
            yield db
            db.commit()

    def start_flush(self) -> None:
        """Move the log to the disk and into the file, while the caller prepares its next write."""

        def flush() -> None:
            # What cannot be moved stays in the log, and the next write names the cause.
            with suppress(NamesakesError), self.explained(), closing(self._connect()) as db:
                db.execute("PRAGMA wal_checkpoint(PASSIVE)")

        flushing = threading.Thread(target=flush)
        flushing.start()
        self._flushing = flushing

    def finish_flush(self) -> None:
        if self._flushing:
            self._flushing.join()

    def rows(self, sql: str, *parameters: object) -> list[Any]:
        with self.connection() as db:
            return db.execute(sql, parameters).fetchall()

    def walk(
        self, table: str, columns: str = "body", by: str = "id", first: object = ""
    ) -> Iterator[Any]:
        """(by, *columns) in order, a page at a time: no transaction stays open in between."""
        page = f"SELECT {by}, {columns} FROM {table} WHERE {by} {{}} ? ORDER BY 1 LIMIT 200"
        rows = self.rows(page.format(">="), first)
        while rows:
            yield from rows
            rows = self.rows(page.format(">"), rows[-1][0])

    def close(self) -> None:
        while self._idle:
            self._idle.pop().close()


def among(db: sqlite3.Connection, sql: str, values: Collection[object]) -> list[Any]:
    """Run `sql`, whose `{}` stands for a list, over any number of values."""
    rows = []
    for some in batched(values, _PARAMETERS, strict=False):
        rows += db.execute(sql.format(",".join("?" * len(some))), some).fetchall()
    return rows
