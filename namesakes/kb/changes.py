"""Which names mean something else than they did, between versions of a knowledge base."""

import sqlite3
import weakref
from collections.abc import Iterable, Iterator, Set
from contextlib import closing
from pathlib import Path

from namesakes.kb import layout
from namesakes.kb.entry import surname_of
from namesakes.text.names import core_words


def write_ledger(folder: Path, ledger: Path) -> None:
    """Note each key with a digest of its entries: a folder may be rebuilt behind our back."""
    draft = ledger.with_suffix(".draft")
    draft.unlink(missing_ok=True)
    with closing(sqlite3.connect(draft.resolve().as_uri(), uri=True)) as db:
        db.execute("ATTACH ? AS kb", (layout.read_only(folder / layout.DATABASE),))
        db.execute("CREATE TABLE ledger (key TEXT PRIMARY KEY, digest INTEGER) WITHOUT ROWID")
        db.execute("INSERT INTO ledger SELECT key, digest FROM names")
        db.commit()
    draft.replace(ledger)


class ChangedKeys(Set[str]):
    """A set in a temporary file, as it may hold every name in Wikipedia. It iterates in order."""

    def __init__(self, keys: Iterable[str]) -> None:
        self._db = sqlite3.connect("", check_same_thread=False)
        weakref.finalize(self, self._db.close)
        self._db.execute("CREATE TABLE keys (key TEXT PRIMARY KEY) WITHOUT ROWID")
        rows = ((form,) for key in keys for form in _forms(key))
        self._size = self._db.executemany("INSERT OR IGNORE INTO keys VALUES (?)", rows).rowcount

    def __iter__(self) -> Iterator[str]:
        for (key,) in self._db.execute("SELECT key FROM keys ORDER BY key"):
            yield key

    def __contains__(self, key: object) -> bool:
        return bool(self._db.execute("SELECT 1 FROM keys WHERE key = ?", (key,)).fetchone())

    def __len__(self) -> int:
        return self._size


def differing_keys(ledger: Path, other: Path | None) -> Iterator[str]:
    """All of the first ledger's keys, if there is no other."""
    with closing(sqlite3.connect(layout.read_only(ledger), uri=True)) as db:
        query = "SELECT key FROM ledger"
        if other:
            db.execute("ATTACH ? AS other", (layout.read_only(other),))
            half = "SELECT key FROM (SELECT * FROM {}.ledger EXCEPT SELECT * FROM {}.ledger)"
            query = f"{half.format('main', 'other')} UNION ALL {half.format('other', 'main')}"
        for (key,) in db.execute(query):
            yield key


def _forms(key: str) -> set[str]:
    """Documents say "John Smith" and "Acme" for the entries John F. Smith and Acme Ltd."""
    first, _, rest = key.partition(" ")
    forms = {key, " ".join(core_words(key))}
    return forms | {f"{first} {surname_of(rest)}"} if " " in rest else forms
