import pickle

import pytest
import spacy

from namesakes.errors import NotFound
from tests.samples import entities_of

RACE = "Ana Ruiz, the Movistar cyclist, attacked the peloton on a climb of the Giro Rosa on Sunday."


def test_the_entities_of_an_earlier_component_get_ids(ruiz_index, tmp_path):
    nlp = spacy.blank("en")
    labels = {"Ana Ruiz": "PERSON", "Tom Baker": "PERSON", "Sunday": "DATE"}
    patterns = [{"pattern": text, "label": label} for text, label in labels.items()]
    nlp.add_pipe("entity_ruler").add_patterns(patterns)
    nlp.add_pipe("namesakes", config={"index": ruiz_index.store.location})
    nlp.to_disk(tmp_path / "pipeline")
    doc = spacy.load(tmp_path / "pipeline")(f"{RACE} Tom Baker watched.")
    assert [(span.text, span.label_, span.kb_id_) for span in doc.ents] == [
        ("Ana Ruiz", "PERSON", entities_of(ruiz_index)["cyclist-1"]),
        ("Sunday", "DATE", ""),
        ("Tom Baker", "PERSON", "NIL"),
    ]


def test_alone_it_finds_the_names_too(ruiz_index, monkeypatch):
    monkeypatch.setenv("NAMESAKES_INDEX", ruiz_index.store.location)
    nlp = spacy.blank("en")
    nlp.add_pipe("namesakes")
    race, empty = pickle.loads(pickle.dumps(nlp)).pipe([RACE, ""])  # as for `n_process`
    assert (race.ents[0].text, race.ents[0].label_) == ("Ana Ruiz", "PERSON")
    assert race.ents[0].kb_id_ == entities_of(ruiz_index)["cyclist-1"]
    assert empty.ents == ()


def test_a_missing_index_shows_when_the_component_is_added(tmp_path):
    with pytest.raises(NotFound):
        spacy.blank("en").add_pipe("namesakes", config={"index": str(tmp_path / "missing")})
