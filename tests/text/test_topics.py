import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from namesakes.errors import BadRequest, NotFound
from namesakes.text.bags import ranges
from namesakes.text.profiles import find_phrases, property_key
from namesakes.text.tagging import load_tagger
from namesakes.text.topics import MANIFEST, SHIPPED, load_topics

TEXT = (
    "She released her first album in Amsterdam, "
    "and her single topped the charts in the Netherlands."
    "\n\nHe scored two goals for Bayern Munich in the Bundesliga after a loan spell in Hamburg."
)


@pytest.fixture(scope="module")
def tagged():
    return load_tagger("en").tag([TEXT])[0]


def test_a_querys_strongest_topic_is_about_its_subject():
    model = load_topics()
    vector = model.vector("pitcher for the baseball team")
    assert "baseball" in model.words(max(vector, key=vector.get))


@pytest.mark.parametrize("text", ["", "the of and", "qwzx", "John Smith"])
def test_function_words_and_personal_names_have_no_topics(text):
    assert load_topics().vector(text) == {}


def test_each_context_gets_its_own_properties(tagged):
    (_, singer), (_, player) = load_topics().describe([(tagged, [[0], [1]])], [True, True])
    assert "nationality:dutch" in singer
    assert {"profession:footballer", "nationality:german"} == set(player)
    assert not set(singer) & set(player)


def test_a_context_is_described_alike_whatever_comes_with_it(tagged):
    model = load_topics()
    (other,) = load_tagger("en").tag(["She painted landscapes in oil."])
    texts = [(tagged, [[1], [], [0, 1]]), (other, []), (other, [[0]])]
    alone = [model.describe([(text, [one])], [True])[0] for text, each in texts for one in each]
    assert model.describe(texts * 70, [True] * 280) == alone * 70
    assert alone[1] == ({}, {})
    assert alone[2][0] == model.vector(TEXT)


def test_only_people_get_properties(tagged):
    (topics, none), (_, some) = load_topics().describe([(tagged, [[0], [1]])], [False, True])
    assert topics
    assert none == {}
    assert "profession:footballer" in some


@given(st.lists(st.integers(0, 3000), max_size=300))
def test_a_vector_holds_at_most_ten_shares_strongest_first(rows):
    model = load_topics()
    shares = list(model.vector(" ".join(model.vocabulary.words[row] for row in rows)).values())
    assert len(shares) <= 10
    assert shares == sorted(shares, reverse=True)
    assert all(share > 0 for share in shares)
    assert sum(shares) < 1.06


def test_a_description_names_properties():
    profiles = load_topics().profiles
    named = profiles.named_in(["film", "director", "from", "the", "netherlands"])
    assert [profiles.keys[at] for at in named] == ["profession:film director", "nationality:dutch"]


def test_the_longest_phrase_wins():
    phrases = {"player", "hockey player", "ice hockey player", "coach"}
    words = ["an", "ice", "hockey", "player", "and", "coach"]
    assert find_phrases(words, phrases) == ["ice hockey player", "coach"]


def test_property_keys_hold_no_dots():
    assert property_key("Affiliation", "St. Mary's: M.I.T.") == "affiliation:st marys m i t"


@given(st.lists(st.tuples(st.integers(0, 50), st.integers(0, 5))))
def test_ranges_are_joined(pairs):
    starts, lengths = np.array(pairs, int).reshape(-1, 2).T
    assert ranges(starts, lengths).tolist() == [i for a, n in pairs for i in range(a, a + n)]


def test_a_missing_or_damaged_model_is_named(tmp_path):
    with pytest.raises(NotFound, match="holds no topic model"):
        load_topics(tmp_path)
    (tmp_path / MANIFEST).write_bytes((SHIPPED / MANIFEST).read_bytes())
    (tmp_path / "weights.npz").write_bytes(b"PK\3\4 cut short")
    with pytest.raises(BadRequest, match=r"weights\.npz cannot be read"):
        load_topics(tmp_path)


def test_a_query_needs_only_numpy():
    code = (
        "import sys; from namesakes.text.topics import load_topics; load_topics().vector('beer');"
        "sys.exit(any(name in sys.modules for name in ('scipy', 'sklearn')))"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
