"""Copying an index from one store to another, as it is: nothing is annotated or resolved again."""

import shutil
import time
from collections.abc import Iterable, Iterator
from contextlib import closing
from pathlib import Path

from namesakes.api.knowledge import kb_home
from namesakes.errors import BadRequest
from namesakes.indexer.pipeline import batches_of
from namesakes.indexer.summary import Progress, Summary
from namesakes.records import Problem, Record
from namesakes.store import open_store
from namesakes.store.protocol import Change, Store, Writer

_UNFINISHED = "copying"  # a value: where an unfinished copy comes from
_BATCH_ITEMS, _BATCH_SIZE = 5000, 12_000_000


def copy(origin: str | Path, destination: str | Path, progress: Progress | None = None) -> Summary:
    """The destination is new, empty, or an unfinished copy. Neither can be written meanwhile."""
    started = time.monotonic()
    with closing(open_store(origin)) as old, old.writer() as held:
        if old.values([_UNFINISHED]).get(_UNFINISHED):
            raise BadRequest(f"{old.location} is itself an unfinished copy: finish that one first")
        with closing(open_store(destination, create=True)) as new:
            if _identity(old) == _identity(new):
                raise BadRequest(f"{old.location} cannot be copied onto itself")
            with new.writer() as writer:
                _require_room(old, new)
                writer.commit(Change(values={_UNFINISHED: _identity(old)}))
                _copy_entities(old, new, writer)
                summary = _copy_documents(old, held, writer, progress or Progress())
                _copy_rest(old, new, writer)
                writer.commit(Change(values={_UNFINISHED: b""}))
    summary.seconds = time.monotonic() - started
    return summary


def _identity(store: Store) -> bytes:
    location = store.location
    return location.encode() if "://" in location else bytes(Path(location).expanduser().resolve())


def _require_room(old: Store, new: Store) -> None:
    judgements, sources = new.judgements(), new.sources()
    if not (judgements or sources):
        return
    ids = (id for source in sources for id in new.ids_from(source))
    if (
        new.values([_UNFINISHED]).get(_UNFINISHED) != _identity(old)
        or judgements != old.judgements()[: len(judgements)]
        or any(len(old.stamps(some)) < len(some) for some in _ids_in_batches(ids))
    ):
        raise BadRequest(f"{new.location} has documents or corrections of its own: use a new name")


def _copy_entities(old: Store, new: Store, writer: Writer) -> None:
    """They go first, so that no document names one that is not there."""
    for ids in _ids_in_batches(entity.id for entity in new.scan_entities()):
        writer.commit(Change(dropped=sorted(ids - old.entities(ids).keys())))
    entities = old.scan_entities()
    for some in batches_of(entities, lambda one: len(one.profile), _BATCH_ITEMS, _BATCH_SIZE):
        writer.commit(Change(entities=some))


def _copy_documents(old: Store, held: Writer, writer: Writer, progress: Progress) -> Summary:
    summary, counts = Summary(), old.counts()
    progress.begin("Copying", counts.documents + counts.pending)
    for records in _records_in_batches(old.scan()):
        writer.commit(Change(records=records))
        summary.added += len(records)
        progress.advance(len(records))
    for records in _records_in_batches(held.pending(counts.pending)):
        refused = writer.stage(records)
        summary.problems += [Problem(old.location, f"id {id}", why) for id, why in refused.items()]
        progress.advance(len(records))
    return summary


def _copy_rest(old: Store, new: Store, writer: Writer) -> None:
    if kb_home(old).is_dir():
        shutil.copytree(kb_home(old), kb_home(new), dirs_exist_ok=True)
    values = (pair for pair in old.scan_values() if pair[0] != _UNFINISHED)
    for some in batches_of(values, lambda pair: len(pair[1]), _BATCH_ITEMS, _BATCH_SIZE):
        writer.commit(Change(values=dict(some)))
    writer.commit(Change(judgements=old.judgements()))


def _ids_in_batches(ids: Iterable[str]) -> Iterator[set[str]]:
    return map(set, batches_of(ids, len, _BATCH_ITEMS, _BATCH_SIZE))


def _records_in_batches(records: Iterable[Record]) -> Iterator[list[Record]]:
    return batches_of(records, lambda one: len(one.document.text), _BATCH_ITEMS, _BATCH_SIZE)
