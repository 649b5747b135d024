import pytest

from namesakes.indexer.linking import Linker
from namesakes.kb import Alias, Entry
from namesakes.text.tagged import Name
from namesakes.text.tagging import load_tagger

ENTRIES = [
    Entry("kylo", "Kylo Ren", "person", "character in the Star Wars films"),
    Entry("wars", "Star Wars", "other", "science fiction film series"),
    Entry("bbc", "BBC", "organization", "British broadcaster"),
    Entry("wildlife", "BBC Wildlife", "product", "magazine about wildlife"),
    Entry(
        "obama", "Barack Obama", "person", "president", aliases=[Alias("@POTUS44"), Alias("Obama")]
    ),
    Entry("marathon", "New York City Marathon", "other", "annual marathon race"),
    Entry("house", "White House", "place", "residence of the president"),
    Entry("rt", "RT", "organization", "Russian television network"),
    Entry("who", "The Who", "organization", "rock band"),
    Entry("apple", "Apple", "organization", "technology company"),
    Entry("learning", "Machine learning"),
    Entry("night", "Last Night", "other", aliases=[Alias("last night", 3, link_probability=0.001)]),
]


@pytest.fixture
def spot(make_kb):
    """The names found when the tagger has found just `tagged_as`."""
    linker = Linker(make_kb(ENTRIES))

    def run(text, *tagged_as):
        (tagged,) = load_tagger("en").tag([text])
        firsts = [tagged.words.index(name.split()[0]) for name in tagged_as]
        tagged.names = [
            Name(first, first + len(name.split()), "organization")
            for first, name in zip(firsts, tagged_as, strict=True)
        ]
        return [text[tagged.starts[n.first] : tagged.ends[n.last - 1]] for n in linker.spot(tagged)]

    return run


@pytest.mark.parametrize(
    ("text", "spelling", "expected"),
    [
        ("cannot wait to see #kyloren again", "kyloren", "kylo"),
        ("The new #StarWars trailer is out", "StarWars", "wars"),
        ("ran the #newyorkcitymarathon today", "newyorkcitymarathon", "marathon"),
        ("great speech by @BarackObama today", "@BarackObama", "obama"),
        ("great speech by @potus44 today", "@potus44", "obama"),
        ("just saw kylo ren at the movies", "kylo ren", "kylo"),
        ("so obama gave a speech at the white house", "obama", "obama"),
        ("so obama gave a speech at the white house", "white house", "house"),
        ("Lovely otter photos in BBC Wildlife this month", "BBC Wildlife", "wildlife"),
    ],
)
def test_short_text_is_linked(link, text, spelling, expected):
    assert link(ENTRIES, text)[spelling].id == expected


def test_the_longer_alias_wins(spot):
    assert spot("I read BBC Wildlife and watch the BBC", "BBC") == ["BBC Wildlife", "BBC"]


def test_an_alias_does_not_break_up_a_longer_name(spot):
    assert spot("She joined Apple Valley Dental today", "Apple Valley Dental") == [
        "Apple Valley Dental"
    ]


@pytest.mark.parametrize("tagged_as", [(), ("RT",), ("RT @BBC",)])
def test_a_retweet_mark_is_no_name(spot, tagged_as):
    assert spot("RT @BBC: storm on its way", *tagged_as) == ["@BBC"]


def test_the_network_of_that_name_is_kept(spot):
    assert spot("She told RT about it", "RT") == ["RT"]


@pytest.mark.parametrize(
    "text",
    [
        "On Sunday they painted the white house next door.",
        "he ate an apple and asked about the who and the why",
        "we use machine learning here",
        "what a party last night",
        "It was a rising star, wars or no wars.",
        "#nothingknown @nobody",
    ],
)
def test_ordinary_words_stay_words(spot, text):
    assert spot(text) == []
