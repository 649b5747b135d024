"""The files of a built knowledge base. They are replaced whole, never changed in place."""

import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from namesakes.errors import BadRequest, Busy

FORMAT = 1
DATABASE = "namesakes-kb.sqlite"
_LOCK = "namesakes-kb.lock"
_UNFINISHED = "namesakes-kb.unfinished"

SCHEMA = f"""
PRAGMA user_version = {FORMAT};
CREATE TABLE facts (name TEXT PRIMARY KEY, value);
CREATE TABLE entries (id TEXT NOT NULL UNIQUE, digest INTEGER, data BLOB);
CREATE TABLE aliases (
    key TEXT, id TEXT, count INTEGER, is_name INTEGER, link_probability REAL, digest INTEGER,
    PRIMARY KEY (key, id)) WITHOUT ROWID;
CREATE TABLE names (
    key TEXT PRIMARY KEY, count INTEGER, link_probability REAL, digest INTEGER) WITHOUT ROWID;
CREATE TABLE people (
    surname TEXT, id TEXT, key TEXT, count INTEGER, PRIMARY KEY (surname, id)) WITHOUT ROWID;
CREATE TABLE in_links (id TEXT NOT NULL UNIQUE, sources BLOB);
"""


def filter_file(folder: Path, fingerprint: str) -> Path:
    return folder / f"namesakes-kb.{fingerprint}.filter"


def read_only(database: Path) -> str:
    return f"{database.resolve().as_uri()}?immutable=1"


def stamp(file: Path) -> str:
    """Differs whenever the file has been written to or replaced."""
    stat = file.stat()
    return ascii([str(file.resolve()), stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns])


@contextmanager
def building(folder: Path) -> Iterator[Path]:
    """Lock the folder and give a place for work files, which stays if the build is cut short."""
    if folder.exists() and not (folder.is_dir() and _is_ours(folder)):
        raise BadRequest(f"{folder} exists and is not a knowledge base; name a new or empty folder")
    work = folder / _UNFINISHED
    folder.mkdir(parents=True, exist_ok=True)
    # SQLite's lock is portable, and ends with the process that holds it.
    with closing(sqlite3.connect(folder / _LOCK, timeout=0, isolation_level=None)) as lock:
        try:
            lock.execute("BEGIN EXCLUSIVE")
        except sqlite3.OperationalError:
            raise Busy(f"another process is building the knowledge base in {folder}") from None
        work.mkdir(exist_ok=True)
        try:
            yield work
        except BadRequest:  # the same command would only fail again
            shutil.rmtree(work)
            raise
        shutil.rmtree(work)


def is_unfinished(folder: Path) -> bool:
    return (folder / _UNFINISHED).is_dir()


def _is_ours(folder: Path) -> bool:
    return (folder / DATABASE).is_file() or (folder / _LOCK).is_file() or not any(folder.iterdir())
