"""Decides, for each document read, whether it is new, changed, stale or clashing."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from namesakes.indexer.annotation.annotator import digest_of
from namesakes.indexer.summary import Summary
from namesakes.records import Document, Problem, Record
from namesakes.store.protocol import Stamp, Store


class Admission:
    def __init__(
        self,
        store: Store,
        summary: Summary,
        replace: bool,
        synced: Sequence[str],
    ) -> None:
        self._store, self._summary = store, summary
        self._replace, self._synced = replace, set(map(Path, synced))
        self._under_way: dict[str, Stamp] = {}  # admitted, but not yet in the store
        self._seen: set[str] = set()
        self._clashes: set[Problem] = set()

    def admit(self, documents: list[Document]) -> list[Document]:
        """Those that have to be annotated."""
        stamps = self._store.stamps([document.id for document in documents])
        admitted = []
        for document in documents:
            new = Stamp(document.source, digest_of(document), document.captured, "")
            old = self._under_way.get(document.id) or stamps.get(document.id)
            if self._synced:
                self._seen.add(document.id)
            if self._is_wanted(document.id, new, old):
                self._under_way[document.id] = stamps[document.id] = new
                admitted.append(document)
        return admitted

    def stored(self, records: Iterable[Record]) -> None:
        for record in records:
            stamp = Stamp(record.document.source, record.digest, record.document.captured, "")
            if self._under_way.get(record.id) == stamp:
                del self._under_way[record.id]

    def missing(self) -> list[str]:
        """The documents that have left the synchronised sources, once all have been read."""
        if not self._synced:
            return []
        # What could not be read, be it a folder, a file or part of one, may still hold them.
        unread = {Path(one.file) for one in self._summary.problems if one not in self._clashes}
        partly_read = {around for file in unread for around in (file, *file.parents)}
        gone = []
        for source in self._store.sources():
            if self._is_synced(source):
                unseen = [id for id in self._store.ids_from(source) if id not in self._seen]
                if Path(source) in partly_read or not unread.isdisjoint(Path(source).parents):
                    self._summary.spared += len(unseen)
                else:
                    gone += unseen
        return gone

    def take_back(self, ids: Sequence[str]) -> None:
        """These were admitted, but the store refused them."""
        known = len(self._store.stamps(ids)) if ids else 0
        self._summary.updated -= known
        self._summary.added -= len(ids) - known

    def _is_wanted(self, id: str, new: Stamp, old: Stamp | None) -> bool:
        summary = self._summary
        if old is None:
            summary.added += 1
            return True
        crawled = bool(new.captured and old.captured)
        newer = crawled and (new.captured or "") > (old.captured or "")
        own = new.source == old.source
        moved = not own and self._has_moved(old.source)
        if new.digest == old.digest:
            summary.unchanged += 1
            return newer or moved
        if crawled and not (newer or moved) and not (own and new.captured == old.captured):
            summary.skipped["older capture"] += 1
            return False
        if crawled or own or moved or self._replace:
            summary.updated += 1
            return True
        cause = (
            f"this ID belongs to another document, from {old.source};"
            " give --replace to overwrite it or --id-prefix to keep both"
        )
        summary.problems.append(Problem(new.source, f"id {id}", cause))
        self._clashes.add(summary.problems[-1])
        return False

    def _has_moved(self, source: str) -> bool:
        """Whether a document's old file has left a folder that is being synchronised."""
        return self._is_synced(source) and not Path(source).exists()

    def _is_synced(self, source: str) -> bool:
        return bool(self._synced) and not self._synced.isdisjoint(
            [Path(source), *Path(source).parents]
        )
