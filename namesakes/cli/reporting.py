"""Progress and the closing summary of a run, on stderr."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

import click

from namesakes.cli.terminal import counted, plain
from namesakes.indexer.summary import Progress, Summary
from namesakes.store.protocol import Counts

_MAX_MAPPINGS = 10


class _Display(Progress):
    """One line that rewrites itself on a terminal; in a log, a line now and then."""

    def __init__(self) -> None:
        self._live = sys.stderr.isatty()
        self.begin("", None)

    def begin(self, stage: str, total: int | None) -> None:
        self._stage, self._total, self._done, self._share = stage, total, 0, 0.0
        self._started = self._shown = time.monotonic()
        if stage and self._live:
            self._show(f"{stage} …")

    def advance(self, documents: int, share: float | None = None) -> None:
        self._done += documents
        self._share = self._done / self._total if self._total else share or self._share
        now = time.monotonic()
        if now - self._shown < (0.2 if self._live else 5) or self._done == self._total:
            return
        self._shown, spent = now, now - self._started
        line = f"{self._stage}: {counted(self._done, 'document')}, {self._done / spent:,.0f}/s"
        if self._share:
            left = timedelta(seconds=round(spent * max(0, 1 / self._share - 1)))
            line += f", {min(self._share, 1):.0%}, {left} left"
        self._show(line)

    def _show(self, line: str) -> None:
        self.clear()
        click.echo(line, err=True, nl=not self._live)

    def clear(self) -> None:
        if self._live:
            click.echo("\r\x1b[K", err=True, nl=False)


@contextmanager
def progress_display() -> Iterator[Progress]:
    display = _Display()
    try:
        yield display
    finally:
        display.clear()


def print_summary(summary: Summary, counts: Counts | None) -> None:
    """`counts` are those of the index afterwards; a dry run has none."""
    lines = [f"Left out: {problem}" for problem in summary.problems]
    lines += [f"Read {columns}" for columns in summary.columns[:_MAX_MAPPINGS]]
    if (more := len(summary.columns) - _MAX_MAPPINGS) > 0:
        lines.append(f"… and the columns of {counted(more, 'more file')}")
    changes = {
        "new": summary.added,
        "changed": summary.updated,
        "unchanged": summary.unchanged,
        "annotated again": summary.reannotated,
        "removed": summary.removed,
    }
    told = ", ".join(f"{count:,} {what}" for what, count in changes.items() if count)
    if counts:
        lines.append(f"Documents: {told or 'none'} ({summary.seconds:.1f} s).")
    elif summary.updated or summary.unchanged or summary.removed:
        lines.append(f"Documents: {told}; nothing was stored.")
    else:
        lines.append(f"Would read {counted(summary.added, 'document')}; nothing was stored.")
    if summary.spared:
        spared = counted(summary.spared, "missing document")
        lines.append(
            f"Kept {spared}: --sync removes nothing from a file that it cannot read whole."
        )
    if summary.skipped:
        reasons = ", ".join(f"{why} ({count:,})" for why, count in summary.skipped.most_common())
        lines.append(f"Held no document: {reasons}.")
    if counts:
        held = counted(counts.documents, "document")
        entities = counted(sum(counts.entities.values()), "entity", "entities")
        lines.append(f"The index holds {held} and {entities}.")
    if summary.problems:
        lines.append(f"{counted(len(summary.problems), 'problem')}, listed above.")
    click.echo("\n".join(map(plain, lines)), err=True)
