"""The store protocol on a folder."""

from collections.abc import Collection, Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

import msgspec

from namesakes.errors import Busy
from namesakes.records import Entity, EntityType, Judgement, Record
from namesakes.store.embedded import listings
from namesakes.store.embedded.database import (
    Database,
    among,
    decode_entity,
    decode_record,
    record_decoder,
)
from namesakes.store.embedded.fulltext import updating
from namesakes.store.embedded.lock import locked
from namesakes.store.embedded.matching import Matcher
from namesakes.store.embedded.recall import Recall
from namesakes.store.embedded.writer import EmbeddedWriter
from namesakes.store.protocol import Counts, Stamp, Writer

_REDIRECTS = "SELECT body FROM entities INDEXED BY redirects WHERE id IN ({}) AND documents = 0"
_NEWEST = """(SELECT id, source FROM pending UNION ALL
    SELECT id, source FROM records WHERE id NOT IN (SELECT id FROM pending))"""


class EmbeddedStore(Matcher):
    def __init__(self, folder: Path, create: bool = False) -> None:
        super().__init__(Database(folder.expanduser(), create))
        self.location = str(folder)
        self._recall = Recall(self._database)

    @contextmanager
    def writer(self) -> Iterator[Writer]:
        folder = self._database.folder
        with ExitStack() as held:
            with self._database.explained():
                if not held.enter_context(locked(folder / "write.lock")):
                    raise Busy(f"another process is writing to the index at {self.location}")
                updater = held.enter_context(updating(self._database))
                writer = held.enter_context(closing(EmbeddedWriter(self._database, updater)))
            yield writer

    def _bodies(self, table: str, ids: Collection[str]) -> list[tuple[str, bytes]]:
        with self._database.snapshot() as db:
            return among(db, f"SELECT id, body FROM {table} WHERE id IN ({{}})", ids)

    def records(self, ids: Collection[str]) -> dict[str, Record]:
        return self.records_as(ids, Record)

    def records_as[T](self, ids: Collection[str], shape: type[T]) -> dict[str, T]:
        if issubclass(shape, msgspec.Struct) and shape.__struct_config__.frozen:
            return self._recall.records_as(ids, shape)
        decode = record_decoder(shape)
        with self._database.explained():
            return {id: decode(body) for id, body in self._bodies("records", ids)}

    def scan(self) -> Iterator[Record]:
        with self._database.explained():
            yield from (decode_record(body) for _, body in self._database.walk("records"))

    def stamps(self, ids: Collection[str]) -> dict[str, Stamp]:
        sql = "SELECT id, source, digest, captured, models FROM {} WHERE id IN ({{}})"
        with self._database.snapshot() as db:
            return {
                id: Stamp(*stamp)
                for table in ("records", "pending")
                for id, *stamp in among(db, sql.format(table), ids)
            }

    def sources(self) -> dict[str, int]:
        sql = """SELECT source, sum(documents) FROM (
            SELECT source, count(*) AS documents FROM records GROUP BY source
            UNION ALL SELECT source, count(*) FROM pending GROUP BY source
            UNION ALL SELECT records.source, -1 FROM pending CROSS JOIN records USING (id)
        ) GROUP BY source HAVING sum(documents) > 0"""
        return dict(self._database.rows(sql))

    def ids_from(self, source: str) -> Iterator[str]:
        rows = self._database.rows(f"SELECT id FROM {_NEWEST} WHERE source = ? ORDER BY id", source)
        return (id for (id,) in rows)

    def entities(self, ids: Collection[str]) -> dict[str, Entity]:
        with self._database.explained():
            return {id: decode_entity(body) for id, body in self._bodies("entities", ids)}

    def redirects(self, ids: Collection[str]) -> dict[str, str]:
        with self._database.connection() as db:
            rows = among(db, _REDIRECTS, ids)
            return {e.id: e.redirect for (body,) in rows if (e := decode_entity(body)).redirect}

    def scan_entities(self) -> Iterator[Entity]:
        with self._database.explained():
            yield from (decode_entity(body) for _, body in self._database.walk("entities"))

    def named(self, keys: Collection[str], limit: int) -> dict[str, list[Entity]]:
        return self._listed("keys", keys, limit)

    def in_blocks(self, blocks: Collection[str], limit: int) -> dict[str, list[Entity]]:
        return self._listed("blocks", blocks, limit)

    def _listed(self, table: str, keys: Collection[str], limit: int) -> dict[str, list[Entity]]:
        with self._database.snapshot() as db:
            return listings.listed(db, table, keys, limit)

    def count_named(self, keys: Collection[str]) -> dict[str, int]:
        with self._database.snapshot() as db:
            sql = "SELECT key, count(*) FROM keys WHERE key IN ({}) GROUP BY key"
            return dict(among(db, sql, keys))

    def starting(self, prefix: str, limit: int) -> list[Entity]:
        with self._database.snapshot() as db:
            return listings.starting(db, prefix, limit)

    def most_mentioned(self, type: EntityType, limit: int) -> list[Entity]:
        return self._listed("types", [type], limit).get(type, [])

    def most_shared(self, limit: int) -> dict[str, int]:
        sql = "SELECT * FROM full_keys WHERE entities > 1 ORDER BY entities DESC, key LIMIT ?"
        return dict(self._database.rows(sql, limit))

    def counts(self) -> Counts:
        totals = "SELECT documents, (SELECT count(*) FROM pending) FROM state"
        by_type = "SELECT key, count(*) FROM types GROUP BY key"
        with self._database.snapshot() as db:
            documents, pending = db.execute(totals).fetchone()
            return Counts(documents, pending, dict(db.execute(by_type).fetchall()))

    def judgements(self) -> list[Judgement]:
        with self._database.connection() as db:
            rows = db.execute("SELECT body FROM judgements ORDER BY number")
            return [msgspec.msgpack.decode(body, type=Judgement) for (body,) in rows]

    def values(self, keys: Collection[str]) -> dict[str, bytes]:
        return dict(self._bodies("settings", keys))

    def scan_values(self) -> Iterator[tuple[str, bytes]]:
        return self._database.walk("settings")

    def close(self) -> None:
        super().close()
        self._database.close()
