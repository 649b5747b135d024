import msgspec
import pytest

from namesakes.indexer.annotation.annotator import annotate, draft_chains, tag_documents
from namesakes.indexer.annotation.references import r_context
from namesakes.records import Document
from tests.samples import marked


def document(text, *names, type="person"):
    return msgspec.convert(marked("d", text, *names, type=type), Document)


def chains(text, *names, type="person"):
    [record] = annotate([document(text, *names, type=type)])
    return [[text[start:end] for start, end in chain.mentions] for chain in record.chains]


def test_spellings_of_one_person_make_one_chain():
    names = ["Ana Ruiz", "Ruiz, Ana", "Ruiz", "Ana", "A. RUIZ"]
    text = "Ana Ruiz spoke. See Ruiz, Ana. Ms Ruiz left. Ana waved. By A. RUIZ"
    assert chains(text, *names) == [names]


def test_a_surname_follows_the_nearest_of_two_people():
    text = "Ana Ruiz came first. Ruiz smiled. Then Pedro Ruiz came. Ruiz frowned."
    assert chains(text, "Ana Ruiz", "Ruiz", "Pedro Ruiz", "Ruiz") == [
        ["Ana Ruiz", "Ruiz"],
        ["Pedro Ruiz", "Ruiz"],
    ]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Mr Ruiz met Mrs Ruiz.", ["Ruiz", "Ruiz"]),
        ("Sam Lee Jr. succeeded Sam Lee Sr. in May.", ["Sam Lee Jr.", "Sam Lee Sr."]),
        ("Sam Lee (1801–1870) and Sam Lee (born 1950) painted.", ["Sam Lee", "Sam Lee"]),
    ],
)
def test_titles_generations_and_life_dates_split_a_chain(text, names):
    assert len(chains(text, *names)) == 2


def test_two_terms_of_office_are_not_two_lives():
    assert len(chains("Sam Lee (1990–1994), Sam Lee (1998–2002)", "Sam Lee", "Sam Lee")) == 1


def test_acronyms_and_short_forms_join_their_organisation():
    names = ["Northwind Traders Ltd", "NT", "Northwind"]
    text = "Northwind Traders Ltd (NT) grew, and Northwind hired."
    assert chains(text, *names, type="organization") == [names]


@pytest.mark.parametrize(
    ("text", "description"),
    [
        ("Ana Ruiz, chairman of General Motors, said no.", "chairman of General Motors"),
        ("They spoke to General Motors chairman Ana Ruiz today.", "General Motors chairman"),
        ("Ana Ruiz (born 4 May 1970) is a Spanish singer who tours.", "Spanish singer"),
        ("Ana Ruiz\nProfessor of Chemistry\nRoom 12", "Professor of Chemistry"),
        ("Ana Ruiz was late for the meeting.", ""),
    ],
)
def test_a_description_is_read_from_beside_the_name(text, description):
    assert annotate([document(text, "Ana Ruiz")])[0].chains[0].description == description


def test_each_filter_keeps_its_own_sentences():
    text = (
        "Prime Minister Ana Ruiz opened the bridge. The weather was fine. She cut a ribbon. "
        "Later the prime minister went home."
    )
    one = document(text, "Ana Ruiz")
    [chain] = draft_chains(one, tag_documents([one])[0])
    assert r_context(chain, "NNP") == [0]
    assert r_context(chain, "NNP+PRP") == [0, 2]
    assert r_context(chain, "NNP+NN") == [0, 3]
    assert r_context(chain) == [0, 2, 3]


def test_annotations_do_not_depend_on_the_batch():
    from tests.samples import NAMESAKES

    documents = msgspec.convert(NAMESAKES, list[Document])
    assert annotate(documents) == [annotate([one])[0] for one in documents]


def test_a_surname_returns_to_the_subject_after_a_passing_relative():
    text = "Ana Ruiz paints. She wed Pedro Ruiz. It rained. Years went by. Then Ruiz painted again."
    assert chains(text, "Ana Ruiz", "Pedro Ruiz", "Ruiz") == [["Ana Ruiz", "Ruiz"], ["Pedro Ruiz"]]


@pytest.mark.parametrize("text", ["Jackson, MS Sam Lee spoke.", "Title: Mrs\nSam Lee spoke."])
def test_a_word_that_is_no_title_of_the_name_gives_no_gender(text):
    [record] = annotate([document(text, "Sam Lee")])
    assert record.chains[0].gender == ""
