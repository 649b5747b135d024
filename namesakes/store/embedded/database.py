"""The SQLite file that is the record: its layout, its connections and its errors."""

import sqlite3
from collections.abc import Collection, Iterator
from contextlib import contextmanager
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
_PAGE_BYTES = 8192
_LOG_BYTES = 256 * 2**20
_LAYOUT = f"""
-- A replaced record gets a new n, so the search index catches up by adding every n past its last.
CREATE TABLE records (n INTEGER PRIMARY KEY AUTOINCREMENT, id TEXT NOT NULL UNIQUE,
    source TEXT, digest TEXT, captured TEXT, models TEXT, body BLOB);
CREATE INDEX records_by_source ON records (source);
CREATE TABLE pending (id TEXT NOT NULL UNIQUE,
    source TEXT, digest TEXT, captured TEXT, models TEXT, body BLOB);
-- Records that the search index may still hold.
CREATE TABLE gone (n INTEGER PRIMARY KEY);
-- documents is NULL for a redirect.
CREATE TABLE entities (n INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE,
    type TEXT, documents INTEGER, body BLOB);
CREATE INDEX entities_by_size ON entities (type, documents DESC, id) WHERE documents IS NOT NULL;
CREATE TABLE keys (key TEXT, documents INTEGER, id TEXT, n INTEGER,
    PRIMARY KEY (key, documents DESC, id)) WITHOUT ROWID;
CREATE INDEX popular_keys ON keys (key, documents DESC, n) WHERE documents >= {POPULAR};
CREATE TABLE blocks (key TEXT, documents INTEGER, id TEXT, n INTEGER,
    PRIMARY KEY (key, documents DESC, id)) WITHOUT ROWID;
CREATE TABLE full_keys (key TEXT PRIMARY KEY, entities INTEGER) WITHOUT ROWID;
CREATE INDEX shared_keys ON full_keys (entities DESC, key) WHERE entities > 1;
CREATE TABLE judgements (number INTEGER PRIMARY KEY, body BLOB);
CREATE TABLE settings (id TEXT NOT NULL UNIQUE, body BLOB);
-- search names the folder of the search index, and analysis what it was built with.
CREATE TABLE state (documents INTEGER, search TEXT, analysis TEXT);
INSERT INTO state VALUES (0, '', '');
PRAGMA application_id = {_APPLICATION};
PRAGMA user_version = {FORMAT};
"""

encode = msgspec.msgpack.Encoder().encode
decode_entity = msgspec.msgpack.Decoder(Entity).decode
_decode_record = msgspec.msgpack.Decoder(Record).decode


def encode_record(record: Record) -> bytes:
    try:
        return encode(record)
    except OverflowError:  # `meta` holds an integer past MessagePack's 64 bits
        return msgspec.json.encode(record)


def decode_record(body: bytes) -> Record:
    return msgspec.json.decode(body, type=Record) if body[:1] == b"{" else _decode_record(body)


class Database:
    """Lends each thread a connection of its own."""

    def __init__(self, folder: Path, create: bool) -> None:
        self.folder = folder.absolute()
        self._shown = folder
        self._idle: list[sqlite3.Connection] = []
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
        db = sqlite3.connect(self.folder / FILE, 30, isolation_level=None, check_same_thread=False)
        db.execute("PRAGMA synchronous = FULL")
        db.execute("PRAGMA secure_delete = FAST")
        # Wave after wave changes the same pages, so a longer log means far fewer writes.
        db.execute(f"PRAGMA wal_autocheckpoint = {_LOG_BYTES // _PAGE_BYTES}")
        db.execute(f"PRAGMA journal_size_limit = {_LOG_BYTES}")
        return db

    @contextmanager
    def explained(self) -> Iterator[None]:
        """Turn what the disk and the file can do wrong into a message."""
        try:
            yield
        except (sqlite3.ProgrammingError, sqlite3.IntegrityError):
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
    def transaction(self) -> Iterator[sqlite3.Connection]:
        with self.connection() as db:
            db.execute("PRAGMA cache_size = -131072")
            db.execute("BEGIN IMMEDIATE")
            yield db
            db.commit()

    def rows(self, sql: str, *parameters: object) -> list[Any]:
        with self.connection() as db:
            return db.execute(sql, parameters).fetchall()

    def walk(self, table: str, column: str = "id", first: object = "") -> Iterator[Any]:
        """(column, body) in order, a page at a time: no transaction stays open in between."""
        page = f"SELECT {column}, body FROM {table} WHERE {column} {{}} ? ORDER BY 1 LIMIT 200"
        rows = self.rows(page.format(">="), first)
        while rows:
            yield from rows
            rows = self.rows(page.format(">"), rows[-1][0])

    def close(self) -> None:
        while self._idle:
            self._idle.pop().close()


def among(db: sqlite3.Connection, sql: str, values: Collection[object]) -> list[Any]:
    """Run `sql`, whose `{}` stands for a list, over any number of values."""
    listed = list(values)
    rows = []
    for start in range(0, len(listed), _PARAMETERS):
        some = listed[start : start + _PARAMETERS]
        rows += db.execute(sql.format(",".join("?" * len(some))), some).fetchall()
    return rows
