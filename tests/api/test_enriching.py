"""Annotating an index that belongs to a site."""

import pytest

import namesakes
from namesakes.api.enriching import enrich, open_companion
from namesakes.errors import NamesakesError
from namesakes.plugin.elasticsearch import PROPERTIES
from namesakes.store.elastic import foreign
from tests.opensearch import call, indices_at
from tests.samples import CYCLIST, NAMESAKES, entities_of

PAGES = {
    one["id"]: {"headline": one["title"], "article": {"prose": one["text"]}, "views": 7}
    for one in NAMESAKES
}
FIELDS = {"text": "article.prose"}


def publish(url, pages, **index):
    if index:
        call("PUT", url, index)
    for id, page in pages.items():
        call("PUT", f"{url}/_doc/{id}", page)
    call("POST", f"{url}/_refresh")


def hits(url):
    call("POST", f"{url}/_refresh")
    return call("POST", f"{url}/_search", {"size": 100, "version": True})["hits"]["hits"]


def sources(url):
    return {hit["_id"]: hit["_source"] for hit in hits(url)}


def entities(url):
    return {id: one.get("namesakes", {}).get("entities") for id, one in sources(url).items()}


@pytest.fixture
def site(elastic_location):
    publish(elastic_location, PAGES)
    return elastic_location


def test_only_our_fields_are_added_and_a_second_run_writes_nothing(site):
    assert enrich(site, fields=FIELDS).written == 4
    with open_companion(site) as companion:
        assert entities(site) == companion.entity_ids(list(PAGES))
    after = sources(site)
    assert all(page.pop("namesakes")["topics"] for page in after.values())
    assert after == PAGES
    again = enrich(site)
    assert (again.written, again.summary.unchanged) == (0, 4)
    assert {hit["_version"] for hit in hits(site)} == {2}


def test_a_dry_run_counts_and_changes_nothing(site, proxy):
    assert enrich(proxy.location, fields=FIELDS, dry_run=True).written == 4
    enrich(site, fields=FIELDS)
    call("DELETE", f"{site}/_doc/dentist-1")
    publish(site, {"dentist-2": PAGES["dentist-2"], "new": PAGES["cyclist-1"]})
    done = enrich(proxy.location, dry_run=True)
    assert (done.written, done.summary.added, done.summary.removed) == (2, 1, 1)
    assert all(one.method == "GET" or "/_search" in one.path for one in proxy.calls)


def test_the_next_run_picks_up_changes_and_corrections(site):
    enrich(site, fields=FIELDS)
    with open_companion(site) as companion:
        moved = companion.move("cyclist-2", entities_of(companion)["cyclist-2"]).entities[-1]
        call("DELETE", f"{site}/_doc/dentist-1")
        for id, text in (("dentist-2", "Tom Baker sells fish."), ("cyclist-1", "")):
            edit = {"headline": "", "article": {"prose": text}}
            call("POST", f"{site}/_update/{id}", {"doc": edit})
        publish(site, {"new": PAGES["dentist-1"]})
        summary = enrich(site).summary
        assert (summary.added, summary.updated, summary.removed) == (1, 1, 2)
        assert entities(site) == companion.entity_ids(["new", *PAGES]) | {"cyclist-1": None}
    assert moved in entities(site)["cyclist-2"]
    assert "namesakes" not in sources(site)["cyclist-1"]
    assert enrich(site).written == 0  # so no topic of the old text stayed behind


@pytest.mark.parametrize("suffix", ["", "-again"], ids=["same IDs", "new IDs"])
def test_fields_that_a_rebuild_behind_an_alias_wiped_come_back(elastic_location, suffix):
    server, _, alias = elastic_location.rpartition("/")
    publish(f"{elastic_location}-v1", PAGES, aliases={alias: {}})
    enrich(elastic_location, fields=FIELDS)
    before = entities(elastic_location)
    call("DELETE", f"{server}/{alias}-v1")
    pages = {id + suffix: page for id, page in PAGES.items()}
    publish(f"{elastic_location}-v2", pages, aliases={alias: {}})
    enrich(elastic_location)
    assert entities(elastic_location) == {id + suffix: ids for id, ids in before.items()}


def test_indices_behind_an_alias_may_share_ids_and_use_routing(elastic_location):
    aliases = {elastic_location.rpartition("/")[2]: {}}
    mappings = {"dynamic": "strict", "properties": {"body": {"type": "text"}}}
    for name, body in (("a", "Tom Baker sells fish."), ("b", CYCLIST[0]["text"])):
        index = {"aliases": aliases, "mappings": mappings, "settings": {"number_of_shards": 3}}
        publish(f"{elastic_location}-{name}", {"1?routing=shop": {"body": body}}, **index)
    assert enrich(elastic_location).written == 2
    first, second = (entities(f"{elastic_location}-{name}")["1"] for name in "ab")
    assert first and second and set(first).isdisjoint(second)


def test_a_document_that_changed_meanwhile_is_left_alone(site, proxy):
    edited = {"article": {"prose": "Tom Baker sells fish."}}

    def rule(request):
        if b'"update"' in request.body:
            publish(site, {"dentist-1": edited})
            call("DELETE", f"{site}/_doc/dentist-2")
        return request.forward()

    proxy.rule = rule
    done = enrich(proxy.location, fields=FIELDS)
    assert (done.written, done.changed_meanwhile, done.summary.problems) == (2, 2, [])
    assert sources(site)["dentist-1"] == edited
    assert "dentist-2" not in sources(site)


def test_a_lost_page_is_not_taken_for_deleted_documents(site, proxy, monkeypatch):
    monkeypatch.setattr(foreign, "_PAGE", 1)
    enrich(site, fields=FIELDS)
    lost = []

    def rule(request):
        outcome = request.forward()
        if request.path == "/_search/scroll" and not lost:
            return lost.append(outcome)
        return outcome

    proxy.rule = rule
    summary = enrich(proxy.location).summary
    assert (len(lost), summary.unchanged, summary.removed) == (1, 4, 0)


def test_awkward_documents_are_read_or_named(elastic_location):
    pages = {
        "list": {"post": [{"text": "Tom Baker sells fish."}, {"text": ["In Leeds.", None]}]},
        "dotted": {"post.text": "Tom Baker \ud83d sells fish."},
        "stars": {"post": {"text": "Fine."}, "stars": 11},
        "taken": {"post": {"text": "Tom Baker sells fish."}, "namesakes": None},
        "empty": {},
    }
    publish(elastic_location, pages | {"empty": {"other": 1}}, mappings={"dynamic": False})
    fields = {"text": "post.text", "rating": "stars"}
    summary = enrich(elastic_location, fields=fields, rating_scale=5).summary
    assert [problem.position for problem in summary.problems] == ["id stars"]
    assert {id for id, ids in entities(elastic_location).items() if ids} == {
        "list",
        "dotted",
        "taken",
    }


@pytest.mark.parametrize(
    ("mappings", "fields", "message"),
    [
        ({"_source": {"excludes": ["views"]}}, FIELDS, "an update would lose them"),
        ({"properties": {"namesakes": {"type": "text"}}}, FIELDS, "another mapping"),
        ({}, {"text": "prosa"}, "no such column, only .*article.prose"),
        ({"properties": {"body": {"type": "text"}}}, {}, "no document .* has text in body"),
    ],
)
def test_what_cannot_be_done_safely_is_refused(elastic_location, mappings, fields, message):
    publish(elastic_location, PAGES, mappings=mappings)
    before = hits(elastic_location)
    with pytest.raises(NamesakesError, match=message):
        enrich(elastic_location, fields=fields)
    assert hits(elastic_location) == before
    assert len(indices_at(elastic_location)) == 1


def test_a_copy_made_with_our_mapping_needs_no_writing(site, tmp_path):
    enrich(site, tmp_path / "companion", fields=FIELDS)
    enriched = sources(site)
    call("DELETE", site)
    publish(site, enriched, mappings={"properties": PROPERTIES})
    assert enrich(site, tmp_path / "companion").written == 0


def test_an_index_of_ours_is_not_enriched(elastic_location):
    namesakes.open(elastic_location).close()
    with pytest.raises(NamesakesError, match="namesakes made it"):
        enrich(elastic_location)
