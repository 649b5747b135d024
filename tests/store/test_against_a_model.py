"""The embedded store takes short cuts in ordering and matching; plain Python checks them."""

import tempfile
from contextlib import closing

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from namesakes.store import open_store
from namesakes.store.query import AllOf, AnyOf, Facet, Mentions, Text
from tests.store.samples import commit, entity, record

# Each word is in the records whose number it divides, so some are common and some rare.
WORDS = {"every": 1, "second": 2, "third": 3, "twelfth": 12, "rare": 35}
NUMBERS = range(1, 106)
WORD = st.sampled_from(list(WORDS))
SOME_WORDS = st.lists(WORD, max_size=5, unique=True).map(tuple)
LEAVES = st.one_of(
    st.builds(Text, WORD),
    st.builds(Mentions, SOME_WORDS, st.just(2.0)),
    st.builds(Facet, st.just("word"), SOME_WORDS, st.just(3.0)),
)


def branches(children):
    some = st.lists(children, max_size=3).map(tuple)
    few = st.lists(children, max_size=1).map(tuple)
    return st.builds(AnyOf, some) | st.builds(AllOf, some, few, few)


QUERIES = st.recursive(LEAVES, branches, max_leaves=8)
# An entity's number of documents, or None to drop it.
CHANGES = st.dictionaries(st.sampled_from("abcdefgh"), st.none() | st.integers(1, 20), min_size=1)


def words_of(number):
    return [word for word, step in WORDS.items() if number % step == 0]


@pytest.fixture(scope="module")
def numbers(tmp_path_factory):
    with closing(open_store(tmp_path_factory.mktemp("numbers"), create=True)) as store:
        held = {str(number): words_of(number) for number in NUMBERS}
        commit(
            store,
            *(record(n, " ".join(w), entities=w, facets={"word": w}) for n, w in held.items()),
        )
        yield store, {word: store.find(Text(word), len(NUMBERS)).scores for word in WORDS}


def score(query, number, bm25):
    """None where it does not match."""

    def each(parts):
        return [score(part, number, bm25) for part in parts]

    match query:
        case Text(word):
            return bm25[word].get(str(number))
        case Mentions(words, weight) | Facet(_, words, weight):
            return weight if set(words) & set(words_of(number)) else None
        case AnyOf(parts):
            matching = [one for one in each(parts) if one is not None]
            return sum(matching) if matching else None
        case AllOf(parts, without, prefer):
            if None in each(parts) or any(one is not None for one in each(without)):
                return None
            return sum(filter(None, each(parts + prefer)))


@settings(max_examples=200)
@given(st.builds(AllOf, st.tuples(QUERIES, LEAVES)) | QUERIES)
def test_any_query_matches_and_scores_as_its_parts_say(numbers, query):
    store, bm25 = numbers
    scores = {str(number): score(query, number, bm25) for number in NUMBERS}
    expected = {id: one for id, one in scores.items() if one is not None}
    assert store.find(query, len(NUMBERS)).scores == pytest.approx(expected, abs=1e-4)
    assert store.count(query) == len(expected)


@settings(max_examples=25)
@given(st.lists(CHANGES, min_size=1, max_size=4), st.integers(1, 6))
def test_entities_stay_in_order_of_size_through_any_changes(changes, limit):
    sizes = {}
    with tempfile.TemporaryDirectory() as folder, closing(open_store(folder, True)) as store:
        for change in changes:
            commit(
                store,
                entities=[entity(id, size, blocks=["b"]) for id, size in change.items() if size],
                dropped=[id for id, size in change.items() if not size],
            )
            sizes = {id: size for id, size in (sizes | change).items() if size}
        lists = [
            store.named(["ruiz"], limit).get("ruiz", []),
            store.in_blocks(["b"], limit).get("b", []),
            store.most_mentioned("person", limit),
            store.starting("ana", limit),
        ]
        assert store.count_named(["ruiz"]).get("ruiz", 0) == len(sizes)
    expected = sorted(sizes, key=lambda id: (-sizes[id], id))[:limit]
    assert [[one.id for one in some] for some in lists] == [expected] * len(lists)
