import pytest

from namesakes.text.aspects import LANGUAGES, aspect_name, aspect_names, phrase_key, thesaurus


@pytest.mark.parametrize(
    ("phrase", "lang", "aspect"),
    [
        ("Battery life", "en", "battery"),
        ("batteries", "en", "battery"),
        ("image quality", "en", "pictures"),
        ("lenses", "en", "lens"),
        ("lens caps", "en", "lens cap"),
        ("hinges", "en", "hinge"),
        ("customer service", "en", "service"),
        ("things", "en", ""),
        ("personeel", "nl", "bediening"),
        ("obers", "nl", "bediening"),
    ],
)
def test_synonyms_share_a_name(phrase, lang, aspect):
    assert aspect_name(phrase_key(phrase, lang), lang) == aspect


@pytest.mark.parametrize("lang", LANGUAGES)
def test_every_listed_noun_can_be_reached(lang):
    for phrase, name in thesaurus(lang).nouns.items():
        assert aspect_name(phrase_key(phrase, lang), lang) == name, phrase


def test_a_shown_name_finds_itself():
    for lang in LANGUAGES:
        assert all(name in aspect_names(name) for name in thesaurus(lang).names)
