"""Finds a text's tokens, sentences, parts of speech and names."""

import json
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from namesakes.text.folding import fold
from namesakes.text.network import Network
from namesakes.text.network_tagger import NetworkTagger
from namesakes.text.spacy_tagger import SpacyTagger, load_pipeline
from namesakes.text.tagged import Name, Tagged, Tagger

MODELS = Path(__file__).parents[1] / "models" / "tagger"
LANGUAGES = ("en", "nl")
_SPACY_CODES = {"xx": "mul", "nb": "no"}  # "mul" is a pipeline for many languages
GIVEN_NAMES = "given_names.json"
_SURE_ABROAD = 0.8


@cache
def load_tagger(lang: str, model: str | None = None) -> Tagger:
    """The spaCy pipeline named by `model` if it is made for the language, else a shipped one."""
    if model:
        pipeline = load_pipeline(model)
        if _SPACY_CODES.get(pipeline.lang, pipeline.lang) in (_SPACY_CODES.get(lang, lang), "mul"):
            return SpacyTagger(lang, pipeline)
    if lang in LANGUAGES:
        return NetworkTagger(lang, _network(lang))
    return _Borrowed(NetworkTagger(lang, _network("en")))


@cache
def _network(lang: str) -> Network:
    return Network(MODELS / f"{lang}.npz")


@cache
def _given_names() -> frozenset[str]:
    return frozenset(json.loads((MODELS / GIVEN_NAMES).read_bytes()))


class _Borrowed:
    """The English network on another language, of which it can tell people's full names alone."""

    def __init__(self, tagger: Tagger) -> None:
        self._tagger = tagger

    def tag(self, texts: Sequence[str]) -> list[Tagged]:
        results = self._tagger.tag(texts)
        for tagged in results:
            tagged.pos = ["X"] * len(tagged.words)
            tagged.names = [name for name in tagged.names if _carries_over(name, tagged.words)]
        return results


def _carries_over(name: Name, words: list[str]) -> bool:
    return (
        name.type == "person"
        and name.confidence >= _SURE_ABROAD
        and name.last - name.first > 1
        and words[name.first][0].isupper()
        and words[name.last - 1][0].isupper()
        and fold(words[name.first]) in _given_names()  # any two foreign words look like a name
    )
