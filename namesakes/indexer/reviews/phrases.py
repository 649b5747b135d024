"""What a sentence may be judging."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache

from namesakes.indexer.reviews.notes import Phrase
from namesakes.records import Span
from namesakes.text.aspects import aspect_name, phrase_key, thesaurus
from namesakes.text.products import product_words
from namesakes.text.tagged import Tagged

_CODES = defaultdict(lambda: "-", NOUN="N")
_LEAST_IMPLIED = 0.3  # "small" often only describes something else
_NOUNS = re.compile("N{1,4}")


class PhraseFinder:
    """Finds the nouns and aspects in the sentences of one review."""

    def __init__(self, tagged: Tagged, product: str | None) -> None:
        self._lang = tagged.lang
        self._table = thesaurus(tagged.lang)
        self._words = list(map(str.lower, tagged.words))
        self._codes = "".join(map(_CODES.__getitem__, tagged.pos))
        self._own = _own_names(product or "", tagged.lang)

    def find(
        self, span: Span, targets: Sequence[float], tones: Sequence[float], judges: bool
    ) -> tuple[list[str], list[Phrase]]:
        """`targets` and `tones` start at the sentence's first token."""
        first, last = span
        words, lang, implied = self._words, self._lang, self._table.implied
        nouns, phrases = [], []
        for run in _NOUNS.finditer(self._codes, first, last):
            start, end = run.span()
            key = phrase_key(" ".join(words[start:end]), lang)
            nouns.append(key)
            if judges and (aspect := self._fixed_phrase(first, end) or self._aspect(key)):
                target = max(targets[start - first : end - first])
                phrases.append(Phrase(aspect, target, tones[end - first - 1]))
        if judges:
            for place, word in enumerate(words[first:last]):
                if word in implied and targets[place] > _LEAST_IMPLIED:
                    phrases.append(Phrase(implied[word], targets[place], tones[place]))
        return nouns, phrases

    def _fixed_phrase(self, first: int, end: int) -> str:
        """ "Front desk" and "Wi-Fi" are known whatever parts of speech they were given."""
        before = end - 3 if self._words[end - 2] == "-" else end - 2
        if before < first:
            return ""
        return self._table.nouns.get(f"{self._words[before]} {self._words[end - 1]}", "")

    def _aspect(self, key: str) -> str:
        """The product is no aspect of itself: "camera lens" is about the lens."""
        if self._own.isdisjoint(key.split()):
            return aspect_name(key, self._lang)
        return aspect_name(" ".join(w for w in key.split() if w not in self._own), self._lang)


@lru_cache(maxsize=4096)
def _own_names(product: str, lang: str) -> frozenset[str]:
    """A "Compact Zoom Camera" has a zoom to judge, but a "Spare Battery" is the battery."""
    words = phrase_key(" ".join(product_words(product)), lang).split()
    known = thesaurus(lang).nouns
    return frozenset([*(word for word in words if word not in known), *words[-1:]])
