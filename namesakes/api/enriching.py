"""Annotating someone else's Elasticsearch index in place. A companion index keeps the entities."""

import time
from collections.abc import Iterator, Sequence
from concurrent.futures import Executor
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass, field, replace
from itertools import batched
from pathlib import Path
from typing import Any

import msgspec

from namesakes.api.index import Index
from namesakes.api.site_rows import Row, SiteRows, choose_fields
from namesakes.api.writing import IndexOptions
from namesakes.errors import NamesakesError, NotFound
from namesakes.indexer.admission import Admission
from namesakes.indexer.readers import Columns, to_documents
from namesakes.indexer.readers.items import FIELDS
from namesakes.indexer.summary import Progress, Summary
from namesakes.records import Problem, Record
from namesakes.search.cards import canonical
from namesakes.store import open_store
from namesakes.store.elastic import open_elastic
from namesakes.store.elastic.address import Address
from namesakes.store.elastic.client import Client, Json
from namesakes.store.elastic.foreign import FIELD, ForeignIndex, Hit
from namesakes.store.elastic.layout import public_fields
from namesakes.store.protocol import Change, Counts, Store

_BATCH = 500


@dataclass
class Enrichment:
    companion: str
    summary: Summary = field(default_factory=Summary)  # of the companion's documents
    counts: Counts | None = None  # of the companion afterwards; a dry run has none
    written: int = 0  # documents whose fields were set or cleared
    changed_meanwhile: int = 0  # left alone until the next run


def open_companion(url: str, create: bool = False) -> Index:
    """The index that `enrich` keeps by default for this one: NAME-namesakes."""
    return Index(open_elastic(_beside(Address.parse(url)), create))


def _beside(address: Address) -> Address:
    return replace(address, name=f"{address.name}-namesakes")


def enrich(
    url: str,
    companion: str | Path | None = None,
    *,
    dry_run: bool = False,
    progress: Progress | None = None,
    executor: Executor | None = None,
    **options: Any,
) -> Enrichment:
    """`options` are those of `Index.add`. A dry run only counts, and makes no companion."""

    def opened(create: bool) -> Index:
        index = Index(open_store(companion, create)) if companion else open_companion(url, create)
        return stack.enter_context(index)

    started, address, progress = time.monotonic(), Address.parse(url), progress or Progress()
    source, given = f"elasticsearch:{address.name}", IndexOptions.checked(options).fields
    with ExitStack() as stack:
        site, index = ForeignIndex(stack.enter_context(closing(Client(address)))), None
        with suppress(NotFound):
            index = opened(create=False)
        remembered = index and index.store.values([source]).get(source)
        fields = choose_fields(site, msgspec.json.decode(remembered or b"{}") | given)
        progress.begin("Fetching", None)
        snapshot = site.snapshot(filter(None, fields.values()), progress.advance)
        rows = SiteRows(stack.enter_context(snapshot), fields)
        if not rows.with_text:  # perhaps it is being rebuilt; forgetting all would lose the IDs
            raise NamesakesError(
                f"no document of {address} has text in {fields['text']}; nothing was changed"
            )
        run = _Run(site, rows, source, options)
        if dry_run:
            run.preview(index.store if index else None)
        else:
            index = index or opened(create=True)
            run.carry_out(index, progress, executor)
            if remembered != (chosen := msgspec.json.encode(fields)):
                with index.store.writer() as writer:
                    writer.commit(Change(values={source: chosen}))
    outcome = run.outcome
    outcome.companion = index.store.location if index else _shown(companion, address)
    outcome.summary.columns = [Columns(str(address), rows.fields)]
    outcome.summary.seconds = time.monotonic() - started
    return outcome


def _shown(companion: str | Path | None, site: Address) -> str:
    if isinstance(companion, str) and "://" in companion:
        return str(Address.parse(companion))
    return str(companion or _beside(site))


class _Run:
    def __init__(
        self, site: ForeignIndex, rows: SiteRows, source: str, options: dict[str, Any]
    ) -> None:
        self._site, self._rows, self._source = site, rows, source
        read = {name: name if name in {"id", *rows.fields} else "" for name in FIELDS}
        self._options = options | {"fields": read}
        self._chosen = IndexOptions.checked(self._options)
        self._present: set[str] = set()  # IDs in the companion that the site still has
        self.outcome = Enrichment("")

    def carry_out(self, index: Index, progress: Progress, executor: Executor | None) -> None:
        """What has gone is removed last, so that a document under a new ID finds its entities."""
        summary = self.outcome.summary = index.add(
            (row for _, row in self._rows),
            source=self._source,
            progress=progress,
            executor=executor,
            **self._options,
        )
        self._name_problems()
        self._site.add_mapping()
        progress.begin("Writing", None)
        for batch in batched(self._rows, _BATCH, strict=False):
            self._write([one for one in self._wanted(index.store, batch) if one[1].ours != one[2]])
            progress.advance(len(batch))
        if self.outcome.written:
            self._site.refresh()
        if gone := self._gone(index.store):
            summary.removed = index.remove(gone)
        self.outcome.counts = index.store.counts()

    def preview(self, store: Store | None) -> None:
        summary, arriving = self.outcome.summary, set()
        reading = self._chosen.reading("")
        items = to_documents((row for _, row in self._rows), self._source, reading)
        admission = store and Admission(store, summary, self._chosen.replace, ())
        for documents in map(summary.sort_out, batched(items, _BATCH, strict=False)):
            arriving |= {one.id for one in (admission.admit(documents) if admission else documents)}
        self._name_problems()
        if store is None:
            summary.added = self.outcome.written = len(arriving)
            return
        for batch in batched(self._rows, _BATCH, strict=False):
            wanted = self._wanted(store, batch)
            self.outcome.written += sum(
                id in arriving or hit.ours != new for id, hit, new in wanted
            )
        summary.removed = len(set(self._gone(store)) - arriving)

    def _wanted(
        self, store: Store, batch: Sequence[tuple[Hit, Row]]
    ) -> Iterator[tuple[str, Hit, Json]]:
        """The fields that each should have: none, if the companion does not hold its text."""
        ids = [self._chosen.id_prefix + row["id"] for _, row in batch]
        records = store.records(ids)
        entities = canonical(store, {c.entity for one in records.values() for c in one.chains})
        for id, (hit, row) in zip(ids, batch, strict=True):
            if (record := records.get(id)) and _is_of(record, row):
                self._present.add(id)
                theirs = (entities[c.entity].id for c in record.chains if c.entity in entities)
                yield id, hit, public_fields(record, theirs)
            else:
                yield id, hit, {}

    def _write(self, updates: list[tuple[str, Hit, Json]]) -> None:
        problems, safe = self.outcome.summary.problems, []
        for id, hit, fields in updates:
            if isinstance(hit.source.get(FIELD) or {}, dict):
                safe.append((id, hit, fields))
            else:
                cause = f"its own field {FIELD} is in the way"
                problems.append(Problem(self._source, f"id {id}", cause))
        failures = self._site.write(safe)
        self.outcome.written += len(safe) - len(failures)
        for failure in failures:
            if failure.status in (404, 409):
                self.outcome.changed_meanwhile += 1
            else:
                problems.append(Problem(self._source, f"id {failure.label}", failure.cause))

    def _gone(self, store: Store) -> list[str]:
        return [id for id in store.ids_from(self._source) if id not in self._present]

    def _name_problems(self) -> None:
        """A place in our reading means nothing on the site; an ID does."""
        if problems := self.outcome.summary.problems:
            wanted = {one.position for one in problems if one.file == self._source}
            places = ((f"record {n}", row["id"]) for n, (_, row) in enumerate(self._rows, 1))
            names = {(self._source, place): f"id {id}" for place, id in places if place in wanted}
            problems[:] = [
                Problem(one.file, names.get((one.file, one.position), one.position), one.cause)
                for one in problems
            ]


def _is_of(record: Record, row: Row) -> bool:
    return (record.document.title, record.document.text) == (row["title"], row["text"])
