"""Writing: one SQLite transaction, which is the commit, and then the search index."""

import sqlite3
from collections.abc import Collection, Iterator, Sequence
from itertools import islice

from namesakes.records import Entity, Record
from namesakes.store.embedded.database import (
    Database,
    among,
    decode_entity,
    encode,
    encode_record,
)
from namesakes.store.embedded.fulltext import Updater
from namesakes.store.embedded.listings import refile
from namesakes.store.embedded.pending import Pending, stamp_row
from namesakes.store.protocol import Change

_BULK = 100  # records, from which a commit does not wait for the disk
_STAGED_PER_FLUSH = 10_000


class EmbeddedWriter:
    def __init__(self, database: Database, updater: Updater) -> None:
        self._database = database
        self._updater = updater
        self._pending = Pending(database)
        self._pending.forget_lost()
        self._unflushed = 0

    def stage(self, records: Sequence[Record]) -> dict[str, str]:
        with self._database.transaction(durable=False) as db:
            self._pending.add(db, records)
        self._unflushed += len(records)
        if self._unflushed >= _STAGED_PER_FLUSH:
            self._flush()
        return {}

    def pending(self, limit: int) -> Iterator[Record]:
        return islice(self._pending, limit)

    def count_pending(self) -> int:
        return int(self._database.rows("SELECT count(*) FROM pending")[0][0])

    def commit(self, change: Change) -> None:
        durable = len(change.records) < _BULK or bool(change.judgements)
        with self._database.explained():
            self._updater.catch_up()  # only then may `gone` be forgotten
            if change.values and not change.records:  # a setting may say that staging is done
                self._pending.sync()
            with self._database.transaction(durable) as db:
                fresh = _write_records(db, change.records, change.removed)
                _write_entities(db, change.entities, change.dropped)
                db.executemany(
                    "INSERT OR REPLACE INTO judgements VALUES (?, ?)",
                    [(judgement.number, encode(judgement)) for judgement in change.judgements],
                )
                db.executemany(
                    "INSERT OR REPLACE INTO settings VALUES (?, ?)", change.values.items()
                )
            self._pending.tidy()
            self._updater.catch_up(fresh)
        if not durable:
            self._flush()

    def _flush(self) -> None:
        self._unflushed = 0
        self._database.start_flush()

    def close(self) -> None:
        self._database.finish_flush()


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
    (written,) = db.execute("SELECT written FROM state").fetchone()
    db.execute(
        "UPDATE state SET documents = documents + ?, written = written + ?",
        (len(kept) - len(old), len(kept)),
    )
    fresh = list(enumerate(kept.values(), written + 1))
    db.executemany(
        "INSERT INTO records VALUES (?, ?, ?, ?, ?, ?, ?)",
        ((n, *stamp_row(record), encode_record(record)) for n, record in fresh),
    )
    return fresh


def _size(entity: Entity) -> int:
    return 0 if entity.redirect else entity.documents


def _write_entities(
    db: sqlite3.Connection, entities: Sequence[Entity], dropped: Collection[str]
) -> None:
    new = {entity.id: entity for entity in entities}
    found = among(db, "SELECT id, n, body FROM entities WHERE id IN ({})", sorted({*new, *dropped}))
    numbers = {id: n for id, n, _ in found}
    old = {id: decode_entity(body) for id, _, body in found}
    for id in dropped:
        new.pop(id, None)
    last = db.execute("SELECT coalesce(max(n), 0) FROM entities").fetchone()[0]
    among(db, "DELETE FROM entities WHERE id IN ({})", dropped)
    numbers.update((id, n) for n, id in enumerate([id for id in new if id not in old], last + 1))
    db.executemany(
        "UPDATE entities SET documents = ?, body = ? WHERE n = ?",
        ((_size(new[id]), encode(new[id]), numbers[id]) for id in old if id in new),
    )
    db.executemany(
        "INSERT INTO entities VALUES (?, ?, ?, ?)",
        ((numbers[id], id, _size(e), encode(e)) for id, e in new.items() if id not in old),
    )
    refile(db, old, new, numbers)
