import pytest
from elasticsearch.dsl import Q, Search

from namesakes.plugin.elasticsearch import enrich, open_companion, rewrite
from namesakes.plugin.server import create_app
from namesakes.web.access import Access
from tests.opensearch import call
from tests.samples import NAMESAKES, entities_of


@pytest.fixture
def site(elastic_location):
    for one in NAMESAKES:
        page = {"title": one["title"], "body": one["text"], "year": int(one["date"][:4])}
        call("PUT", f"{elastic_location}/_doc/{one['id']}?refresh", page)
    enrich(elastic_location, fields={"text": "body"})
    return elastic_location


def run(site, search):
    """Elastic's client talks to no other server, so its DSL's request is sent by hand."""
    hits = call("POST", f"{site}/_search", search.to_dict())["hits"]["hits"]
    return sorted(hit["_id"] for hit in hits)


def test_a_query_becomes_choices_and_a_clause_for_the_dsl(site):
    everyone = sorted(one["id"] for one in NAMESAKES)
    with open_companion(site) as companion:
        ruiz = entities_of(companion)
        asked = rewrite(companion, "Ana Ruiz")
        assert {choice.id for choice in asked.choices} == set(ruiz.values())
        assert run(site, Search().query(Q(asked.clause))) == everyone

        chosen = rewrite(companion, "Ana Ruiz", ruiz["dentist-1"], fields=["title^2", "body"])
        search = Search().query(Q(chosen.clause))
        assert run(site, search) == ["dentist-1", "dentist-2"]
        assert run(site, search.filter("range", year={"gte": 2020})) == ["dentist-2"]
        own = Search().query("match", body="crowns peloton").filter(Q(chosen.filter))
        assert run(site, own) == ["dentist-1"]

        for query, expected in {
            "ana ruiz -peloton": ["dentist-1", "dentist-2"],
            '"mountain stage"': ["cyclist-1"],
            "?!": [],
            "": everyone,
        }.items():
            assert run(site, Search().query(Q(rewrite(companion, query).clause))) == expected


def test_a_merge_holds_before_the_next_run(site):
    with open_companion(site) as companion:
        ruiz = entities_of(companion)
        companion.merge(ruiz["dentist-1"], ruiz["cyclist-1"])
        pages = create_app(companion, Access()).test_client()
        answer = pages.get("/api/expand", query_string={"entity": ruiz["dentist-1"]}).json
    assert answer["clause"] == rewrite(f"{site}-namesakes", "", ruiz["dentist-1"]).clause
    assert len(run(site, Search().query(Q(answer["clause"])))) == 4
