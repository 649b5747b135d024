import sys

import pytest

from namesakes.errors import NamesakesError
from namesakes.text.spacy_tagger import load_pipeline
from namesakes.text.tagging import load_tagger


def save_pipeline(folder, lang, patterns):
    nlp = pytest.importorskip("spacy").blank(lang)
    nlp.add_pipe("entity_ruler").add_patterns(
        [{"pattern": pattern, "label": label} for pattern, label in patterns.items()]
    )
    nlp.to_disk(folder)
    return str(folder)


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    patterns = {"Ana Ruiz's": "PERSON", "the Red Cross": "ORG", "Monday": "DATE"}
    return save_pipeline(tmp_path_factory.mktemp("pipeline"), "en", patterns)


@pytest.fixture
def tagger(model):
    return load_tagger("en", model)


def types(lang, model, text):
    return [name.type for name in load_tagger(lang, model).tag([text])[0].names]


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


def test_new_words_are_not_kept(model, tagger):
    tagger.tag(["A first text."])
    strings = load_pipeline(model).vocab.strings
    before = len(strings)
    tagger.tag([f"word{number}" for number in range(500)])
    assert len(strings) == before


def test_a_pipeline_tags_its_own_language_alone(tmp_path):
    polish = save_pipeline(tmp_path, "pl", {"Anna": "persName", "wtorek": "date"})
    assert types("pl", polish, "Anna wraca we wtorek.") == ["person"]
    assert types("en", polish, "She flew to Lisbon.") == ["place"]


def test_a_multilingual_pipeline_tags_every_language(tmp_path):
    model = save_pipeline(tmp_path, "xx", {"Lisbon": "ORG"})
    assert types("en", model, "She flew to Lisbon.") == ["organization"]
    assert types("de", model, "Sie flog nach Lisbon.") == ["organization"]


def test_an_unknown_pipeline_is_named():
    with pytest.raises(NamesakesError, match="no_such_pipeline"):
        load_tagger("en", "no_such_pipeline")


def test_missing_spacy_is_explained(monkeypatch):
    monkeypatch.setitem(sys.modules, "spacy", None)
    with pytest.raises(NamesakesError, match="pip install spacy"):
        load_tagger("en", "en_core_web_sm")
