"""The work database of a build from dumps. Every commit in it is a place to resume from."""

import sqlite3
from collections.abc import Callable, Iterator
from pathlib import Path

from namesakes.records import Problem

Progress = Callable[[str, int, int], None]  # a step, how much of it is done, and out of what
FINISHED = -1

_SCHEMA = """
CREATE TABLE job (signature TEXT);
CREATE TABLE steps (name TEXT PRIMARY KEY, position INTEGER);
CREATE TABLE problems (file, position, cause);
CREATE TABLE articles (page TEXT PRIMARY KEY, data BLOB);
CREATE TABLE texts (words BLOB);
CREATE TABLE redirects (page TEXT, title TEXT, target TEXT);
CREATE TABLE anchors (target TEXT, key TEXT, text TEXT, count INTEGER);
CREATE TABLE uses (key TEXT, linked INTEGER, seen INTEGER);
CREATE TABLE items (id TEXT PRIMARY KEY, data BLOB);
CREATE TABLE sitelinks (page TEXT, id TEXT);
"""


class Staging:
    """`signature` stands for the sources and settings: work done for another is thrown away."""

    def __init__(self, work: Path, signature: str) -> None:
        self.db = sqlite3.connect(work / "dumps.sqlite")
        if not self._is_for(signature):
            self.db.close()
            for file in work.glob("dumps.sqlite*"):
                file.unlink()
            self.db = sqlite3.connect(work / "dumps.sqlite")
            self.db.executescript(_SCHEMA)
            self.db.execute("INSERT INTO job VALUES (?)", (signature,))
            self.db.commit()
        self.db.execute("PRAGMA cache_size = -262144")
        self.resumed = bool(self.db.execute("SELECT 1 FROM steps").fetchone())

    def position(self, step: str) -> int:
        row = self.db.execute("SELECT position FROM steps WHERE name = ?", (step,)).fetchone()
        return row[0] if row else 0

    def reach(self, step: str, position: int) -> None:
        self.db.execute("INSERT OR REPLACE INTO steps VALUES (?, ?)", (step, position))
        self.db.commit()

    def once(self, step: str, script: str) -> None:
        if self.position(step) != FINISHED:
            self.db.executescript(f"BEGIN; {script}")
            self.reach(step, FINISHED)

    def report(self, file: str, position: str, cause: str) -> None:
        self.db.execute("INSERT INTO problems VALUES (?, ?, ?)", (file, position, cause))

    def problems(self) -> Iterator[Problem]:
        return (Problem(*row) for row in self.db.execute("SELECT * FROM problems"))

    def close(self) -> None:
        self.db.close()

    def _is_for(self, signature: str) -> bool:
        try:
            return bool(self.db.execute("SELECT * FROM job").fetchone() == (signature,))
        except sqlite3.DatabaseError:
            return False
