import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from namesakes.errors import BadRequest
from namesakes.search.parsing import parse
from namesakes.search.request import LONGEST_QUERY
from tests.search.collection import build, ids

PIECES = ["michael", "Jackson", "ruiz", "the", "北京", "\ud800", "\0", *"\"“-,' *():\\"]
QUERIES = st.one_of(st.text(), st.lists(st.sampled_from(PIECES), max_size=12).map("".join))


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    return build(tmp_path_factory.mktemp("keywords"))


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ("touring", ["s2", "w2"]),
        ("tour stage", ["s2"]),
        ("tour -stage", ["w2"]),
        ('tour -"the stage"', ["w2"]),
        ('"belgian beer"', ["w1"]),
        ('"beer belgian"', []),
        ("“belgian beer", ["w1"]),
        ("belgian-beer", ["w1"]),
        ("what about the distillery", ["w2"]),
        ("door tax", []),
        ("?!", []),
    ],
)
def test_words_phrases_and_exclusions(index, query, found):
    assert ids(index.search(query)) == found


def test_any_word_is_enough_on_request(index):
    assert ids(index.search("whisky surgery", any_word=True)) == ["d1", "w2"]


def test_an_empty_result_names_the_word_to_blame(index):
    assert index.search("whisky xylophone").absent_words == ["xylophone"]


def test_an_empty_query_lists_everything_newest_first(index):
    result = index.search("", limit=2, page=2)
    assert ([hit.id for hit in result.hits], result.total, result.pages) == (["w1", "s1"], 21, 11)


def test_filters(index):
    assert ids(index.search("jackson", since="1991", until="1992-06")) == ["s2", "w1"]
    assert ids(index.search("battery", facets={"site": ["shop.example", "other"]})) == ["r1"]
    assert ids(index.search("stage", type="organization")) == ["c1", "s2"]


def test_the_values_on_offer_are_those_of_the_hits(index):
    filters = index.search("michael jackson", offers=True).filters
    assert {name: [(o.value, o.count) for o in offers] for name, offers in filters.items()} == {
        "year": [("1992", 2), ("1991", 1), ("1988", 1)],
        "lang": [("en", 7)],
        "type": [("person", 2)],
    }


def test_a_near_duplicate_points_at_the_first(index):
    hits = index.search("eggs").hits
    assert {hit.id: hit.duplicate_of for hit in hits if hit.duplicate_of} == {"cake1": "cake0"}


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("query", "x" * (LONGEST_QUERY + 1)),
        ("limit", -1),
        ("page", 0),
        ("page", 10**30),
        ("since", "last year"),
        ("until", "2019-13"),
        ("type", "animal"),
        ("order", "doubt"),
    ],
)
def test_a_bad_parameter_is_named(index, name, value):
    with pytest.raises(BadRequest, match=name):
        index.search(**{name: value})


def test_the_longest_query_is_answered(index):
    assert index.search(("jackson " * LONGEST_QUERY)[:LONGEST_QUERY]).total


@given(QUERIES)
def test_any_string_is_a_query(index, query):
    result = index.search(query, offers=True)
    assert len(result.hits) == min(10, result.total)
    assert msgspec.json.encode([result, index.suggest(query), index.expand(query)])


@given(st.text(alphabet='ab -"“”,\n'))
def test_terms_lie_in_order_and_lose_no_letter(query):
    terms = parse(query)
    edges = [edge for term in terms for edge in (term.start, term.end)]
    assert edges == sorted(edges)
    assert all(term.text in query[term.start : term.end] for term in terms)
    assert [c for t in terms for c in t.text if c.isalpha()] == [c for c in query if c.isalpha()]
