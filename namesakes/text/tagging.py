"""Finds a text's tokens, sentences, parts of speech and names."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

from namesakes.text.network import Network
from namesakes.text.network_tagger import NetworkTagger
from namesakes.text.spacy_tagger import SpacyTagger
from namesakes.text.tagged import Tagged, Tagger

MODELS = Path(__file__).parents[1] / "models" / "tagger"
LANGUAGES = ("en", "nl")


@cache
def load_tagger(lang: str, model: str | None = None) -> Tagger:
    """The shipped tagger for a language, or the installed spaCy pipeline named by `model`."""
    if model:
        return SpacyTagger(lang, model)
    if lang in LANGUAGES:
        return NetworkTagger(lang, _network(lang))
    return _Borrowed(NetworkTagger(lang, _network("en")))


@cache
def _network(lang: str) -> Network:
    return Network(MODELS / f"{lang}.npz")


class _Borrowed:
    """The English network on another language."""

    def __init__(self, tagger: Tagger) -> None:
        self._tagger = tagger
        self.fingerprint = tagger.fingerprint

    def tag(self, texts: Sequence[str]) -> list[Tagged]:
        results = self._tagger.tag(texts)
        for tagged in results:
            tagged.pos = ["X"] * len(tagged.words)
            tagged.names = []
        return results
