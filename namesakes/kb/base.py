"""Looking things up in a built knowledge base."""

import mmap
import sqlite3
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, Self

import msgspec
import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from namesakes.errors import BadRequest, NamesakesError, NotFound
from namesakes.kb import layout, spotting
from namesakes.kb.entry import Entry
from namesakes.text.bags import distinct

MOST_CANDIDATES = 500
_PAGE_CACHE_KB = 8000
decode_entry = msgspec.msgpack.Decoder(Entry).decode


class Candidate(Struct, frozen=True, gc=False):
    id: str
    count: int  # at least 1
    prior: float  # its share of the key's count
    is_name: bool  # the key is its own name, not just an alias


class Meanings(Struct, frozen=True, gc=False):
    """What one name key can mean."""

    key: str
    count: int
    link_probability: float | None  # known only where the source had running text
    candidates: tuple[Candidate, ...]  # highest count first, then by ID


class Person(Struct, frozen=True, gc=False):
    id: str
    key: str  # of the name, given names first
    count: int  # over all its aliases


class KnowledgeBase:
    """Read-only. Look-ups are cached, and leave out what they do not find.

    Threads may share one; each process opens its own.
    """

    def __init__(self, folder: Path, database: sqlite3.Connection) -> None:
        self.folder = folder
        self._database = database
        facts = dict(self._rows("SELECT name, value FROM facts"))
        self.fingerprint: str = facts["fingerprint"]
        self.size: int = facts["size"]
        # Milne and Witten's |W|: it counts the entries that a cut-down build left out.
        self.population: int = facts["population"]
        with layout.filter_file(folder, self.fingerprint).open("rb") as file:
            self._filter = memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))
        self._meanings = _Cache(self._read_meanings, lambda found: len(found.candidates), 100_000)
        self._people = _Cache(self._read_people, len, 100_000)
        self._entries = _Cache(self._read_entry, _weigh, 20_000)
        self._in_links = _Cache(self._read_in_links, lambda found: len(found) // 50, 150_000)

    @classmethod
    def open(cls, folder: str | Path) -> Self:
        folder = Path(folder)
        if not (folder / layout.DATABASE).is_file():
            if layout.is_unfinished(folder):
                raise NotFound(f"{folder} is half built; run the same `kb build` to finish it")
            raise NotFound(f"{folder} holds no knowledge base; make one with `namesakes kb build`")
        try:
            database = sqlite3.connect(
                layout.read_only(folder / layout.DATABASE), uri=True, check_same_thread=False
            )
            database.execute(f"PRAGMA cache_size = -{_PAGE_CACHE_KB}")
            (version,) = database.execute("PRAGMA user_version").fetchone()
            if version == layout.FORMAT:
                return cls(folder, database)
        except (sqlite3.DatabaseError, OSError, KeyError, ValueError) as error:
            raise _damaged(folder, error) from error
        database.close()
        raise BadRequest(
            f"the knowledge base in {folder} has format {version}, and this release reads "
            f"format {layout.FORMAT}; build it again"
        )

    def meanings(self, key: str) -> Meanings | None:
        """By `name_key`."""
        if not spotting.may_be_key(self._filter, key):
            return None
        return self._meanings.get([key]).get(key)

    def entries(self, ids: Iterable[str]) -> dict[str, Entry]:
        return self._entries.get(ids)

    def people(self, surnames: Iterable[str]) -> dict[str, tuple[Person, ...]]:
        """By a folded name's last word, highest count first. Untyped entries may be people."""
        return self._people.get(surnames)

    def in_links(self, ids: Iterable[str]) -> dict[str, NDArray[np.uint32]]:
        """The entries that link to each, as sorted, distinct `link_number`s."""
        return self._in_links.get(ids)

    def may_open(self, word: str) -> bool:
        """False only if no alias starts with this folded word."""
        return spotting.may_open(self._filter, word)

    def likely_keys(self, tokens: Iterable[Sequence[str]]) -> Iterator[tuple[int, str]]:
        """The aliases that a text starts with, and a few false ones, each with its length.

        A token is given as its `folded_words`. The database is not asked.
        """
        return spotting.likely_keys(self._filter, tokens)

    def scan(self) -> Iterator[Entry]:
        """Every entry in ID order."""
        for (data,) in self._database.execute("SELECT data FROM entries ORDER BY id"):
            yield decode_entry(data)

    def close(self) -> None:
        self._database.close()
        self._filter.release()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _rows(self, query: str, *values: object) -> list[Any]:
        try:
            return self._database.execute(query, values).fetchall()
        except sqlite3.DatabaseError as error:
            raise _damaged(self.folder, error) from error

    def _read_meanings(self, key: str) -> Meanings | None:
        rows = self._rows(
            "SELECT names.count, names.link_probability, id, aliases.count, is_name"
            " FROM names JOIN aliases USING (key) WHERE key = ?"
            f" ORDER BY aliases.count DESC, id LIMIT {MOST_CANDIDATES}",
            key,
        )
        if not rows:
            return None
        total, link_probability = rows[0][:2]
        found = (Candidate(id, count, count / total, bool(own)) for _, _, id, count, own in rows)
        return Meanings(key, total, link_probability, tuple(found))

    def _read_people(self, surname: str) -> tuple[Person, ...] | None:
        rows = self._rows(
            "SELECT id, key, count FROM people WHERE surname = ?"
            f" ORDER BY count DESC, id LIMIT {MOST_CANDIDATES}",
            surname,
        )
        return tuple(Person(*row) for row in rows) or None

    def _read_entry(self, id: str) -> Entry | None:
        rows = self._rows("SELECT data FROM entries WHERE id = ?", id)
        return decode_entry(rows[0][0]) if rows else None

    def _read_in_links(self, id: str) -> NDArray[np.uint32] | None:
        rows = self._rows("SELECT sources FROM in_links WHERE id = ?", id)
        return distinct(np.frombuffer(rows[0][0], "<u4")) if rows else None


class _Cache[T]:
    """Remembers misses too, and starts afresh when full. A unit of weight is about 200 bytes."""

    def __init__(self, read: Callable[[str], T | None], weigh: Callable[[T], int], room: int):
        self._read, self._weigh, self._room = read, weigh, room
        self._known: dict[str, T | None] = {}
        self._weight = 0

    def get(self, keys: Iterable[str]) -> dict[str, T]:
        if self._weight > self._room:
            self._known, self._weight = {}, 0
        known = self._known
        found = {}
        for key in keys:
            if key not in known:
                value = known[key] = self._read(key)
                self._weight += 1 if value is None else 2 + self._weigh(value)
            if (value := known[key]) is not None:
                found[key] = value
        return found


def _weigh(entry: Entry) -> int:
    items = len(entry.aliases) + len(entry.links) + len(entry.keyphrases) + len(entry.categories)
    return 3 + items // 2 + len(entry.text) // 200


def _damaged(folder: Path, error: Exception) -> NamesakesError:
    return NamesakesError(f"the knowledge base in {folder} is damaged ({error}); build it again")
