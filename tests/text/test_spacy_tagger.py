import sys

import pytest

from namesakes.errors import NamesakesError
from namesakes.text.tagging import load_tagger


@pytest.fixture(scope="module")
def tagger(tmp_path_factory):
    nlp = pytest.importorskip("spacy").blank("en")
    patterns = {"Ana Ruiz's": "PERSON", "the Red Cross": "ORG", "Monday": "DATE"}
    nlp.add_pipe("entity_ruler").add_patterns(
        [{"pattern": pattern, "label": label} for pattern, label in patterns.items()]
    )
    folder = tmp_path_factory.mktemp("pipeline")
    nlp.to_disk(folder)
    return load_tagger("en", str(folder))


def test_names_and_sentences_follow_our_rules(tagger):
    tagged, empty = tagger.tag(
        ["Title \ud800\n\nOn Monday  Ana Ruiz's son joined the Red Cross.", ""]
    )
    assert [(tagged.words[name.first : name.last], name.type) for name in tagged.names] == [
        (["Ana", "Ruiz"], "person"),
        (["Red", "Cross"], "organization"),
    ]
    assert tagged.sentences == [0, 2, 13]
    assert empty.sentences == [0]


def test_chunks_cut_no_name(tagger):
    (tagged,) = tagger.tag(["It is Ana Ruiz's. " * 3000])
    assert [tagged.starts[name.first] for name in tagged.names] == list(range(6, 54_000, 18))


def test_an_unknown_pipeline_is_named():
    with pytest.raises(NamesakesError, match="no_such_pipeline"):
        load_tagger("en", "no_such_pipeline")


def test_missing_spacy_is_explained(monkeypatch):
    monkeypatch.setitem(sys.modules, "spacy", None)
    with pytest.raises(NamesakesError, match="pip install spacy"):
        load_tagger("en", "en_core_web_sm")
