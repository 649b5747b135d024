import tracemalloc
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from namesakes.text import name_spans, network, sentences
from namesakes.text.tagging import MODELS, load_tagger
from namesakes.text.tokens import tokenize


def tag(text, lang="en"):
    return load_tagger(lang).tag([text])[0]


def excerpt(tagged, first, last):
    return tagged.text[tagged.starts[first] : tagged.ends[last - 1]]


def names(text, lang="en"):
    tagged = tag(text, lang)
    return [(excerpt(tagged, name.first, name.last), name.type) for name in tagged.names]


def test_types():
    assert names("Ana Ruiz of the Acme Corporation flew to Lisbon with French friends.") == [
        ("Ana Ruiz", "person"),
        ("Acme Corporation", "organization"),
        ("Lisbon", "place"),
        ("French", "other"),
    ]
    assert names("I bought the Canon PowerShot A620.") == [("Canon PowerShot A620", "product")]


@pytest.mark.parametrize(
    ("text", "person"),
    [
        ("The prize went to ANA RUIZ last year.", "ANA RUIZ"),
        ("ANA RUIZ WINS THE RACE", "ANA RUIZ"),
        ("Dentist Ana Ruiz Opens New Clinic", "Ana Ruiz"),
        ("The clinic was opened by Ana\nRuiz on Monday.", "Ana\nRuiz"),
        ("Name\tRole\nAna Ruiz\tDentist\n", "Ana Ruiz"),
        ("12\tAna\tRuiz\t41:07\n", "Ana\tRuiz"),
        ("Ana Ruiz", "Ana Ruiz"),
        ("Ruiz, Ana", "Ruiz, Ana"),
        ("😀😀 Ana Ruiz won 🎉", "Ana Ruiz"),
        ("We met Dr. Ana M. Ruiz's patients.", "Ana M. Ruiz"),
        ("A book by J. R. Okafor.", "J. R. Okafor"),
        ("He praised Tom Baker Jr. for it.", "Tom Baker Jr."),
        ("The coach, Piet van der Berg, resigned.", "Piet van der Berg"),
        ("... posted by Ana Ruiz ... comments (3) ...", "Ana Ruiz"),
    ],
)
def test_a_person_however_written(text, person):
    assert names(text) == [(person, "person")]


@pytest.mark.parametrize(
    "title",
    [
        "{} Discography",
        "{} Concert Tickets",
        "{} Marriage License",
        "{}'s Home Page",
        "Photographer {}",
        "By {} | Staff Writer",
        "{} (II)",
    ],
)
@pytest.mark.parametrize("person", ["Ana Ruiz", "Tom Baker", "Mei Ling Okafor"])
def test_a_name_in_a_title_stops_at_common_words(title, person):
    assert names(title.format(person))[0] == (person, "person")


def test_confidence_counts_doubt_about_the_type():
    def confidence(*types):
        guess = name_spans.Guess(0, 1, 1.0, list(types), 1.0)
        return name_spans.settle(tokenize("Lincoln", "en"), [guess], [])[0].confidence

    assert (confidence(0, 0, 1, 0, 0), confidence(0.3, 0.1, 0.6, 0, 0)) == (1, 0.6)


def test_lines_and_cells_part_names():
    found = names("Staff\nAna Ruiz\nTom Baker\tMei Chen\nContact Us")
    assert [name for name, _ in found] == ["Ana Ruiz", "Tom Baker", "Mei Chen"]


def test_one_person_three_ways():
    text = 'Ana Ruiz is a dentist. The register lists her as Ruiz, Ana. Ms Ruiz said "no".'
    assert names(text) == [("Ana Ruiz", "person"), ("Ruiz, Ana", "person"), ("Ruiz", "person")]


def test_a_surname_keeps_its_type():
    found = names("Tom Lincoln, a baker, retired. Lincoln has two shops.")
    assert found == [("Tom Lincoln", "person"), ("Lincoln", "person")]


@pytest.mark.parametrize(
    "parts",
    [
        ["Mr. Smith left the U.S. in May. ", "He is back."],
        ["The zoom is great.", "The lens is not."],
        ["i love it. ", "the battery lasts for days!! ", "buy one"],
        ["Nice phone<br>", "Bad battery"],
        ["A title\n\n", "and its text"],
        ["Home\n", "About Us\n", "Ana Ruiz\tDentist\n", "Tom Baker\tNurse"],
        ["The council voted on Monday to build a second bridge over the\nriver near the mill."],
    ],
)
def test_sentences(parts):
    tagged = tag("".join(parts))
    found = [excerpt(tagged, first, last) for first, last in pairwise(tagged.sentences)]
    assert found == [part.removesuffix("<br>").strip() for part in parts]


def test_parts_of_speech():
    expected = ["DET", "NOUN", "VERB", "ADV", "ADP", "ADJ", "NOUN", "CCONJ", "PRON", "VERB", "PRON"]
    assert tag("the battery drains quickly in cold weather and i hate it").pos == expected


def test_dutch():
    assert names("Gisteren sprak minister Jan van der Meer in Utrecht met Philips.", "nl")[:2] == [
        ("Jan van der Meer", "person"),
        ("Utrecht", "place"),
    ]
    assert tag("de bediening was traag", "nl").pos == ["DET", "NOUN", "AUX", "ADJ"]


def test_a_language_without_a_model():
    tagged = tag("Η Άννα μένει εδώ.\n\nΕίναι γιατρός.", "el")
    assert (tagged.lang, set(tagged.pos), tagged.sentences) == ("el", {"X"}, [0, 5, 8])


def test_full_names_are_found_in_a_language_without_a_model():
    text = "Eine Umfassende Renovierung plant Herbert Diess in Wolfsburg."
    assert names(text, "de") == [("Herbert Diess", "person")]


PIECES = [
    "Ana",
    "Ruiz",
    "the",
    "'s",
    ",",
    ". ",
    " ",
    " ",
    " ",
    "\n",
    "\n\n",
    "\t",
    "😀",
    "\ud800",
    "\0",
]
TEXTS = st.text() | st.lists(st.sampled_from(PIECES), max_size=60).map("".join)


@given(TEXTS, st.sampled_from(["en", "nl", "de"]))
def test_any_text_is_well_formed(text, lang):
    tagged = tag(text, lang)
    assert len(tagged.pos) == len(tagged.words)
    assert tagged.sentences == sorted({0, *tagged.sentences, len(tagged.words)})
    assert all(one.last <= other.first for one, other in pairwise(tagged.names))
    for name in tagged.names:
        assert 0 <= name.first < name.last <= len(tagged.words)
        assert not any(name.first < start < name.last for start in tagged.sentences)
        assert "\n\n" not in excerpt(tagged, name.first, name.last)


@given(st.lists(TEXTS, max_size=6))
def test_the_batch_changes_nothing(texts):
    texts = ["Tom Baker met " * 338, *texts]  # ends at the edge of the network's first block
    assert load_tagger("en").tag(texts) == [tag(text) for text in texts]


def test_forgetting_words_changes_nothing(monkeypatch):
    text = " ".join(f"Ana Ruiz won {number}." for number in range(3000))
    expected = tag(text)
    monkeypatch.setattr(network, "_REMEMBERED_WORDS", 1500)
    tagger = type(load_tagger("en"))("en", network.Network(MODELS / "en.npz"))
    assert tagger.tag([text]) == [expected]


def test_a_long_text_loses_no_name_and_needs_little_memory():
    text = "It rained all day, so Ana Ruiz stayed at home.\n" * 5000 + "Then came Tom Baker"
    tracemalloc.start()
    tagged = tag(text)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert len(tagged.names) == 5001
    assert tagged.names[-1].last == len(tagged.words)
    assert peak < 100 * len(text)


@pytest.mark.parametrize("text", ["Ana Ruiz " * 4500, "A" + "a" * 40_000, "Ana-" * 10_000])
def test_nothing_is_endless(text):
    tagged = tag(text)
    assert all(len(name) <= name_spans.MOST_CHARACTERS for name, _ in names(text))
    longest = max(last - first for first, last in pairwise(tagged.sentences))
    assert longest <= sentences.MOST_TOKENS + name_spans.MOST_TOKENS
