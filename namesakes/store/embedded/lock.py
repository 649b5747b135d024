"""A lock between processes and threads that dies with its holder."""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path


@contextmanager
def locked(path: Path, patience: float = 0.0) -> Iterator[bool]:
    """Yield whether the lock was had within `patience` seconds.

    SQLite's file lock works on every platform, and unlike `flock` it is not inherited by forked
    workers, which could outlive a killed writer.
    """
    with closing(
        sqlite3.connect(path, timeout=0, isolation_level=None, check_same_thread=False)
    ) as db:
        yield _take(db, patience)


def _take(db: sqlite3.Connection, patience: float) -> bool:
    deadline = time.monotonic() + patience
    while True:
        try:
            db.execute("PRAGMA journal_mode = OFF")
            db.execute("BEGIN IMMEDIATE")
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                raise
            if time.monotonic() >= deadline:
                return False
            time.sleep(0.02)  # here rather than in SQLite, where Ctrl-C would not be heard
        else:
            return True
