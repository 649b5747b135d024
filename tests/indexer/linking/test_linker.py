from itertools import pairwise

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from benchmarks.linking import accuracies
from namesakes.errors import BadRequest
from namesakes.indexer.annotation.annotator import annotate
from namesakes.indexer.linking import Linker
from namesakes.indexer.linking.methods import METHODS
from namesakes.kb import Alias, Entry
from namesakes.records import Document, Mention

NAMESAKES = [
    Entry("singer", "Anna Visser", "person", "Dutch singer"),
    Entry("chemist", "Anna Visser", "person", "Canadian chemist"),
    Entry("swimmer", "Anna Visser", "person", properties={"occupation": ["swimmer"]}),
]
SINGING = "Anna Visser released her second album in May. She toured Utrecht and Rotterdam with it."
STRANGERS = [
    "The Dutch Justice Ministry will appeal, spokeswoman Anna Visser said in The Hague.",
    "The budget will be cut next year, finance ministry spokeswoman Anna Visser said on Monday.",
    "Anna Visser, a spokeswoman for the Ministry of Health, said that the hospitals were full.",
    "Anna Visser scored twice in the second half. "
    "She has played in midfield for the club since 2019.",
    "The operation was led by Dr Anna Visser, a heart surgeon at the university hospital.",
]
PASSING = [
    "Yesterday I met Anna Visser.",
    "Among the guests were Anna Visser and Tom Bakker.",
    "Anna Visser could not be reached.",
    "Photo: Anna Visser",
]


def lone_singer(count):
    return [
        Entry(
            "singer", "Anna Visser", "person", "Dutch singer", aliases=[Alias("Anna Visser", count)]
        )
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (SINGING, "singer"),
        ("Anna Visser studies catalysts and polymers in her laboratory in Toronto.", "chemist"),
        ("Anna Visser won the 200 metre backstroke and the freestyle relay.", "swimmer"),
    ],
)
def test_a_few_words_of_description_tell_namesakes_apart(link, text, expected):
    assert link(NAMESAKES, text)["Anna Visser"].id == expected


def test_a_link_says_why(link):
    found = link(NAMESAKES, SINGING)["Anna Visser"]
    assert "the context fits its profession" in found.reason
    assert (found.description, found.type) == ("Dutch singer", "person")
    assert 0.8 < found.confidence <= 1


@pytest.mark.parametrize("count", [0, 5000])
@pytest.mark.parametrize("text", STRANGERS)
def test_a_lone_singer_captures_no_stranger(link, request, text, count):
    if count and "midfield" in text:
        reason = "two sentences without a role barely weigh against fame; see docs/linking.md"
        request.applymarker(pytest.mark.xfail(reason=reason))
    assert link(lone_singer(count), text)["Anna Visser"] is None


@pytest.mark.parametrize("count", [0, 5000])
@pytest.mark.parametrize("text", PASSING)
def test_a_passing_mention_is_not_lost(link, text, count):
    assert link(lone_singer(count), text)["Anna Visser"].id == "singer"


@pytest.mark.parametrize(
    ("text", "is_linked"),
    [
        ("Priya Raman presented the quarterly results at the meeting on Tuesday.", True),
        ("Present: Tom Lee, Priya Raman, Ann Cole. Raman will send the budget by Friday.", True),
        ("The singer Priya Raman released her new album.", False),
    ],
)
def test_a_staff_list_links_its_people_on_everyday_matters(link, text, is_linked):
    columns = {"job title": ["Engineer"], "department": ["Research"], "email": ["pr@example.com"]}
    found = link([Entry("1", "Priya Raman", properties=columns)], text)["Priya Raman"]
    assert bool(found) == is_linked


def test_an_entry_with_only_a_name_is_linked(link):
    assert link([Entry("1", "Anna Visser")], STRANGERS[0])["Anna Visser"].id == "1"


def test_a_language_without_word_vectors_counts_as_no_evidence(link):
    text = "Gisteren sprak Anna Visser met de buren over het weer en de tuin."
    assert (
        link(lone_singer(0), text, names=["Anna Visser"], lang="nl")["Anna Visser"].id == "singer"
    )


def test_no_guess_is_made_between_equals(link):
    twins = [Entry(number, "Anna Visser", "person", "Dutch singer") for number in "12"]
    assert link(twins, SINGING)["Anna Visser"] is None


@pytest.mark.parametrize("method", ["learned", "tagme", "aida", "kea", "prior"])
def test_a_surname_follows_the_full_name_before_it(link, method):
    famous = Entry(
        "will", "Will Smith", "person", "American actor", aliases=[Alias("Smith", 90000)]
    )
    john = Entry("john", "John Smith", "person", "British chemist")
    text = "John Smith teaches chemistry in Leeds. Last year Smith published on polymers."
    assert link([famous, john], text, method)["Smith"].id == "john"
    assert link([famous], text, method)["Smith"] is None


@pytest.mark.parametrize("written", ["William H. Okafor", "Okafor, William", "Bill Okafor"])
def test_other_forms_of_a_name_find_the_entry(link, written):
    entries = [Entry("1", written, "person", "physicist"), Entry("2", "Ruth Okafor", "person")]
    text = "William Okafor is a professor of physics who works on lasers."
    assert link(entries, text)["William Okafor"].id == "1"


def test_the_context_outweighs_the_prior(link):
    entries = [
        Entry(
            "planet",
            "Mercury (planet)",
            description="smallest planet of the Solar System",
            aliases=[Alias("Mercury", 600)],
        ),
        Entry(
            "singer",
            "Freddie Mercury",
            description="British singer of the rock band Queen",
            aliases=[Alias("Mercury", 200)],
        ),
    ]
    sung = "Mercury sang with Queen at Wembley, and wrote the band's best songs."
    assert link(entries, sung, names=["Mercury"])["Mercury"].id == "singer"
    probed = "The probe entered orbit around Mercury after passing Venus."
    assert link(entries, probed, names=["Mercury"])["Mercury"].id == "planet"


@pytest.mark.parametrize(
    ("written", "expected"),
    [("Dover, Del., on", "de"), ("Dover, N.H., on", "nh"), ("Dover, New Hampshire, on", "nh")],
)
def test_a_region_after_a_place_outweighs_the_prior(link, written, expected):
    names = {
        "en": ("Dover", 700),
        "de": ("Dover, Delaware", 200),
        "nh": ("Dover, New Hampshire", 99),
    }
    entries = [Entry(id, n, "place", aliases=[Alias("Dover", c)]) for id, (n, c) in names.items()]
    found = link(entries, f"They met in {written} Friday.", names=["Dover"])["Dover"]
    assert found.id == expected
    assert "names its region" in found.reason
    assert link(entries, "They met in Dover, Dan said.", names=["Dover"])["Dover"].id == "en"


def test_a_document_is_linked_alike_whatever_comes_with_it(make_kb):
    places = [Entry(name, name, "place", links=["singer"]) for name in ("Utrecht", "Rotterdam")]
    linker = Linker(make_kb([*NAMESAKES, *places]))
    documents = [Document("", text, lang="en") for text in (SINGING, *STRANGERS, "", *PASSING)]
    alone = [annotate([each], linker=linker)[0].chains for each in documents]
    assert [record.chains for record in annotate(documents * 40, linker=linker)] == alone * 40


def test_a_page_about_a_name_is_no_entity(link):
    entries = [
        Entry("list", "Oxbow", description="Oxbow may refer to:", aliases=[Alias("Oxbow", 900)]),
        Entry("town", "Oxbow, Maine", description="town in Maine", aliases=[Alias("Oxbow", 10)]),
    ]
    assert link(entries, "They live in Oxbow.", "prior", ["Oxbow"])["Oxbow"].id == "town"


def test_a_long_document_is_linked_throughout(link):
    names = [f"Station {number:03}" for number in range(300)]
    entries = [Entry(name, name, "place") for name in names]
    found = link(entries, " ".join(f"The train stops at {n}." for n in names), names=names)
    assert [each.id for each in found.values()] == names


@pytest.mark.parametrize("method", METHODS)
def test_any_text_and_mentions_can_be_linked(make_kb, method):
    entries = [
        *NAMESAKES,
        Entry("x", "X", links=["singer", "gone"]),
        Entry("odd", "!?", aliases=[Alias("é")]),
    ]
    linker = Linker(make_kb(entries), method)
    pieces = st.sampled_from(
        ["Anna Visser", "Visser", "X", "#", "@", "é", "RT", " ", "\n\n", ". ", "sang"]
    )

    @settings(max_examples=25, suppress_health_check=list(HealthCheck))
    @given(st.lists(pieces, min_size=1, max_size=12), st.booleans())
    def check(parts, marked):
        starts = [len("".join(parts[:end])) for end in range(len(parts) + 1)]
        mentions = [Mention(*span) for span in pairwise(starts)]
        document = Document("", "".join(parts), lang="en", mentions=mentions if marked else None)
        first, again = (annotate([document], linker=linker)[0].chains for _ in range(2))
        assert first == again
        assert all(0 <= chain.link.confidence <= 1 for chain in first if chain.link)

    check()


def test_wrong_settings_are_named(make_kb, tmp_path):
    kb = make_kb(NAMESAKES)
    with pytest.raises(BadRequest, match="no linker 'best'"):
        Linker(kb, "best")
    with pytest.raises(BadRequest, match="for the linker 'kea'"):
        Linker(kb, "tagme", weights=tmp_path / "weights.json")


def test_little_known_people_are_linked_accurately(shared_data):
    learned, topics = accuracies(shared_data / "eval" / "little-known", ["learned", "topics"])
    assert learned >= 0.91
    assert learned > topics > 0.6
