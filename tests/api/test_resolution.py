import pytest

import namesakes
from tests.samples import CYCLIST, DENTIST, NAMESAKES, entities_of, marked


def test_a_dentist_and_a_cyclist_of_one_name_are_two_people(ruiz_index):
    ids = entities_of(ruiz_index)
    assert ids["dentist-1"] == ids["dentist-2"] != ids["cyclist-1"] == ids["cyclist-2"]
    labels = {one.id: one.label for one in ruiz_index.search("ruiz, ana").entities}
    assert "dentist" in labels[ids["dentist-1"]]
    assert "cyclist" in labels[ids["cyclist-1"]]


def test_three_spellings_in_one_document_are_one_entity(empty_index):
    text = "Ana Ruiz opened the clinic in May.\n\nContact: Ruiz, Ana\n\nMs Ruiz is away on Fridays."
    empty_index.add({"id": "a", "text": text})
    [document] = empty_index.export()
    found = [one for one in document["mentions"] if "Ruiz" in text[one["start"] : one["end"]]]
    assert len(found) == 3
    assert len({one["entity"] for one in found}) == 1


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("The prize went to ANA RUIZ of Valencia.", "ANA RUIZ"),
        ("This year the prize for best short film went to Ana\nRuiz, who lives here.", "Ana\nRuiz"),
        ("Place\tName\tTime\n1\tAna Ruiz\t2:31\n2\tTom Baker\t2:35", "Ana Ruiz"),
        ("🎉👩‍👩‍👧 Congratulations to Ana Ruiz on her prize!", "Ana Ruiz"),
    ],
)
def test_an_awkwardly_placed_name_is_found_at_its_offsets(empty_index, text, name):
    empty_index.add({"text": text})
    [document] = empty_index.export()
    people = [one for one in document["mentions"] if one["type"] == "person"]
    assert name in [document["text"][one["start"] : one["end"]] for one in people]


def test_the_same_input_gives_the_same_ids_in_any_order(ruiz_index, tmp_path):
    with namesakes.open(tmp_path / "again") as again:
        again.add(NAMESAKES[::-1])
        assert list(again.export()) == list(ruiz_index.export())


def test_later_documents_join_the_entities_that_exist(empty_index):
    empty_index.add([DENTIST[0], CYCLIST[0]])
    before = entities_of(empty_index)
    empty_index.add([DENTIST[1], CYCLIST[1]])
    assert entities_of(empty_index) == before | {
        "dentist-2": before["dentist-1"],
        "cyclist-2": before["cyclist-1"],
    }


def test_removing_documents_updates_counts_labels_and_dates(ruiz_index):
    dentist = entities_of(ruiz_index)["dentist-1"]
    ruiz_index.remove("dentist-1")
    entity = ruiz_index.store.entities([dentist])[dentist]
    assert (entity.documents, entity.first_date) == (1, "2021-06")
    assert "Valencia" not in f"{entity.label} {entity.terms}"
    ruiz_index.remove("dentist-2")
    assert not ruiz_index.store.entities([dentist])


def test_a_page_rewritten_to_be_about_a_namesake_changes_entity(ruiz_index):
    ids = entities_of(ruiz_index)
    ruiz_index.add(DENTIST[1] | {"title": "Results", "text": CYCLIST[0]["text"]})
    assert entities_of(ruiz_index) == ids | {"dentist-2": ids["cyclist-1"]}


def test_a_bare_surname_joins_a_person_only_on_good_evidence(ruiz_index):
    near = "Ruiz attacked on the last climb of the Giro Rosa stage, and Movistar led the peloton."
    far = "Ruiz was fined by the court for selling unlicensed fireworks from a van."
    ruiz_index.add([marked("near", near, "Ruiz"), marked("far", far, "Ruiz")])
    ids = entities_of(ruiz_index)
    assert ids["near"] == ids["cyclist-1"]
    assert ids["far"] not in (ids["cyclist-1"], ids["dentist-1"])


def test_an_organisation_is_one_under_its_acronym_and_suffix(empty_index):
    texts = {
        "Northwind Motor Works Inc.": "Northwind Motor Works Inc. sold more cars and trucks.",
        "Northwind Motor Works": "Sales of cars rose at Northwind Motor Works.",
        "NMW": "NMW sold more cars and trucks.",
    }
    empty_index.add([marked(name, text, name, type="organization") for name, text in texts.items()])
    assert len(set(entities_of(empty_index, "N").values())) == 1


def test_dutch_is_detected_and_its_particles_join(empty_index):
    texts = [
        "Wielrenner Pieter van den Brink won zondag de bergetappe van de Ronde van Zwitserland. "
        "Van den Brink liet het peloton op de laatste klim achter zich.",
        "De wielrenner Piet van den Brink start na zijn zege in de bergetappe van de Ronde van "
        "Zwitserland als kopman, zo meldt zijn ploeg aan het peloton.",
    ]
    empty_index.add([{"id": str(number), "text": text} for number, text in enumerate(texts)])
    assert [document["lang"] for document in empty_index.export()] == ["nl", "nl"]
    ids = entities_of(empty_index, "Brink")
    assert ids["0"] == ids["1"]


def test_a_language_without_a_model_is_stored_and_searchable(empty_index):
    empty_index.add({"id": "ru", "text": "Москва является столицей России и крупным городом."})
    assert [hit.id for hit in empty_index.search("столицей").hits] == ["ru"]


def test_resolve_repairs_a_split_and_the_lost_id_still_resolves(empty_index):
    empty_index.add(
        [DENTIST[0], marked("dentist-2", "Call Ana Ruiz about the boiler.", "Ana Ruiz")]
    )
    before = entities_of(empty_index)
    empty_index.add(DENTIST[1])
    assert entities_of(empty_index) == before
    assert empty_index.resolve().merged == 1
    after = entities_of(empty_index)
    assert after["dentist-1"] == after["dentist-2"] in before.values()
    assert {empty_index.search(entity=id).total for id in before.values()} == {2}


def test_resolve_leaves_right_ids_alone(ruiz_index):
    before = list(ruiz_index.export())
    assert ruiz_index.resolve().moved == 0
    assert list(ruiz_index.export()) == before


@pytest.mark.parametrize("surname", ["Smith", "Quillfeather"])
@pytest.mark.parametrize("url", [None, "https://news.example/people/"])
def test_neither_a_rare_name_nor_one_site_fuses_two_people(empty_index, surname, url):
    empty_index.add(
        one | {"text": one["text"].replace("Ruiz", surname), "url": url and url + one["id"]}
        for one in NAMESAKES
    )
    ids = entities_of(empty_index, surname)
    assert ids["dentist-1"] == ids["dentist-2"] != ids["cyclist-1"] == ids["cyclist-2"]


@pytest.mark.parametrize("longer", ["Ana Ruiz Moreno", "Ana Ruiz-Moreno", "Ana Ruiz Photos"])
def test_a_longer_name_joins_the_shorter_one_on_evidence(ruiz_index, longer):
    text = f"{longer}: the cyclist of Movistar leads the peloton in a stage of the Giro Rosa."
    ruiz_index.add(marked("long", text, longer))
    ids = entities_of(ruiz_index)
    assert ids["long"] == ids["cyclist-1"]


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ("Canon SD500", "SD500", True),
        ("U.S. Navy", "US", False),
        ("Opel-eigenaar GM", "GM", True),
        ("Opel-eigenaar GM", "Opel", False),
        ("Bank of Latvia", "Latvia", False),
    ],
)
def test_short_names_of_organisations_and_products(empty_index, one, other, same):
    empty_index.add(marked("a", f"{one} is in the news. So is {other}.", one, other, type=None))
    [document] = empty_index.export()
    assert (len({mention["entity"] for mention in document["mentions"]}) == 1) == same
