"""Every release must open this index. Never make it again: write a migration instead."""

import gzip
import json
from pathlib import Path

import pytest

import namesakes
from tests.samples import CYCLIST, entities_of

FIXTURE = Path(__file__).parent / "format-1"


@pytest.fixture
def index(tmp_path):
    record = gzip.decompress((FIXTURE / "namesakes.sqlite.gz").read_bytes())
    (tmp_path / "namesakes.sqlite").write_bytes(record)
    with namesakes.open(tmp_path, create=False) as index:
        yield index


def test_it_holds_all_that_it_held(index):
    assert list(index.export()) == json.loads((FIXTURE / "export.json").read_bytes())


def test_it_is_searched_with_its_corrections(index):
    dentist, cyclist = index.search("ana ruiz").entities
    assert (dentist.documents, cyclist.label) == (3, "the climber")
    assert index.reviews("acme x200", facets={"version": ["3.1"]}).aspects[0].negative == 1


def test_a_correction_is_undone(index):
    index.undo(1)
    assert [one.documents for one in index.search("ana ruiz").entities] == [2, 2, 1]


def test_it_grows_and_keeps_its_ids(index):
    before = entities_of(index)
    index.add({"id": "new", "text": f"{CYCLIST[0]['text']} The peloton came in late."})
    assert entities_of(index) == before | {"new": before["cyclist-1"]}
