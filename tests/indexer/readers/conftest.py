from dataclasses import dataclass

import pytest

from namesakes.indexer import readers
from namesakes.records import Document, Problem


@dataclass
class Outcome:
    items: list

    def _of(self, kind):
        return [item for item in self.items if isinstance(item, kind)]

    @property
    def documents(self):
        return self._of(Document)

    @property
    def problems(self):
        return [(problem.position, problem.cause) for problem in self._of(Problem)]

    @property
    def skipped(self):
        return [item.reason for item in self._of(readers.Skipped)]

    @property
    def mapping(self):
        return self._of(readers.Columns)[0].mapping

    def each(self, field):
        return [getattr(document, field) for document in self.documents]


@pytest.fixture
def read_path():
    def read(path, **options):
        options = readers.ReadOptions(**options)
        items = []
        for item in readers.read(str(path), options):
            items += readers.parse(item, options) if isinstance(item, readers.Raw) else [item]
        return Outcome(items)

    return read


@pytest.fixture
def read(tmp_path, read_path):
    """Write a file, and read it."""

    def write_and_read(name, content, **options):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_path(path, **options)

    return write_and_read


@pytest.fixture
def convert():
    def to_documents(rows, source="rows", **options):
        return Outcome(list(readers.to_documents(rows, source, readers.ReadOptions(**options))))

    return to_documents
