"""The Tantivy index, which is derived from the record and can always be made again.

It keeps no note of how far it is. It has caught up when its last row is the record's, and it holds
as many.
"""

import shutil
import threading
import time
import uuid
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from math import inf
from pathlib import Path
from typing import NamedTuple

import tantivy

from namesakes.records import Record
from namesakes.store import analysis
from namesakes.store.embedded.checksums import first_damaged
from namesakes.store.embedded.database import Database, decode_record
from namesakes.store.embedded.lock import locked
from namesakes.store.embedded.schema import as_json, schema

_LOCK = "search.lock"  # held by a writer throughout, and by a reader while it repairs
_HEAP = 128_000_000
_FOLDERS = "search-"


class Damaged(OSError):
    """Tantivy could not read or write its files."""


class State(NamedTuple):
    documents: int
    last: int | None
    folder: str
    analysis: str

    @classmethod
    def of(cls, database: Database) -> State:
        sql = "SELECT documents, (SELECT max(n) FROM records), search, analysis FROM state"
        return cls(*database.rows(sql)[0])

    def is_in(self, searcher: tantivy.Searcher) -> bool:
        if searcher.num_docs != self.documents or self.last is None:
            return searcher.num_docs == self.documents
        from_last = tantivy.Query.range_query(
            schema(), "n", tantivy.FieldType.Unsigned, self.last, 2**63, use_inverted_index=True
        )
        newest = searcher.search(from_last, 1, False, order_by_field="n").hits
        return [n for n, _ in newest] == [self.last]


@contextmanager
def _guarded() -> Iterator[None]:
    try:
        yield
    except BaseException as error:
        # A panic's class cannot be imported, and is no `Exception`.
        if type(error) is ValueError or type(error).__name__ == "PanicException":
            raise Damaged(str(error)) from error
        raise


def _open(database: Database, state: State) -> tantivy.Index:
    if not state.folder or state.analysis != analysis.VERSION:
        raise Damaged("there is no search index for this version")
    index = tantivy.Index.open(str(database.folder / state.folder))
    index.config_reader("manual")
    if damaged := first_damaged(database.folder / state.folder):
        raise Damaged(f"{damaged.name} fails its checksum")
    return index


class Updater:
    """Brings the search index up to the record. Its user holds `_LOCK`."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._index: tantivy.Index | None = None
        self._writer: tantivy.IndexWriter | None = None

    def catch_up(self, fresh: list[tuple[int, Record]] | None = None) -> None:
        """`fresh`, if given, is all that was added to the record since the last call."""
        try:
            with _guarded():
                self._follow(fresh)
        except Damaged as error:
            self.abandon()
            if "os error 28" in str(error):  # on a full disk, a second copy is no cure
                raise
            self.rebuild()
        except BaseException:
            self.abandon()
            raise

    def _follow(self, fresh: list[tuple[int, Record]] | None) -> None:
        state = State.of(self._database)
        if not (self._database.folder / state.folder / "meta.json").is_file():
            raise Damaged("the search index is lost")
        if self._index is None:
            self._index, fresh = _open(self._database, state), None
        if state.is_in(self._index.searcher()):
            return
        if self._writer is None:
            self._writer = self._index.writer(_HEAP, 1)
        for (n,) in self._database.rows("SELECT n FROM gone"):
            self._writer.delete_documents_by_query(tantivy.Query.term_query(schema(), "n", n))
        for n, record in self._past(self._index.searcher()) if fresh is None else fresh:
            self._writer.add_json(as_json(n, record))
        self._writer.commit()
        self._index.reload()
        if not state.is_in(self._index.searcher()):
            raise Damaged("the search index does not match the record")

    def _past(self, searcher: tantivy.Searcher) -> Iterable[tuple[int, Record]]:
        last = searcher.search(tantivy.Query.all_query(), 1, False, order_by_field="n").hits
        rows = self._database.walk("records", by="n", first=last[0][0] + 1 if last else 0)
        return ((n, decode_record(body)) for n, body in rows)

    def rebuild(self) -> None:
        """Into a new folder, so that no reader's open files change under it."""
        for old in self._database.folder.glob(f"{_FOLDERS}*"):
            shutil.rmtree(old, ignore_errors=True)
        folder = self._database.folder / f"{_FOLDERS}{uuid.uuid4().hex[:8]}"
        folder.mkdir()
        with _guarded():
            index = tantivy.Index(schema(), str(folder))
            index.config_reader("manual")
            with index.writer(_HEAP, 1) as writer:
                for n, record in self._past(index.searcher()):
                    writer.add_json(as_json(n, record))
            index.reload()
        with self._database.transaction() as db:
            db.execute("UPDATE state SET search = ?, analysis = ?", (folder.name, analysis.VERSION))
        self._index = index

    def abandon(self) -> None:
        if self._writer:
            with suppress(Damaged), _guarded():
                self._writer.rollback()
        self.close()

    def close(self) -> None:
        writer, self._writer, self._index = self._writer, None, None
        if writer:
            # A merge that fails loses nothing: its segments stay as they were.
            with suppress(Damaged), _guarded():
                writer.wait_merging_threads()


_updaters: dict[tuple[Path, int], Updater] = {}  # by folder and thread


@contextmanager
def updating(database: Database) -> Iterator[Updater]:
    """Keep the search index to this thread for as long as it writes."""
    holder = database.folder, threading.get_ident()
    with locked(database.folder / _LOCK, patience=inf), closing(Updater(database)) as updater:
        updater.catch_up()
        _updaters[holder] = updater
        try:
            yield updater
        finally:
            del _updaters[holder]


class Reader:
    """Searches the newest commit, and repairs the index when no writer is there to do it."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._turn = threading.Lock()
        self._opened: tuple[str, tantivy.Index] | None = None
        self._current: tuple[State, tantivy.Searcher] | None = None

    def run[T](self, search: Callable[[tantivy.Searcher], T]) -> T:
        with self._database.explained():
            folder, searcher = self._searcher()
            try:
                with _guarded():
                    return search(searcher)
            except Damaged:
                self._condemn(folder)
            with _guarded():
                return search(self._searcher()[1])

    def _condemn(self, folder: str) -> None:
        with self._database.transaction() as db:
            db.execute("UPDATE state SET search = '' WHERE search = ?", (folder,))

    def _searcher(self) -> tuple[str, tantivy.Searcher]:
        while True:
            state = State.of(self._database)
            if (current := self._current) and current[0] == state:
                return state.folder, current[1]
            with self._turn:
                searcher, caught_up = self._load(state)
            if searcher and caught_up:
                self._current = state, searcher
                return state.folder, searcher
            with locked(self._database.folder / _LOCK) as alone:
                if alone:
                    with closing(Updater(self._database)) as updater:
                        updater.catch_up()
                elif searcher:  # a writer is between its two commits: the last one stands
                    return state.folder, searcher
                elif own := _updaters.get((self._database.folder, threading.get_ident())):
                    own.close()  # this thread is the writer, and would wait for itself
                    own.catch_up()
                else:  # whoever holds the lock is rebuilding, or will at its next commit
                    time.sleep(0.05)

    def _load(self, state: State) -> tuple[tantivy.Searcher | None, bool]:
        try:
            with _guarded():
                if self._opened and self._opened[0] == state.folder:
                    self._opened[1].reload()
                else:
                    self._opened = state.folder, _open(self._database, state)
                searcher = self._opened[1].searcher()
                return searcher, state.is_in(searcher)
        except Damaged:
            self._opened = None
            return None, False

    def close(self) -> None:
        self._opened = self._current = None
