"""What users find on the server, and what the server's limits do."""

from contextlib import closing

import pytest

import namesakes
from namesakes.errors import NamesakesError
from namesakes.store import analysis, open_store
from namesakes.store.query import Text
from tests.opensearch import call
from tests.samples import NAMESAKES, entities_of
from tests.store.samples import commit, entity, found, record


@pytest.fixture
def index(elastic_location):
    with namesakes.open(elastic_location) as index:
        index.add(NAMESAKES)
        yield index


def ids_found(index, query):
    hits = call("POST", f"{index.store.location}/_search", {"query": query})["hits"]["hits"]
    return sorted(hit["_source"]["id"] for hit in hits)


def test_users_can_query_entities_and_topics_themselves(index):
    ruiz = entities_of(index)
    ours = sorted(id for id, entity in ruiz.items() if entity == ruiz["dentist-1"])
    assert ids_found(index, {"term": {"namesakes.entities": ruiz["dentist-1"]}}) == ours
    topic = next(t for one in next(index.export(["cyclist-1"]))["entities"] for t in one["topics"])
    assert "cyclist-1" in ids_found(index, {"rank_feature": {"field": f"namesakes.topics.{topic}"}})
    assert ids_found(index, {"query_string": {"query": "tooth"}}) == ["dentist-2"]


def test_scores_are_those_of_the_embedded_store(index, ruiz_index):
    ours, theirs = (one.store.find(Text("peloton"), 5).scores for one in (index, ruiz_index))
    assert len(ours) == 2
    assert ours == pytest.approx(theirs, rel=0.05)


def test_an_id_past_the_servers_limit_is_reported(index):
    summary = index.add([{"id": "x" * 40_000, "text": "long"}, {"id": "y", "text": "short"}])
    assert (summary.added, len(summary.problems)) == (1, 1)
    assert "longer than the server's limit" in summary.problems[0].cause


def test_a_change_that_can_never_be_applied_stops_no_later_writer(elastic_location):
    with closing(open_store(elastic_location, create=True)) as store:
        with pytest.raises(NamesakesError, match="longer than the server's limit"):
            commit(store, record("a"), entities=[entity("x" * 40_000)])
        commit(store, record("b"))
        assert found(store, Text("words")) == ["b"]


@pytest.mark.parametrize("any_word", [False, True])
def test_a_pasted_page_is_a_valid_query(index, any_word):
    words = " ".join(f"w{number}" for number in range(400))
    index.add({"id": "page", "text": words})
    assert [hit.id for hit in index.search(words, any_word=any_word).hits] == ["page"]


def test_tokens_of_another_version_are_made_again(elastic_location, monkeypatch):
    with closing(open_store(elastic_location, create=True)) as store:
        with monkeypatch.context() as old:
            old.setattr(analysis.Analyser, "spaced", lambda self, text: text)
            commit(store, record("a", "Running"))
        marks = {"namesakes": {"format": 1, "analysis": "old"}}
        call("PUT", f"{elastic_location}/_mapping", {"_meta": marks})
        assert found(store, Text("runs")) == []
        commit(store)
        assert found(store, Text("runs")) == ["a"]
