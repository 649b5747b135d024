"""Turns a person's judgement into an entry in the log and the change that it causes."""

from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from typing import Any

import msgspec

from namesakes.errors import BadRequest, NotFound
from namesakes.indexer.resolution.resolver import Resolution
from namesakes.indexer.resolution.rules import Rules, active, anchor_on, locate
from namesakes.indexer.resolution.snapshots import keep_snapshot, restored
from namesakes.records import Anchor, Chain, Entity, Judgement, Record, Span
from namesakes.store.protocol import Change, Store
from namesakes.store.query import Mentions, Text
from namesakes.text.folding import name_key

_ANCHORS = 30  # documents of an entity that a judgement on the whole of it is anchored on
_FINDABLE = 10_000
MAX_LABEL = 200


class Corrector:
    """Makes one change. Hold the write lock from before it is made until it is committed."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._log = store.judgements()
        self._resolution = Resolution(store, Rules(self._log))
        self._ledger = self._resolution.ledger

    def entity(self, id: str) -> Entity:
        if entity := self._ledger.get(id):
            return entity
        raise NotFound(f"no such entity: {id}")

    def merge(self, ids: Sequence[str]) -> Change:
        entities = list({entity.id: entity for entity in map(self.entity, ids)}.values())
        if len(entities) < 2:
            raise BadRequest("merging takes two or more entities that are not one already")
        target, *sources = sorted(entities, key=lambda entity: not entity.in_kb)
        self._judge(
            "same",
            f"merged {', '.join(map(_show, sources))} into {_show(target)}",
            anchors=[anchor for entity in entities for anchor in self._anchors(entity, _ANCHORS)],
            entities=[entity.id for entity in (*sources, target)],
        )
        for source in sources:
            self._ledger.redirect(source, target)
        target.documents = self._store.count(Mentions((target.id, *target.members)))
        change = self._finish()
        keep_snapshot(self._store, change)
        return change

    def move(self, document: str, origin: str, destination: str | None, at: int | None) -> Change:
        record, source = self._record(document), self.entity(origin)
        chains = self._chains(record, source)
        moved = [_mention_at(record, chains, at)] if at is not None else [(c, None) for c in chains]
        whole = len(moved) == len(chains) and (at is None or len(chains[0].mentions) == 1)
        if destination is None and whole and source.documents == 1 and not source.in_kb:
            raise BadRequest(f"{source.id} is in no other document, so it is someone apart already")
        joined = []
        if destination is None:
            target = self._ledger.found([(record, moved[0][0])], avoid=self._ever_used())[0]
        elif (target := self.entity(destination)) is source:
            raise BadRequest(f"{origin} and {destination} are one entity")
        else:
            joined = self._anchors(target, _ANCHORS)
        left = [one for one in self._anchors(source, _ANCHORS) if one.document != document]
        self._judge(
            "different",
            f"moved {document} from {_show(source)} to {_show(target)}",
            anchors=[anchor_on(record, chain, target.id, span) for chain, span in moved],
            others=left + joined,
            entities=[source.id, target.id],
            one_mention=at is not None,
        )
        return self._finish([record])

    def confirm(self, document: str, id: str) -> Change:
        record, entity = self._record(document), self.entity(id)
        self._judge(
            "confirmed",
            f"confirmed {_show(entity)} in {document}",
            anchors=[anchor_on(record, one, one.entity) for one in self._chains(record, entity)],
            entities=[entity.id],
        )
        return self._finish([record])

    def rename(self, id: str, label: str, name: str) -> Change:
        entity = self.entity(id)
        label, name = " ".join(label.split()), " ".join(name.split())
        if not (label or name) or max(len(label), len(name)) > MAX_LABEL:
            raise BadRequest(f"give a label or a name, of 1 to {MAX_LABEL} characters")
        self._judge(
            "label",
            f"renamed {_show(entity)} to {' · '.join(filter(None, (name, label)))}",
            anchors=self._anchors(entity, _ANCHORS),
            entities=[entity.id],
            label=label,
            name=name,
        )
        self._ledger.touch(entity)
        return self._finish()

    def not_a_name(self, id: str, document: str | None) -> Change:
        entity = self.entity(id)
        records = [self._record(document)] if document else self._records(entity)
        key = name_key(entity.name)
        # A real namesake's later documents must still be found.
        only_one = not document and self._store.count_named([key]).get(key, 0) <= 1
        self._judge(
            "not_a_name",
            f"{_show(entity)} is not a name" + (f" in {document}" if document else ""),
            anchors=[
                anchor_on(record, chain, entity.id)
                for record in records
                for chain in self._chains(record, entity)
            ],
            entities=[entity.id],
            name=key if only_one else "",
        )
        return self._finish(records)

    def undo(self, number: int | None) -> Change:
        standing = [one for one in active(self._log) if number in (None, one.number)]
        if not standing:
            raise NotFound(f"no correction {number} to undo" if number else "nothing to undo")
        undone = standing[-1]
        self._judge("undo", f"undid: {undone.summary}", revokes=undone.number)
        if undone.kind == "same":
            return self._unmerge(undone)
        if undone.kind == "label" and (entity := self._ledger.get(undone.entities[0])):
            self._ledger.touch(entity)
        ids = {anchor.document for anchor in undone.anchors if undone.kind != "label"}
        if undone.kind == "not_a_name" and undone.name:
            ids.update(self._set_aside(undone.name))
        records = self._withdrawn(self._store.records(ids).values())
        by_id = {record.id: record for record in records}
        for anchor in undone.anchors if undone.kind in ("different", "confirmed") else ():
            if anchor.document in by_id and (found := locate(by_id[anchor.document], anchor)):
                found[0].entity = undone.entities[0]
                found[0].confidence, found[0].reason = 0.5, "put back when a correction was undone"
        self._resolution.place(records)
        return self._finish()

    def _unmerge(self, merge: Judgement) -> Change:
        if change := restored(self._store, merge.number):
            change.judgements = self._log[-1:]
            return change
        pointers = [one for id in merge.entities[:-1] if (one := self._ledger.stored(id))]
        ids = [id for pointer in pointers for id in (pointer.id, *pointer.members)]
        records = self._withdrawn(self._store.records(self._store.ids_mentioning(ids)).values())
        for pointer in pointers:
            self._ledger.release(pointer.id)
        self._resolution.place(records)
        return self._finish()

    def _judge(self, kind: Any, summary: str, **fields: Any) -> None:
        number = self._log[-1].number + 1 if self._log else 1
        time = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
        self._log.append(Judgement(number, kind, time, summary, **fields))
        self._resolution.rules = Rules(self._log)

    def _finish(self, records: Iterable[Record] = ()) -> Change:
        self._resolution.place(self._withdrawn(records))
        change = self._resolution.change()
        change.judgements = self._log[-1:]
        return change

    def _withdrawn(self, records: Iterable[Record]) -> list[Record]:
        """Copies to edit, since a store may hand the same record to its readers."""
        copies = msgspec.msgpack.decode(msgspec.msgpack.encode(list(records)), type=list[Record])
        self._resolution.withdraw(copies)
        return copies

    def _ever_used(self) -> set[str]:
        return {id for judgement in self._log for id in judgement.entities}

    def _record(self, id: str) -> Record:
        if record := self._store.records([id]).get(id):
            return record
        raise NotFound(f"no such document: {id}")

    def _records(self, entity: Entity, limit: int | None = None) -> list[Record]:
        ids = self._store.ids_mentioning([entity.id, *entity.members], limit)
        records = self._store.records(ids)
        return [records[id] for id in ids]

    def _chains(self, record: Record, entity: Entity) -> list[Chain]:
        ids = {entity.id, *entity.members}
        if chains := [chain for chain in record.chains if chain.entity in ids]:
            return chains
        raise NotFound(f"{record.id} does not mention {entity.id}")

    def _anchors(self, entity: Entity, limit: int) -> list[Anchor]:
        return [
            anchor_on(record, chain, chain.entity)
            for record in self._records(entity, limit)
            for chain in self._chains(record, entity)
        ]

    def _set_aside(self, name: str) -> list[str]:
        matches = self._store.find(Text(name), _FINDABLE)
        if matches.total <= _FINDABLE:
            return list(matches.scores)
        return [record.id for record in self._store.scan() if record.rejected]


def _show(entity: Entity) -> str:
    return f"{entity.name} [{entity.id}]"


def _mention_at(record: Record, chains: list[Chain], offset: int) -> tuple[Chain, Span | None]:
    """Offsets count into the text or, if no mention stands there, into the title."""
    mentions = [(chain, span) for chain in chains for span in chain.mentions]
    for wanted in ("text", "title"):
        for chain, span in mentions:
            field, start, end = record.document.locate(span)
            if field == wanted and start <= offset < end:
                return chain, span
    raise NotFound(f"{record.id} does not mention that entity at offset {offset}")
