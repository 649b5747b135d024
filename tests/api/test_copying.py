import json

import pytest

import namesakes
from namesakes.api import copying
from namesakes.api.copying import copy
from namesakes.errors import BadRequest, Busy, NotFound
from namesakes.indexer.summary import Progress
from tests.samples import NAMESAKES, entities_of
from tests.store.samples import record


@pytest.fixture
def origin(tmp_path):
    with namesakes.open(tmp_path / "origin") as index:
        index.add(NAMESAKES)
        ruiz = entities_of(index)
        index.move("cyclist-2", ruiz["cyclist-2"])
        index.merge(ruiz["dentist-1"], ruiz["cyclist-1"])
        yield index


def contents(index):
    store = index.store
    return list(store.scan()), list(store.scan_entities()), store.judgements(), store.counts()


def test_there_and_back_keeps_ids_corrections_and_pending_work(origin, location, tmp_path):
    with origin.store.writer() as writer:
        writer.stage([record("unfinished")])
    assert copy(origin.store.location, location).added == 4
    copy(location, tmp_path / "back")
    with namesakes.open(location) as there, namesakes.open(tmp_path / "back") as back:
        assert contents(there) == contents(back) == contents(origin)
        for index in (origin, there):
            index.undo()
            assert index.add(NAMESAKES).unchanged == 4
        assert list(there.export()) == list(origin.export())


def test_the_knowledge_base_comes_along(empty_index, tmp_path, elastic_location):
    (tmp_path / "kb.jsonl").write_text(json.dumps({"id": "Q1", "name": "Movistar"}))
    empty_index.add(NAMESAKES, kb=tmp_path / "kb.jsonl")
    copy(empty_index.store.location, elastic_location)
    with namesakes.open(elastic_location) as there:
        assert there.add(NAMESAKES).reannotated == 0


def test_an_interrupted_copy_is_finished_by_the_same_command(origin, location, monkeypatch):
    class Interrupting(Progress):
        def advance(self, documents, share=None):
            raise KeyboardInterrupt

    monkeypatch.setattr(copying, "_BATCH_ITEMS", 3)
    with pytest.raises(KeyboardInterrupt):
        copy(origin.store.location, location, Interrupting())
    origin.remove("dentist-2")
    copy(origin.store.location, location)
    with namesakes.open(location) as there:
        assert contents(there) == contents(origin)


def test_nothing_is_overwritten(origin, location):
    with namesakes.open(location) as there:
        there.add({"id": "dentist-1", "text": "Its own."})
        for destination in (location, f"{origin.store.location}/"):
            with pytest.raises(BadRequest):
                copy(origin.store.location, destination)
        assert [one["text"] for one in there.export()] == ["Its own."]


def test_a_missing_or_busy_origin_makes_no_destination(origin, tmp_path):
    with pytest.raises(NotFound):
        copy(tmp_path / "missing", tmp_path / "new")
    with origin.store.writer(), pytest.raises(Busy):
        copy(origin.store.location, tmp_path / "new")
    assert not (tmp_path / "new").exists()
