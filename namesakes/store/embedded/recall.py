"""What was slow to read, kept for the next reader under a key that no change can outlive."""

from collections.abc import Callable, Collection, Hashable
from time import perf_counter
from typing import Any

from tantivy import Searcher

from namesakes.store.embedded.database import Database, among, record_decoder

_MOST_BYTES = 48 * 2**20  # as stored
_SLOW = 0.001  # seconds
_MOST_SECONDS = 10.0  # of searching; answers are about as large as they were slow


class Answers:
    """The searches of one commit. The slowest are for the names that most people ask about."""

    def __init__(self) -> None:
        self._kept: tuple[Searcher | None, dict[Hashable, Any]] = None, {}
        self._seconds = 0.0

    def get[T](self, question: Hashable, search: Callable[[Searcher], T], searcher: Searcher) -> T:
        owner, kept = self._kept
        if owner is not searcher or self._seconds > _MOST_SECONDS:
            kept = {}
            self._kept, self._seconds = (searcher, kept), 0.0
        if (answer := kept.get(question)) is None:
            start = perf_counter()
            answer = search(searcher)
            if (seconds := perf_counter() - start) >= _SLOW:
                kept[question] = answer
                self._seconds += seconds
        return answer


class Recall:
    """Decoded records, by row: each filter on a summary reads the same thousands again.

    A rewritten record gets a new row.
    """

    def __init__(self, database: Database) -> None:
        self._database = database
        self._kept: dict[type, dict[int, Any]] = {}
        self._bytes = 0

    def records_as[T](self, ids: Collection[str], shape: type[T]) -> dict[str, T]:
        if self._bytes > _MOST_BYTES:
            self._kept, self._bytes = {}, 0
        kept, decode = self._kept.setdefault(shape, {}), record_decoder(shape)
        with self._database.snapshot() as db:
            rows = among(db, "SELECT id, n FROM records WHERE id IN ({})", ids)
            unread = [n for _, n in rows if n not in kept]
            for n, body in among(db, "SELECT n, body FROM records WHERE n IN ({})", unread):
                kept[n] = decode(body)
                self._bytes += len(body)
        return {id: kept[n] for id, n in rows}
