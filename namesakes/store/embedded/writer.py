"""Writing: one SQLite transaction, which is the commit, and then the search index."""

import sqlite3
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from itertools import islice

from namesakes.records import Entity, Record
from namesakes.store.derived import full_keys
from namesakes.store.embedded.database import (
    Database,
    among,
    decode_entity,
    decode_record,
    encode,
    encode_record,
)
from namesakes.store.embedded.fulltext import Updater
from namesakes.store.protocol import Change

_COLUMNS = "(id, source, digest, captured, models, body) VALUES (?, ?, ?, ?, ?, ?)"


class EmbeddedWriter:
    def __init__(self, database: Database, updater: Updater) -> None:
        self._database = database
        self._updater = updater

    def stage(self, records: Sequence[Record]) -> None:
        with self._database.transaction() as db:
            db.executemany(f"INSERT OR REPLACE INTO pending {_COLUMNS}", map(_row, records))

    def pending(self, limit: int) -> Iterator[Record]:
        return (decode_record(body) for _, body in islice(self._database.walk("pending"), limit))

    def count_pending(self) -> int:
        return int(self._database.rows("SELECT count(*) FROM pending")[0][0])

    def commit(self, change: Change) -> None:
        with self._database.explained():
            self._updater.catch_up()  # only then may `gone` be forgotten
            with self._database.transaction() as db:
                fresh = _write_records(db, change.records, change.removed)
                _write_entities(db, change.entities, change.dropped)
                db.executemany(
                    "INSERT OR REPLACE INTO judgements VALUES (?, ?)",
                    [(judgement.number, encode(judgement)) for judgement in change.judgements],
                )
                db.executemany(
                    "INSERT OR REPLACE INTO settings VALUES (?, ?)", change.values.items()
                )
            self._updater.catch_up(fresh)


def _row(record: Record) -> tuple[object, ...]:
    document = record.document
    stamp = document.source, record.digest, document.captured, record.models
    return document.id, *stamp, encode_record(record)


def _write_records(
    db: sqlite3.Connection, records: Sequence[Record], removed: Collection[str]
) -> list[tuple[int, Record]]:
    kept = {record.id: record for record in records}
    ids = [*kept, *(id for id in dict.fromkeys(removed) if id not in kept)]
    for id in removed:
        kept.pop(id, None)
    old = among(db, "SELECT n FROM records WHERE id IN ({})", ids)
    db.execute("DELETE FROM gone")
    db.executemany("INSERT INTO gone VALUES (?)", old)
    db.executemany("DELETE FROM records WHERE n = ?", old)
    among(db, "DELETE FROM pending WHERE id IN ({})", ids)
    db.execute("UPDATE state SET documents = documents + ?", (len(kept) - len(old),))
    return [
        (db.execute(f"INSERT INTO records {_COLUMNS}", _row(record)).lastrowid or 0, record)
        for record in kept.values()
    ]


def _write_entities(
    db: sqlite3.Connection, entities: Sequence[Entity], dropped: Collection[str]
) -> None:
    new = {entity.id: entity for entity in entities}
    found = among(db, "SELECT id, n, body FROM entities WHERE id IN ({})", {*new, *dropped})
    numbers = {id: n for id, n, _ in found}
    old = [decode_entity(body) for _, _, body in found]
    for id in dropped:
        new.pop(id, None)
    among(db, "DELETE FROM entities WHERE id IN ({})", dropped)
    last = db.execute("SELECT coalesce(max(n), 0) FROM entities").fetchone()[0]
    last = max([last, *numbers.values()])
    numbers.update((id, n) for n, id in enumerate([i for i in new if i not in numbers], last + 1))
    db.executemany(
        "INSERT INTO entities VALUES (?, ?, ?, ?, ?) ON CONFLICT (n) DO UPDATE"
        " SET type = excluded.type, documents = excluded.documents, body = excluded.body",
        [
            (numbers[e.id], e.id, e.type, None if e.redirect else e.documents, encode(e))
            for e in new.values()
        ],
    )
    for table in ("keys", "blocks"):
        before, after = (
            {(key, e.documents, e.id, numbers[e.id]) for e in some for key in getattr(e, table)}
            for some in (old, new.values())
        )
        db.executemany(
            f"DELETE FROM {table} WHERE key = ? AND documents = ? AND id = ?",
            sorted([row[:3] for row in before - after]),
        )
        db.executemany(f"INSERT INTO {table} VALUES (?, ?, ?, ?)", sorted(after - before))
    _count_full_keys(db, old, new.values())


def _count_full_keys(db: sqlite3.Connection, old: list[Entity], new: Collection[Entity]) -> None:
    """Adding up is safe here, as it shares a transaction with what it counts."""
    growth = Counter(key for entity in new for key in full_keys(entity))
    growth.subtract(key for entity in old for key in full_keys(entity))
    db.executemany(
        "INSERT INTO full_keys VALUES (?, ?) ON CONFLICT (key) DO UPDATE"
        " SET entities = entities + excluded.entities",
        sorted([item for item in growth.items() if item[1]]),
    )
    shrunk = [key for key, change in growth.items() if change < 0]
    among(db, "DELETE FROM full_keys WHERE key IN ({}) AND entities = 0", shrunk)
