import json

import pytest

from namesakes.api import relinking

DOCUMENTS = {
    "lower": "honestly the vantorix is the best thing we have bought this year",
    "tag": "cannot wait for #harbourlights again",
    "formal": "The physicist William Okafor works on lasers in his laboratory.",
    "surname": "The lasers were built by the physicist Professor Lindqvist.",
    "other": "The dentist Ruth Okafor opened a practice in Leeds.",
}


@pytest.fixture
def extend(empty_index, tmp_path):
    """Adds entries to the knowledge base of an index, and gives the documents linked again."""
    source = tmp_path / "kb.jsonl"
    source.write_text('{"id": "0", "name": "Nowhere Mentioned"}\n')
    documents = [{"id": id, "text": text, "lang": "en"} for id, text in DOCUMENTS.items()]
    empty_index.add(documents, kb=source, workers=1)

    def run(*entries):
        with source.open("a") as file:
            file.writelines(json.dumps(entry) + "\n" for entry in entries)
        return empty_index.add(workers=1).reannotated

    return run


def found(index, query="", **options):
    return [hit.id for hit in index.search(query, **options).hits]


@pytest.mark.parametrize(
    ("entry", "document"),
    [
        ({"name": "VX-200", "type": "product", "aliases": ["Vantorix"]}, "lower"),
        ({"name": "Harbour Lights", "type": "other"}, "tag"),
        ({"name": "Bill Okafor", "description": "physicist"}, "formal"),
        ({"name": "Henrik Lindqvist", "description": "physicist"}, "surname"),
    ],
)
def test_a_new_entry_is_linked_in_the_one_document_it_concerns(
    empty_index, extend, entry, document
):
    assert extend({"id": "new", **entry}) == 1
    assert empty_index.store.ids_mentioning(["new"]) == [document]


def test_a_name_in_more_documents_than_a_search_lists_is_found_in_all(extend, monkeypatch):
    monkeypatch.setattr(relinking, "DEEPEST", 1)
    assert extend({"id": "new", "name": "Lasers", "type": "product"}) == 2


def test_a_flood_of_entries_links_everything_again(empty_index, extend):
    assert extend(*({"id": f"n{n}", "name": f"Unit{n}"} for n in range(2200))) == len(DOCUMENTS)


@pytest.mark.parametrize("query", ["#WilliamOkafor", "@drlaser", "laser bill 99"])
def test_a_query_finds_an_entity_by_hashtag_handle_or_any_alias(empty_index, extend, query):
    aliases = ["@DrLaser", *(f"Laser Bill {number}" for number in range(100))]
    extend({"id": "new", "name": "William Okafor", "description": "physicist", "aliases": aliases})
    assert found(empty_index, query) == ["formal"]
