"""What a run of the indexer did, and how it tells of its progress."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from namesakes.records import Document, Problem
lazy from namesakes.indexer.readers import Advance, Columns, Item, Skipped


@dataclass
class Summary:
    added: int = 0
    updated: int = 0
    unchanged: int = 0
    removed: int = 0
    spared: int = 0  # not removed by a sync, because their file could not be read whole
    reannotated: int = 0  # stored documents, after a change of models or knowledge base
    skipped: Counter[str] = field(default_factory=Counter)  # records with no document, by reason
    problems: list[Problem] = field(default_factory=list)  # documents that were left out
    # Which column was read as what. Unquoted, the dataclass would import the readers.
    columns: "list[Columns]" = field(default_factory=list)  # noqa: UP037
    seconds: float = 0.0

    def sort_out(self, items: Iterable[Item]) -> list[Document]:
        """Take note of all that is not a document, and return the documents."""
        documents = []
        for item in items:
            if isinstance(item, Document):
                documents.append(item)
            elif isinstance(item, Problem):
                self.problems.append(item)
            elif isinstance(item, Skipped):
                self.skipped[item.reason] += 1
            elif isinstance(item, Columns):
                self.columns.append(item)
        return documents


class Progress:
    """Hears of a run as it goes. This one says nothing."""

    def begin(self, stage: str, total: int | None) -> None:
        """A stage starts, of `total` documents if that is known."""

    def advance(self, documents: int, share: float | None = None) -> None:
        """More documents are done; `share` estimates how much of the stage that makes."""


class Gauge:
    """Tells how far a run is through its sources, though reading is ahead of annotating."""

    def __init__(self, progress: Progress, size: int | None) -> None:
        self._progress, self._size = progress, size
        self._bytes = self._read = self._done = 0

    def read(self, items: Iterable[Item]) -> None:
        for item in items:
            if isinstance(item, Advance):
                self._bytes += item.bytes
            elif isinstance(item, Document):
                self._read += 1

    def done(self, documents: int) -> None:
        self._done += documents
        share = None
        if self._size and self._read:
            share = self._bytes / self._size * self._done / self._read
        self._progress.advance(documents, share)
