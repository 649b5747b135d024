import pytest

from namesakes.store import derived
from namesakes.store.query import AllOf, AnyOf, Dated, Facet, Mentions, Text
from tests.store.samples import commit, found, record


@pytest.mark.parametrize(
    ("lang", "text", "query"),
    [
        ("en", "She was running late", "runs"),
        ("en", "José Müller’s café", "JOSE muller cafe"),
        ("en", "O'Neill spoke", "oneill"),
        ("en", "Łódź", "lodz"),
        ("en", "great.The lens", "great"),
        ("nl", "De boeken liggen hier", "boek"),
        ("de", "Die Straße", "strasse"),
        ("fr", "l'homme arrive", "homme"),
        ("ru", "Привет, Москва", "москва"),
        ("zh", "我在北京大学读书", "北京"),
        ("ja", "東京タワーに行きました", "タワー"),
        ("ko", "서울에서 만나요", "서울"),
        ("hi", "भारत एक देश है", "भारत"),
        ("", "unknown tongue", "tongue"),
    ],
)
def test_words_are_found(store, lang, text, query):
    commit(store, record("a", text, lang=lang), record("b", "京北 other", lang=lang))
    assert found(store, Text(query)) == ["a"]


def test_one_languages_stem_does_not_match_in_another(store):
    commit(store, record("en", "a boek"), record("nl", "een boek", lang="nl"))
    assert found(store, Text("boeken")) == ["nl"]


def test_title_and_product_are_searched_but_no_phrase_joins_them(store):
    commit(store, record("a", "lens", title="Sharp", product="PowerShot"))
    assert found(store, AllOf((Text("sharp"), Text("powershot"), Text("lens")))) == ["a"]
    joined = [Text(f"{a} {b}", 1) for a in ("sharp", "powershot") for b in ("lens", "powershot")]
    assert found(store, AnyOf(tuple(joined))) == []


def test_a_phrase_keeps_its_order_and_may_allow_a_gap(store):
    commit(store, record("a", "ana ruiz"), record("b", "ruiz ana"), record("c", "ana m. ruiz"))
    assert found(store, Text("ana ruiz")) == ["a"]
    assert sorted(found(store, Text("ana ruiz", slop=1))) == ["a", "c"]


def test_bm25_prefers_the_frequent_in_the_short(store):
    commit(store, record("a", "beer " + "x " * 50), record("b", "beer beer"), record("c", "beer x"))
    assert found(store, Text("beer")) == ["b", "c", "a"]


def test_parts_combine(store):
    commit(store, record("a", "red fish"), record("b", "red bird"), record("c", "blue fish"))
    assert found(store, AllOf((Text("red"),), without=(Text("fish"),))) == ["b"]
    assert found(store, AllOf(without=(Text("red"),))) == ["c"]
    assert found(store, AllOf((Text("red"),), prefer=(Text("bird"),))) == ["b", "a"]
    assert sorted(found(store, AnyOf((Text("bird"), Text("blue"))))) == ["b", "c"]
    assert store.count(AllOf(prefer=(Text("bird"),))) == 3


@pytest.mark.parametrize("query", [AnyOf(()), Text("?!"), Mentions(()), Facet("absent", ("x",))])
def test_an_empty_query_matches_nothing(store, query):
    commit(store, record("a"))
    assert (found(store, query), store.count(query)) == ([], 0)


def test_mentions_filter_and_weigh(store):
    commit(store, record("a", entities=["1"]), record("b", entities=["2"]), record("c"))
    assert found(store, Mentions(tuple(map(str, range(2, 3000))))) == ["b"]
    assert found(store, AllOf((Text("words"),), prefer=(Mentions(("2",), 1.0),)))[0] == "b"


@pytest.mark.parametrize("value", ["3.2.8", "A b", "2020-01-01T00:00:00Z", "5", "é" * 40_000])
def test_facets_match_and_count_exact_values(store, value):
    name = "app.version (x)"
    commit(store, record("a", facets={name: [value]}), record("b", facets={name: ["a"]}))
    assert found(store, Facet(name, (value,))) == ["a"]
    counts = store.count_values(AllOf(), [name, "absent"], 5)
    assert counts == {name: {value[: derived.LONGEST_VALUE]: 1, "a": 1}, "absent": {}}


def test_values_are_counted_among_the_matches(store):
    commit(
        store,
        record("a", "Ana x", entities=["1", "2", "2"], date="2019-05-01"),
        record("b", "Ana x", entities=["2", "3"], date="2019"),
        record("c", "Eva y", entities=["3"], date="2020"),
    )
    counts = store.count_values(Facet(derived.NAME, ("ana",)), [derived.ENTITY, derived.YEAR], 2)
    assert list(counts[derived.ENTITY].items()) == [("2", 2), ("1", 1)]
    assert counts[derived.YEAR] == {"2019": 2}


def test_dates_filter_and_order(store):
    dates = {"a": "2019-03-04", "b": None, "c": "2019", "d": "1850-01"}
    commit(store, *(record(id, date=date) for id, date in dates.items()))
    assert found(store, Dated(20190101, 20190304), order="newest") == ["a", "c"]
    assert found(store, AllOf(), order="oldest") == ["d", "c", "a", "b"]
    assert found(store, AllOf(), order="newest") == ["a", "c", "d", "b"]


def test_doubt_puts_the_least_confident_first(store):
    sure, unsure = (record(str(c), entities=["1"], confidence=c) for c in (0.9, 0.4))
    commit(store, record("none"), sure, unsure)
    assert found(store, AllOf(), order="doubt") == ["0.4", "0.9", "none"]


def test_pages_of_tied_scores_neither_overlap_nor_skip(store):
    for wave in range(3):
        commit(store, *(record(f"{wave}-{n}") for n in range(90)))
    pages = [store.find(Text("words"), 35, offset) for offset in range(0, 300, 35)]
    seen = [id for page in pages for id in page.scores]
    assert len(seen) == len(set(seen)) == 270
    assert {page.total for page in pages} == {270}


def test_a_slop_of_two_lets_a_pair_swap_places(store):
    commit(store, record("a", "Ruiz, Ana"), record("b", "Ruiz met Ana"), record("c", "Ana Ruiz"))
    assert sorted(found(store, Text("ana ruiz", slop=2))) == ["a", "c"]


def test_a_long_phrase_must_match_to_its_end(store):
    opening = "one two " * 10
    commit(store, record("a", opening + "three four"), record("b", opening + "four three"))
    assert found(store, Text(opening + "three four")) == ["a"]
    assert found(store, Text("two " + opening)) == []
