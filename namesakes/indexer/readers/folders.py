"""The files in a folder."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from namesakes.indexer.readers.items import Skipped
from namesakes.records import Problem
from namesakes.text.tables.streams import printable


def is_hidden(name: str) -> bool:
    """What operating systems, editors and version control leave in folders."""
    return name.startswith((".", "~$")) or name in ("__MACOSX", "Thumbs.db", "desktop.ini")


def files_in(root: Path, exclude: Iterable[str | Path]) -> Iterator[Path | Skipped | Problem]:
    """In name order. Links are followed, but not to what has been seen or lies above the root.

    Every path lies in the root, so that removing or synchronising the root covers them all.
    """
    root = Path(os.path.realpath(root))
    seen = {os.path.realpath(path) for path in (*exclude, *root.parents)}
    waiting = [str(root)]
    while waiting:
        given = waiting.pop()
        real = os.path.realpath(given)
        if real in seen:
            continue
        seen.add(real)
        path = Path(real if real == given or Path(real).is_relative_to(root) else given)
        try:
            if path.is_file():
                yield path
            elif not path.is_dir():
                yield Skipped("broken link or special file")
            elif not (path / "namesakes.sqlite").exists():
                entries = (str(entry) for entry in path.iterdir() if not is_hidden(entry.name))
                waiting += sorted(entries, reverse=True)
        except OSError as error:
            yield Problem(printable(str(path)), "", error.strerror or str(error))
