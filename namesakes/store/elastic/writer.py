"""Writing: note the intent, apply idempotent upserts, clear the intent.

Each write carries a version drawn from the lease, so one that arrives late undoes no later one.
"""

import time
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import batched, islice
from typing import NamedTuple

from namesakes.records import Record
from namesakes.store.elastic import intent, layout
from namesakes.store.elastic.bulk import Bulk, Failure, Write, refusal
from namesakes.store.elastic.client import Json
from namesakes.store.elastic.items import Items, every
from namesakes.store.elastic.layout import Kind
from namesakes.store.elastic.lease import Lease
from namesakes.store.embedded.database import decode_record, encode, encode_record
from namesakes.store.protocol import Change, Stamp

# Most staged records are committed before they are worth writing down as pending. If the process
# is killed, the same command annotates them again.
_HELD_BYTES, _HELD_SECONDS = 128_000_000, 60
_LARGEST_ITEM = 48_000_000  # bytes; OpenSearch parses no string of over 50 million characters
_GROWTH = 8  # an item is at most so many times as large as its packed record
_RESOLVED_CHAIN = 400  # bytes that resolving may add to a chain
_ENVELOPE = 2000  # bytes around an item
_KEPT = "nothing of this change was written"


class Held(NamedTuple):
    stamp: Stamp
    packed: bytes


class ElasticWriter:
    def __init__(self, items: Items, lease: Lease, held: dict[str, Held]) -> None:
        self._items, self._lease, self._held = items, lease, held
        self._bulk = Bulk(items.client, lease.check)
        self._version = 0
        self._held_bytes, self._held_since = 0, 0.0
        self._written: set[str] = set()  # the IDs that are pending on the server
        self._queue: deque[str] = deque()  # the pending IDs in order, sorted when first needed
        self._is_clean = False

    def recover(self) -> None:
        """Finish what an earlier commit left."""
        self._items.client.refresh()
        self._written = set(self._items.ids(every("pending")))
        self._queue.clear()
        for ids, change in intent.leftovers(self._items):
            self._version = self._lease.renew()
            self._apply(self._writes(change or Change()), change or Change(), ids)
        self._is_clean = True

    def stage(self, records: Sequence[Record]) -> dict[str, str]:
        if not self._held:
            self._held_bytes, self._held_since = 0, time.monotonic()
        self._queue.clear()
        refused = {}
        for record in records:
            packed = encode_record(record)
            if cause := self._obstacle(record, len(packed)):
                refused[record.id] = cause
            else:
                self._held[record.id] = Held(layout.stamp_of(record), packed)
                self._held_bytes += len(packed)
        if self._held_bytes > _HELD_BYTES or time.monotonic() - self._held_since > _HELD_SECONDS:
            self.flush()
        return refused

    def pending(self, limit: int) -> Iterator[Record]:
        queue = self._queue = self._queue or deque(sorted(self._written | self._held.keys()))
        while queue and not self._is_pending(queue[0]):
            queue.popleft()
        first = list(islice(filter(self._is_pending, queue), limit))
        for batch in batched(first, 250, strict=False):
            hits = self._items.get("pending", [id for id in batch if id not in self._held])
            records = [decode_record(layout.unpacked(hit)) for hit in hits]
            records += [decode_record(self._held[id].packed) for id in batch if id in self._held]
            yield from sorted(records, key=lambda record: record.id)

    def _is_pending(self, id: str) -> bool:
        return id in self._written or id in self._held

    def count_pending(self) -> int:
        return len(self._written | self._held.keys())

    def commit(self, change: Change) -> None:
        if not self._is_clean:
            self.recover()
        if not change.records:
            self.flush()  # such a commit may say that what was staged need not be staged again
        self._version = self._lease.renew()
        if not (writes := self._writes(change)):
            return
        largest = max(writes, key=lambda write: len(write.lines))
        if not self._fits(len(largest.lines)):
            raise self._refusal([Failure(largest.label, 413, _too_large(len(largest.lines)))])
        self._is_clean = False
        ids = self._note(change) if len(writes) > 1 else []
        self._apply(writes, change, ids)
        self._is_clean = True

    def flush(self) -> None:
        """Write down the staged records."""
        if not self._held:
            return
        if not self._is_clean:
            self.recover()
        self._version = self._lease.renew()
        self._written.update(self._held)
        for batch in batched(self._held.items(), 5000, strict=False):
            sources = (
                (id, layout.stamped(stamp) | {"packed": body}) for id, (stamp, body) in batch
            )
            self._send([self._put("pending", id, source) for id, source in sources])
        self._items.client.refresh()
        self._held.clear()

    def analyse_again(self, records: Iterable[Record]) -> None:
        """Their tokens were made by another version. Nothing else changes, so no note is needed."""
        self._version = self._lease.renew()
        for batch in batched(records, 1000, strict=False):
            self._send([self._put("document", r.id, layout.document_source(r)) for r in batch])
        self._items.client.refresh()

    def _obstacle(self, record: Record, size: int) -> str:
        if cause := _overlong(record.id, layout.stamped(layout.stamp_of(record))):
            return cause
        spare = _RESOLVED_CHAIN * len(record.chains) + _ENVELOPE
        if (most := _GROWTH * size + spare) < _LARGEST_ITEM and self._bulk.surely_takes(most):
            return ""
        size = len(self._put("document", record.id, layout.document_source(record)).lines) + spare
        return "" if self._fits(size) else _too_large(size)

    def _fits(self, size: int) -> bool:
        return size <= _LARGEST_ITEM and self._bulk.takes(size)

    def _writes(self, change: Change) -> list[Write]:
        """One for each item, as their order is not kept. A deletion outranks an upsert."""
        removed, dropped = set(change.removed), set(change.dropped)
        records = {one.id: one for one in change.records if one.id not in removed}
        entities = {one.id: one for one in change.entities if one.id not in dropped}
        judgements = {f"{one.number:012}": encode(one) for one in change.judgements}
        return [
            *(self._put("entity", id, layout.entity_source(one)) for id, one in entities.items()),
            *(
                self._put("document", id, layout.document_source(one))
                for id, one in records.items()
            ),
            *(self._put("judgement", id, {"packed": body}) for id, body in judgements.items()),
            *(self._put("value", key, {"packed": body}) for key, body in change.values.items()),
            *self._delete("document", removed),
            *self._delete("entity", dropped),
            *self._delete("pending", self._written & (records.keys() | removed)),
        ]

    def _note(self, change: Change) -> list[str]:
        while True:
            size = self._bulk.request_bytes
            parts = intent.parts_of(change, self._version, size * 2 // 3)
            writes = [self._put("intent", id, {"packed": part}) for id, part in parts.items()]
            if not (failures := self._bulk.send(writes)):
                return list(parts)
            if size == self._bulk.request_bytes:
                raise self._refusal(failures)
            self._send(self._delete("intent", parts))  # and again, in smaller parts

    def _apply(self, writes: list[Write], change: Change, note: list[str]) -> None:
        self._send(writes)
        self._send(self._delete("intent", note))
        self._items.client.refresh()
        for id in (*(record.id for record in change.records), *change.removed):
            self._written.discard(id)
            self._held.pop(id, None)

    def _put(self, kind: Kind, id: str, source: Json) -> Write:
        if cause := _overlong(id, source):  # once noted, it would stop every later writer
            raise refusal(self._items.client.address, [Failure(f"{kind} {id}", 400, cause)], _KEPT)
        source = {"kind": kind, "id": id, **source}
        return Write.of(f"{kind} {id}", "index", self._target(kind, id), source)

    def _delete(self, kind: Kind, ids: Iterable[str]) -> list[Write]:
        return [Write.of(f"{kind} {id}", "delete", self._target(kind, id)) for id in ids]

    def _target(self, kind: Kind, id: str) -> Json:
        _id = layout.item_id(kind, id)
        return {"_id": _id, "version": self._version, "version_type": "external_gte"}

    def _send(self, writes: Sequence[Write]) -> None:
        if failures := self._bulk.send(writes):
            raise self._refusal(failures)

    def _refusal(self, failures: list[Failure]) -> Exception:
        self._lease.renew()  # if it is lost, that is the cause
        sequel = "once it will, the same command finishes the job"
        return refusal(self._items.client.address, failures, sequel)


def _overlong(id: str, source: Json) -> str:
    for what, term in (("ID", id), ("source's name", source.get("stamp", ""))):
        if len(term.encode()) > layout.LONGEST_ID:
            return f"its {what} is longer than the server's limit of {layout.LONGEST_ID:,} bytes"
    return ""


def _too_large(size: int) -> str:
    return f"at {size:,} bytes with its annotations, it is too large for the server"
