"""Lets a merge of large entities be undone without counting their documents again."""

import msgspec
from msgspec import Struct

from namesakes.records import Entity
from namesakes.store.protocol import Change, Store

LARGE = 500  # documents; fewer are counted again in no time


class _Snapshot(Struct):
    before: list[Entity]
    after: list[Entity]


def _key(number: int) -> str:
    return f"merge-{number}"


def keep_snapshot(store: Store, merge: Change) -> None:
    """Add to a merge, not yet committed, how its entities stand now."""
    before = list(store.entities([entity.id for entity in merge.entities]).values())
    if any(entity.documents >= LARGE for entity in before):
        snapshot = msgspec.msgpack.encode(_Snapshot(before, merge.entities))
        merge.values = {_key(merge.judgements[0].number): snapshot}


def restored(store: Store, number: int) -> Change | None:
    """The way back from a merge, if nothing has touched its entities since."""
    stored = store.values([_key(number)]).get(_key(number))
    if not stored:
        return None
    snapshot = msgspec.msgpack.decode(stored, type=_Snapshot)
    after = {entity.id: entity for entity in snapshot.after}
    return Change(entities=snapshot.before) if store.entities(after) == after else None
