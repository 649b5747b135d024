"""A run of the indexer: store every document as pending, then resolve them in ID order."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path

from namesakes.indexer.admission import Admission
from namesakes.indexer.annotation.annotator import annotate_batch
from namesakes.indexer.readers import Item, Raw, ReadOptions, parse
from namesakes.indexer.resolution.clustering import Placement, cluster
from namesakes.indexer.resolution.resolver import Resolution
from namesakes.indexer.resolution.rules import Rules
from namesakes.indexer.resolution.similarity import Group
from namesakes.indexer.reviews import choose_snippets
from namesakes.indexer.settings import KbVersion, Settings
from namesakes.indexer.summary import Gauge, Progress, Summary
from namesakes.indexer.workers import Workers
from namesakes.kb import KnowledgeBase
from namesakes.records import Document, Problem, Record
from namesakes.store.protocol import Change, Store, Writer
from namesakes.store.query import AllOf

_BATCH_ITEMS, _BATCH_SIZE = 400, 250_000
_WAVE_RECORDS, _WAVE_SIZE = 5000, 12_000_000
_WAVE_GROWTH = 2  # the most records in a wave, in `_WAVE_RECORDS`; memory sets this limit
_WAVE_SHARE = 5  # a wave may add a fifth to the index
_BYTES_PER_CHARACTER = 5  # of a page, for each character of its text


class Run:
    def __init__(
        self,
        store: Store,
        writer: Writer,
        settings: Settings,
        workers: Workers,
        progress: Progress,
        kb: KbVersion | None = None,
    ) -> None:
        self._store, self._writer, self._workers, self._progress = store, writer, workers, progress
        self._settings, self._kb = settings, kb
        self.models = settings.fingerprint()
        self.summary = Summary()

    def ingest(
        self,
        items: Iterable[Item],
        options: ReadOptions,
        replace: bool,
        synced: Sequence[str] = (),
        size: int | None = None,
    ) -> None:
        """`synced` are sources that `items` cover whole: what they no longer hold is removed.

        `size` is that of the sources, in bytes.
        """
        self._progress.begin("Reading", None)
        gauge = Gauge(self._progress, size)
        admission = Admission(self._store, self.summary, replace, synced)
        parsed = self._workers.map(
            partial(parse_batch, options),
            batches_of(items, _item_size, _BATCH_ITEMS, _BATCH_SIZE),
            is_light=lambda batch: not any(isinstance(item, Raw) for item in batch),
        )

        def admitted() -> Iterator[Document]:
            for batch in parsed:
                documents = self.summary.sort_out(batch)
                wanted = admission.admit(documents)
                gauge.read(batch)
                gauge.done(len(documents) - len(wanted))
                yield from wanted

        for records, refused in self._annotate(admitted()):
            admission.stored(records)
            admission.take_back(refused)
            gauge.done(len(records))
        self.remove(admission.missing())

    def reannotate(self, ids: Iterable[str]) -> None:
        """Stored documents only: one with a newer version pending keeps that version."""

        def documents() -> Iterator[Document]:
            for batch in batches_of(ids, len, _BATCH_ITEMS, _BATCH_SIZE):
                stamps = self._store.stamps(batch)
                records = self._store.records(batch)
                for id in batch:
                    if id in records and stamps[id].digest == records[id].digest:
                        yield records[id].document

        for records, refused in self._annotate(documents()):
            self.summary.reannotated += len(records) - len(refused)
            self._progress.advance(len(records))

    def resolve_pending(self) -> None:
        if not (left := self._writer.count_pending()):
            return
        self._progress.begin("Resolving", left)
        rules = Rules(self._store.judgements())
        kb = KnowledgeBase.open(Path(self._kb.folder)) if self._kb else None
        try:
            while change := self._resolve_wave(self._wave_records(left), rules, kb):
                self._writer.commit(change)
                left -= len(change.records)
                self._progress.advance(len(change.records))
                del change  # or two waves would be in memory at once
        finally:
            if kb:
                kb.close()

    def remove(self, ids: Iterable[str]) -> None:
        rules = Rules(self._store.judgements())
        for batch in batches_of(ids, len, _WAVE_RECORDS, _WAVE_SIZE):
            records = self._store.records(batch).values()
            resolution = Resolution(self._store, rules)
            resolution.withdraw(records)
            change = resolution.change()
            change.removed, change.values = batch, self._choose_snippets([], records)
            self._writer.commit(change)
            self.summary.removed += len(batch)

    def _resolve_wave(self, most: int, rules: Rules, kb: KnowledgeBase | None) -> Change | None:
        pending = self._writer.pending(most)
        waves = batches_of(pending, lambda one: len(one.document.text), most, _WAVE_SIZE)
        if not (wave := next(waves, None)):
            return None
        previous = self._store.records([record.id for record in wave])
        resolution = Resolution(self._store, rules, self._cluster, kb)
        resolution.replace(wave, previous)
        change = resolution.change()
        change.values = self._choose_snippets(wave, previous.values())
        return change

    def _wave_records(self, left: int) -> int:
        """Each wave reads and rewrites the entities that it meets, and these grow with the index.

        The size follows from what is committed, so an interrupted run cuts the same waves.
        """
        if left <= _WAVE_RECORDS:
            return _WAVE_RECORDS
        share = self._store.count(AllOf()) // _WAVE_SHARE
        return min(max(_WAVE_RECORDS, share), _WAVE_GROWTH * _WAVE_RECORDS)

    def _cluster(self, jobs: Iterable[list[Group]]) -> Iterator[list[list[Placement]]]:
        listed = list(jobs)
        return self._workers.map(cluster, listed, is_light=lambda _: len(listed) == 1)

    def _choose_snippets(self, arrived: list[Record], left: Iterable[Record]) -> dict[str, bytes]:
        reviews, gone = ([one for one in records if one.review] for records in (arrived, left))
        if not reviews and not gone:
            return {}
        return choose_snippets(reviews, self._store.values, self._settings.snippets, gone)

    def _annotate(self, documents: Iterable[Document]) -> Iterator[tuple[list[Record], list[str]]]:
        """Each batch, once staged, with the IDs in it that the store refused."""
        job = partial(annotate_batch, self._settings, self._kb, self.models)
        batches = batches_of(documents, _item_size, _BATCH_ITEMS, _BATCH_SIZE)
        for records in self._workers.map(job, batches):
            refused = self._writer.stage(records)
            self.summary.problems += [
                Problem(record.document.source, f"id {record.id[:200]}", refused[record.id])
                for record in records
                if record.id in refused
            ]
            yield records, list(refused)


def parse_batch(options: ReadOptions, items: list[Item]) -> list[Item]:
    return [
        part
        for item in items
        for part in (parse(item, options) if isinstance(item, Raw) else [item])
    ]


def _item_size(item: Item) -> int:
    if isinstance(item, Raw):
        return len(item.data) // _BYTES_PER_CHARACTER
    return len(item.text) if isinstance(item, Document) else 0


def batches_of[T](
    items: Iterable[T], size: Callable[[T], int], most_items: int, most_size: int
) -> Iterator[list[T]]:
    batch: list[T] = []
    total = 0
    for item in items:
        batch.append(item)
        total += size(item)
        if len(batch) >= most_items or total >= most_size:
            yield batch
            batch, total = [], 0
    if batch:
        yield batch
