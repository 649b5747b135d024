import pytest
from hypothesis import given
from hypothesis import strategies as st

from namesakes.search.previews import LENGTH, Previewer
from tests.search.collection import build, marked
from tests.store.samples import record


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    return build(tmp_path_factory.mktemp("previews"))


def preview(index, query, id, **options):
    return next(hit for hit in index.search(query, **options).hits if hit.id == id).snippet


def test_a_name_is_previewed_by_its_r_context(index):
    snippet = preview(index, "michael jackson", "s1")
    assert snippet.text == "Michael Jackson sang from his new album all night."
    assert (snippet.kind, marked(snippet)) == ("context", ["Michael Jackson"])


def test_the_other_words_pick_the_sentence(index):
    snippet = preview(index, "michael jackson beers", "w1")
    assert snippet.text == "Few knew Belgian beer as Jackson did."
    assert marked(snippet) == ["beer", "Jackson"]


def test_the_small_words_of_a_question_are_not_highlighted(index):
    assert marked(preview(index, "what was michael jackson", "w2")) == ["M. Jackson"]


def test_an_emoji_does_not_shift_a_highlight(index):
    assert marked(preview(index, "ana ruiz", "d1")) == ["Ana Ruíz"]


def test_a_plain_match_gets_a_keyword_snippet(index):
    snippet = preview(index, "michael jackson", "stray")
    assert (snippet.kind, marked(snippet)) == ("keyword", ["michael", "jackson"])


def test_a_review_shows_its_supporting_sentence(index):
    snippet = preview(index, "powershot", "r1")
    assert (snippet.text, snippet.kind, snippet.polarity) == (
        "The lens is very sharp.",
        "supporting",
        "positive",
    )


@pytest.mark.parametrize(
    ("query", "facets"), [("powershot batteries", {}), ("canon", {"aspect": ["battery"]})]
)
def test_a_reviews_preview_follows_the_query(index, query, facets):
    snippet = preview(index, query, "r1", facets=facets)
    assert (snippet.text, snippet.polarity) == ("The battery dies within an hour.", "negative")


@pytest.mark.parametrize(
    ("lang", "written", "query"),
    [
        ("en", "Éclairs", "eclair"),
        ("en", "O'Neill's", "oneill"),
        ("en", "dying", "die"),
        ("nl", "boeken", "boek"),
        ("ru", "Москва", "москва"),
        ("zh", "北京", "北京"),
    ],
)
def test_a_word_is_highlighted_deep_in_a_document(lang, written, query):
    text = "Some filler here. " * 500 + f"Then came {written} at last. " + "More filler. " * 50
    snippet = Previewer(record("a", text, lang=lang), [query]).of_keywords()
    assert snippet.text.startswith("Then came") and marked(snippet) == [written]


@given(
    st.lists(st.sampled_from(["beer", "Bé", " ", "\n", ". ", "😀", "<br>", "x" * 150]), max_size=60)
)
def test_a_preview_is_a_short_piece_of_its_document(pieces):
    text = "".join(pieces)
    snippet = Previewer(record("a", text), ["beer"]).of_keywords()
    assert len(snippet.text) <= LENGTH + len("…  …")
    assert snippet.text.strip("… ") in " ".join(text.replace("<br>", " ").split())
    assert all(word == "beer" for word in marked(snippet))
    assert snippet.highlights or "beer" not in text.split()
