"""Makes a folder hold exactly the given entries, redoing only those that changed."""

import os
import shutil
import sqlite3
from collections.abc import Callable, Iterable
from contextlib import closing
from hashlib import blake2b
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from zlib import crc32

import msgspec
import numpy as np

from namesakes.errors import NamesakesError
from namesakes.kb import layout
from namesakes.kb.base import KnowledgeBase, decode_entry
from namesakes.kb.entry import Entry, surname_of
from namesakes.kb.spotting import make_filter
from namesakes.text.folding import name_key

Keep = Callable[[Entry], bool]
_encode = msgspec.msgpack.Encoder(order="deterministic").encode

# Rows are appended here and sorted once: inserting them in random order would thrash the disk.
_STAGING = """
CREATE TABLE work.seen (id TEXT PRIMARY KEY, digest INTEGER) WITHOUT ROWID;
CREATE TABLE work.new_aliases (key, id, count, is_name, link_probability, digest);
CREATE TABLE work.new_people (surname, id, key, count);
CREATE TABLE work.new_links (id TEXT, source INTEGER);
CREATE TABLE work.lost_links (id TEXT, source INTEGER);
CREATE TABLE work.gone (id TEXT);
CREATE TABLE work.lost_keys (key TEXT);
CREATE TABLE work.left_out (key TEXT, count INTEGER);
"""
_MERGE = """
INSERT INTO aliases SELECT * FROM new_aliases ORDER BY key, id;
INSERT INTO people SELECT * FROM new_people ORDER BY surname, id;
DELETE FROM names WHERE key IN (SELECT key FROM lost_keys);
INSERT OR REPLACE INTO names
    SELECT key, sum(count), max(link_probability), sum(digest) FROM aliases {touched} GROUP BY key;
UPDATE names SET count = names.count + others.count
    FROM (SELECT key, sum(count) AS count FROM left_out GROUP BY key) AS others
    WHERE others.key = names.key;
"""
_TOUCHED = "WHERE key IN (SELECT key FROM lost_keys UNION ALL SELECT key FROM new_aliases)"


def link_number(id: str) -> int:
    """What stands for an entry in `KnowledgeBase.in_links`."""
    return crc32(id.encode())


def write(entries: Iterable[Entry], out: str | Path) -> KnowledgeBase:
    """Build a knowledge base from entries in memory. Of two with one ID, the first counts."""
    folder = Path(out)
    with layout.building(folder) as work, closing(Writer(folder, work)) as writer:
        for entry in entries:
            writer.add(entry)
        writer.finish()
    return KnowledgeBase.open(folder)


class Writer:
    """Works on a copy, so readers see the old knowledge base until `finish` swaps the new one in.

    Entries that `keep` rejects still count towards priors and in-links.
    """

    def __init__(self, folder: Path, work: Path, keep: Keep | None = None, afresh: bool = False):
        self._folder, self._keep = folder, keep
        self._draft, staging = work / "draft.sqlite", work / "staging.sqlite"
        self._draft.unlink(missing_ok=True)
        staging.unlink(missing_ok=True)
        self._updating = not (afresh or keep) and is_whole(folder)
        if self._updating:
            shutil.copyfile(folder / layout.DATABASE, self._draft)
        self._db = sqlite3.connect(self._draft)
        self._db.execute("ATTACH ? AS work", (str(staging),))
        for name in ("main", "work"):
            for setting in ("journal_mode = OFF", "synchronous = OFF", "cache_size = -131072"):
                self._db.execute(f"PRAGMA {name}.{setting}")
        self._db.executescript(_STAGING if self._updating else layout.SCHEMA + _STAGING)
        self.size = self.population = self._digest = 0

    def add(self, entry: Entry) -> bool:
        """False if an earlier, different entry has its ID."""
        run = self._db.execute
        data = _encode(entry)
        digest = int.from_bytes(blake2b(data, digest_size=8).digest(), signed=True)
        if not run("INSERT OR IGNORE INTO seen VALUES (?, ?)", (entry.id, digest)).rowcount:
            return bool(
                run("SELECT digest = ? FROM seen WHERE id = ?", (digest, entry.id)).fetchone()[0]
            )
        self.population += 1
        self._digest += digest
        if self._keep and not self._keep(entry):
            counts = ((key, count) for key, (count, _, _) in _aliases(entry).items())
            self._db.executemany("INSERT INTO left_out VALUES (?, ?)", counts)
            self._stage_links("new_links", entry)
            return True
        self.size += 1
        self._digest += digest >> 1
        if self._updating:
            old = run("SELECT digest FROM entries WHERE id = ?", (entry.id,)).fetchone()
            if old == (digest,):
                return True
            if old:
                self._remove(entry.id)
        self._insert(entry, digest, data)
        return True

    def finish(self) -> None:
        db = self._db
        if self._updating:
            db.execute(
                "INSERT INTO gone SELECT id FROM entries WHERE id NOT IN (SELECT id FROM seen)"
            )
            for (id,) in db.execute("SELECT id FROM gone"):
                self._remove(id)
        db.executescript(_MERGE.format(touched=_TOUCHED if self._updating else ""))
        self._merge_links()
        fingerprint = f"{self._digest % 2**64:016x}"
        facts = {"fingerprint": fingerprint, "size": self.size, "population": self.population}
        db.executemany("INSERT OR REPLACE INTO facts VALUES (?, ?)", facts.items())
        db.commit()
        (count,) = db.execute("SELECT count(*) FROM names").fetchone()
        table = self._draft.with_suffix(".filter")
        table.write_bytes(
            make_filter((key for (key,) in db.execute("SELECT key FROM names")), count)
        )
        db.close()
        current = layout.filter_file(self._folder, fingerprint)
        _publish(table, current)
        _publish(self._draft, self._folder / layout.DATABASE)
        # The one before stays, for a reader that has only just opened the old database.
        others = set(self._folder.glob(layout.filter_file(self._folder, "*").name)) - {current}
        for stale in sorted(others, key=lambda file: file.stat().st_mtime_ns)[:-1]:
            stale.unlink()

    def close(self) -> None:
        self._db.close()

    def _insert(self, entry: Entry, digest: int, data: bytes) -> None:
        db = self._db
        db.execute("INSERT INTO entries VALUES (?, ?, ?)", (entry.id, digest, data))
        aliases = _aliases(entry)
        short = digest >> 24  # so that a key's sum cannot overflow
        rows = [(key, entry.id, *row, short) for key, row in aliases.items()]
        db.executemany("INSERT INTO new_aliases VALUES (?, ?, ?, ?, ?, ?)", rows)
        if key := _person_key(entry):
            row = (surname_of(key), entry.id, key, sum(count for count, _, _ in aliases.values()))
            db.execute("INSERT INTO new_people VALUES (?, ?, ?, ?)", row)
        self._stage_links("new_links", entry)

    def _remove(self, id: str) -> None:
        db = self._db
        entry = decode_entry(
            db.execute("SELECT data FROM entries WHERE id = ?", (id,)).fetchone()[0]
        )
        db.execute("DELETE FROM entries WHERE id = ?", (id,))
        for key in _aliases(entry):
            db.execute("DELETE FROM aliases WHERE key = ? AND id = ?", (key, id))
            db.execute("INSERT INTO lost_keys VALUES (?)", (key,))
        if key := _person_key(entry):
            db.execute("DELETE FROM people WHERE surname = ? AND id = ?", (surname_of(key), id))
        self._stage_links("lost_links", entry)

    def _stage_links(self, table: str, entry: Entry) -> None:
        if entry.links:
            self._db.execute(
                f"INSERT INTO {table} SELECT value, ? FROM json_each(?)",
                (link_number(entry.id), msgspec.json.encode(entry.links).decode()),
            )

    def _merge_links(self) -> None:
        """Sources are kept with their repeats, so that removing one undoes exactly one link."""
        db = self._db
        for id, rows in groupby(db.execute("SELECT * FROM lost_links ORDER BY id"), itemgetter(0)):
            sources = np.sort(np.frombuffer(self._sources(id), "<u4"))
            lost = np.sort(np.array([source for _, source in rows], "<u4"))
            repeat = np.arange(len(lost)) - np.searchsorted(lost, lost)
            self._set_sources(
                id, np.delete(sources, np.searchsorted(sources, lost) + repeat).tobytes()
            )
        wanted = "WHERE id IN (SELECT id FROM entries)" if self._keep else ""
        query = f"SELECT id, group_concat(source, ' ') FROM new_links {wanted} GROUP BY id"
        for id, numbers in db.execute(query):
            new = np.fromstring(numbers, "<u4", sep=" ").tobytes()
            self._set_sources(id, self._sources(id) + new if self._updating else new)

    def _sources(self, id: str) -> bytes:
        row = self._db.execute("SELECT sources FROM in_links WHERE id = ?", (id,)).fetchone()
        return row[0] if row else b""

    def _set_sources(self, id: str, sources: bytes) -> None:
        if sources:
            self._db.execute("INSERT OR REPLACE INTO in_links VALUES (?, ?)", (id, sources))
        else:
            self._db.execute("DELETE FROM in_links WHERE id = ?", (id,))


def _aliases(entry: Entry) -> dict[str, tuple[int, bool, float | None]]:
    """For each key: its count, whether it is the entry's own name, and its link probability."""
    own = entry.name_keys()
    counts = dict.fromkeys(own, 0)
    probabilities: dict[str, float] = {}
    for alias in entry.aliases:
        if key := name_key(alias.text):
            counts[key] = counts.get(key, 0) + alias.count
            if alias.link_probability is not None:
                probabilities[key] = alias.link_probability
    return {key: (count or 1, key in own, probabilities.get(key)) for key, count in counts.items()}


def _person_key(entry: Entry) -> str:
    keys = entry.name_keys() if entry.type in ("person", None) else []
    return keys[-1] if keys and (entry.type or 1 <= keys[-1].count(" ") <= 4) else ""


def is_whole(folder: Path) -> bool:
    """Whether the folder holds a readable knowledge base that was not cut down."""
    try:
        with KnowledgeBase.open(folder) as old:
            return old.size == old.population
    except NamesakesError:
        return False


def _publish(draft: Path, target: Path) -> None:
    with draft.open("rb+") as file:
        os.fsync(file.fileno())
    draft.replace(target)
