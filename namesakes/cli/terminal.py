"""Printing users' text on a terminal."""

import re
import shutil
import sys
from collections.abc import Iterable

lazy from rich.console import Console
lazy from rich.text import Text

_WIDEST = 100
# Escape sequences, and the marks that reverse the text after them.
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def plain(text: str) -> str:
    """On one line, with a space for each character that a terminal would obey. Offsets hold."""
    return _CONTROL.sub(" ", text)


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def dotted(parts: Iterable[str | None]) -> str:
    return " · ".join(part for part in parts if part)


class Screen:
    """Lines on stdout, in colour where that is a terminal. No text is read as markup."""

    def __init__(self) -> None:
        if hasattr(sys.stdout, "reconfigure"):
            sys.stdout.reconfigure(errors="replace")
        self.width = max(40, min(_WIDEST, shutil.get_terminal_size((_WIDEST, 0)).columns))
        self._console: Console = Console(width=self.width)

    def line(self, *pieces: str | tuple[str, str], indent: int = 0) -> None:
        """Pieces are text or (text, style). Never broken, so that IDs and URLs can be copied."""
        self._console.print(_joined((" " * indent, *pieces)), soft_wrap=True)

    def paragraph(self, *pieces: str | tuple[str, str], indent: int = 0, hanging: str = "") -> None:
        """Wrapped, with `hanging` in the first line's indent."""
        text = _joined(pieces)
        for row in text.wrap(self._console, self.width - indent):
            row.rstrip()
            self._console.print(_joined([(hanging.ljust(indent), "dim")]) + row, soft_wrap=True)
            hanging = ""


def _joined(pieces: Iterable[str | tuple[str, str]]) -> Text:
    styled = [(piece, "") if isinstance(piece, str) else piece for piece in pieces]
    return Text.assemble(*((plain(text), style) for text, style in styled))
