import json

import pytest

from namesakes.errors import BadRequest
from namesakes.records import Mention
from tests.samples import NAMESAKES, entities_of

RACE = "Ana Ruiz, the Movistar cyclist, attacked the peloton on the last climb of the Giro Rosa."


def test_a_documents_entities_are_the_canonical_ones(ruiz_index):
    ruiz = entities_of(ruiz_index)
    ruiz_index.merge(ruiz["dentist-1"], ruiz["cyclist-1"])
    found = ruiz_index.entity_ids(["cyclist-1", "absent"])
    assert list(found) == ["cyclist-1"]
    assert set(found["cyclist-1"]) & set(ruiz.values()) == {ruiz["dentist-1"]}


def test_a_new_text_is_identified_without_being_stored(ruiz_index):
    before = list(ruiz_index.store.scan_entities())
    assert ruiz_index.identify(RACE)[0].entity == entities_of(ruiz_index)["cyclist-1"]
    assert [one.entity for one in ruiz_index.identify("Tom Baker sells fish.")] == [None]
    assert list(ruiz_index.store.scan_entities()) == before


def test_an_entry_that_no_document_names_is_identified_too(empty_index, tmp_path):
    entry = {"id": "Q1", "name": "Tom Baker", "description": "fishmonger who sells fish in Leeds"}
    (tmp_path / "kb.jsonl").write_text(json.dumps(entry))
    empty_index.add(NAMESAKES, kb=tmp_path / "kb.jsonl")
    assert empty_index.identify("Tom Baker, a fishmonger, sells fish in Leeds.")[0].entity == "Q1"


def test_a_mention_outside_the_text_is_refused(empty_index):
    with pytest.raises(BadRequest):
        empty_index.identify("short", [Mention(0, 9)])
