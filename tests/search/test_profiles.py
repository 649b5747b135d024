import pytest
from scipy.stats import chi2_contingency

from namesakes.errors import NotFound
from namesakes.search.related import log_likelihood
from namesakes.search.sampling import estimate_values
from namesakes.store.query import AllOf
from tests.search.collection import build
from tests.store.samples import commit, record


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    return build(tmp_path_factory.mktemp("profiles"))


def test_a_profile(index):
    profile = index.entity("old-singer")
    assert profile.entity.id == "singer"
    assert list(profile.spellings.items()) == [("Michael Jackson", 2), ("Jackson", 1)]
    assert profile.timeline == {"1988": 1, "1989": 0, "1990": 0, "1991": 0, "1992": 2}
    assert ([card.id for card in profile.namesakes], profile.namesakes_total) == (["writer"], 1)


def test_related_entities_come_with_their_documents_and_canonical_ids(index):
    related = index.entity("cyclist").related
    assert [(r.entity.id, r.shared, r.documents) for r in related] == [
        ("gm", 1, ["c1"]),
        ("singer", 1, ["s3"]),
    ]


def test_only_well_founded_properties_are_shown(index):
    assert [(p.name, p.value) for p in index.entity("dentist").properties] == [
        ("profession", "dentist")
    ]


def test_log_likelihood_agrees_with_scipy():
    table = [[12, 18], [28, 942]]
    expected = chi2_contingency(table, correction=False, lambda_="log-likelihood").statistic
    assert log_likelihood(12, 30, 40, 1000) == pytest.approx(expected)
    assert log_likelihood(1, 500, 500, 1000) < 0


def test_who_takes_a_name_or_an_id(index):
    assert [profile.entity.id for profile in index.who("Ruiz, Ana")] == ["cyclist", "dentist"]
    assert [profile.entity.id for profile in index.who("gm")] == ["gm"]
    with pytest.raises(NotFound):
        index.who("nobody at all")


def test_a_document_says_why(index):
    first, second = index.document("s2").decisions
    assert (first.entity.id, first.reason) == ("singer", "shares the tour with 1 document")
    assert index.document("s2", "general motors").decisions == [second]
    assert index.document("s3").decisions[0].entity.id == "singer"


def test_the_doubtful_come_least_sure_first_with_alternatives(index):
    doubts = [(d.document, [card.id for card in d.alternatives]) for d in index.doubtful()]
    assert doubts == [("s2", ["writer"]), ("w2", ["singer"])]
    assert [doubt.document for doubt in index.doubtful(1, offset=1)] == ["w2"]


def test_the_overview_lists_names_as_people_write_them(index):
    overview = index.overview()
    assert overview.most_mentioned["person"][0].id == "singer"
    assert [(n.name, n.entities) for n in overview.most_ambiguous] == [
        ("Ana Ruiz", 2),
        ("Michael Jackson", 2),
    ]


def test_info(index):
    info = index.info()
    assert (info.documents, info.sources) == (21, {"notes": 20, "shop": 1})
    assert (info.first_date, info.last_date) == ("1988-07-14", "1992-09")
    assert info.entities == {"person": 7, "organization": 1, "product": 1}


def test_many_matches_are_counted_from_a_sample(tmp_path):
    store = build(tmp_path).store
    commit(store, *(record(str(n), facets={"third": [str(n % 3 == 0)]}) for n in range(3000)))
    counts, estimated = estimate_values(store, AllOf(), 3000, ["third"], 5, most_read=1000)
    assert estimated
    assert counts["third"] == pytest.approx({"True": 1000, "False": 2000}, rel=0.15)


def test_a_misspelt_name_gets_a_hint(index):
    with pytest.raises(NotFound, match="did you mean Michael Jackson"):
        index.who("michael jakson")
