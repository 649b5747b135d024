"""Stems, and the words too common to say anything."""

import threading
from functools import lru_cache

import Stemmer

from namesakes.text.folding import folded_words

_STOP_WORDS = {
    "en": """a about above after again against all also am an and any are as at be because been
    before being below between both but by can could did do does doing down during each few for
    from further had has have having he her here hers herself him himself his how i if in into is
    it its itself just me more most my myself no nor not now of off on once only or other our ours
    out over own s said same says she should so some such t than that the their theirs them then
    there these they this those through to too under until up very was we were what when where
    which while who whom why will with would you your yours""",
    "nl": """aan al alle als bij daar dan dat de deze die dit door dus een en er geen haar had
    hadden heb hebben heeft hem het hier hij hoe hun ik in is je kan kon maar me meer met mij mijn
    na naar niet nog nu of om omdat onder ons ook op over te tegen toen tot u uit van veel voor
    waar waren was wat we wel werd werden wie wij wil worden wordt zal ze zei zich zij zijn zo
    zou""",
}
STOP_WORDS = {lang: frozenset(words.split()) for lang, words in _STOP_WORDS.items()}
_ALGORITHMS = {"en": "english", "nl": "dutch"}
_stemmers = {lang: Stemmer.Stemmer(name, 0) for lang, name in _ALGORITHMS.items()}
_stemming = threading.Lock()  # a Stemmer keeps state between calls


@lru_cache(maxsize=200_000)
def stem(word: str, lang: str = "en") -> str:
    """The stem of a folded word; the word itself in a language without a stemmer."""
    if lang not in _stemmers:
        return word
    with _stemming:
        return str(_stemmers[lang].stemWord(word))


def content_stems(text: str, lang: str = "en") -> list[str]:
    stop_words = STOP_WORDS.get(lang, frozenset())
    return [stem(word, lang) for word in folded_words(text) if word not in stop_words]
