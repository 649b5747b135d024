"""What a sentence may be judging."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import count, filterfalse
from typing import NamedTuple

from namesakes.records import Span
from namesakes.text.aspects import aspect_name, phrase_key, thesaurus
from namesakes.text.products import has_model, product_words
from namesakes.text.tagged import Tagged

POINTERS = ("this", "these", "dit", "deze")
# One letter a token, so that patterns over parts of speech are regular expressions.
_CODES = defaultdict(
    lambda: "-", NOUN="N", ADJ="J", ADV="R", ADP="P", DET="D", PRON="D", AUX="X", VERB="V"
)
_NOUNS = re.compile("N{1,4}")
_OWNER = re.compile("PD?J?(N{1,4})")
_COPULA = re.compile("X?R{0,2}")
_NEGATIONS = frozenset("not n't never longer wont doesnt didnt niet".split())
_EARLIER = frozenset("previous previously prior former older vorige vroeger".split())
_MODEL = re.compile(r"\b[a-z]{1,4}(\d{2,})[a-z]{0,3}\b")
_LEAST_TARGET = 0.1
_LEAST_MISTAGGED = 0.3


class Candidate(NamedTuple):
    """A run of nouns, or a word such as "heavy" that implies an aspect."""

    aspect: str
    first: int  # tokens of the review
    last: int
    target: float  # the network's probability that it is what the sentence judges
    implied: bool = False


class PhraseFinder:
    """Finds the nouns and aspects in the sentences of one review."""

    def __init__(self, tagged: Tagged, product: str | None) -> None:
        self.words = list(map(str.lower, tagged.words))
        self.codes = "".join(map(_CODES.__getitem__, tagged.pos))
        self.table = thesaurus(tagged.lang)
        self._lang = tagged.lang
        self._model = product if product and has_model(product) else ""
        self._own = _own_names(product or "", tagged.lang)

    def nouns(self, span: Span) -> list[str]:
        """Each run of nouns, as a `phrase_key`."""
        return [self._key(*run.span()) for run in _NOUNS.finditer(self.codes, *span)]

    def pointed(self) -> list[str]:
        """Phrases such as "these shoes", by which a review calls its product."""
        words = self.words
        return [
            self._key(*found.span())
            for found in re.finditer("DN(?!N)", self.codes)
            if words[found.start()] in POINTERS
        ]

    def digresses(self, span: Span) -> bool:
        """It brings in another product: "my previous camera", or a "D80" in a review of a D90."""
        words = self.words[span[0] : span[1]]
        if not _EARLIER.isdisjoint(words):
            return True
        if not self._model:
            return False
        codes = _MODEL.findall(" ".join(filterfalse(str.isalpha, words)))
        return any(number not in self._model for number in codes)

    def candidates(self, span: Span, targets: Sequence[float]) -> list[Candidate]:
        """`targets` start at the sentence's first token."""
        named = list(self._named(span, targets))
        known = [noun for noun in named if noun.aspect in self.table.names]
        firsts, lasts = {noun.first for noun in known}, {noun.last for noun in known}

        def describes_part(hint: Candidate) -> bool:
            """That "the memory card is too small" says nothing of the product's size."""
            if not hint.implied or hint.aspect not in self.table.attributes:
                return False
            near = lasts.intersection(range(hint.first - 3, hint.first + 1))
            return hint.last in firsts or any(
                _COPULA.fullmatch(self.codes, last, hint.first) for last in near
            )

        return [*named, *filterfalse(describes_part, self._hinted(span, targets))]

    def _named(self, span: Span, targets: Sequence[float]) -> Iterator[Candidate]:
        first, last = span
        taken = first
        for run in _NOUNS.finditer(self.codes, first, last):
            start, end = run.span()
            if start < taken:
                continue
            aspect, taken = "", end
            if owner := self._owner(end, last):
                aspect = self._aspect(*owner)
                taken = owner[1] if aspect else end
            target = max(targets[start - first : taken - first])
            if target >= _LEAST_TARGET:
                aspect = aspect or self._fixed_phrase(first, end) or self._aspect(start, end)
                if aspect:
                    yield Candidate(aspect, start, taken, target)

    def _hinted(self, span: Span, targets: Sequence[float]) -> Iterator[Candidate]:
        first, last = span
        table = self.table
        implied, negated = table.implied, table.negated
        for place, word, target in zip(count(first), self.words[first:last], targets):
            if word in implied:
                yield Candidate(implied[word], place, place + 1, target, True)
            elif word in negated:
                if not _NEGATIONS.isdisjoint(self.words[max(first, place - 2) : place + 2]):
                    yield Candidate(negated[word], place, place + 1, target, True)
            elif target > _LEAST_MISTAGGED and self.codes[place] != "N":
                # Taggers take "Battery" for a name, and "zoom" for a verb.
                key = phrase_key(word, self._lang)
                if key in table.nouns and key not in self._own:
                    yield Candidate(table.nouns[key], place, place + 1, target)

    def _owner(self, end: int, last: int) -> Span | None:
        """The last nouns of "the quality of the pictures"."""
        words = self.words
        if end < last and words[end] in ("of", "van") and words[end - 1] in self.table.attributes:
            owner = _OWNER.match(self.codes, end, last)
            if owner and self._aspect(*owner.span(1)) in self.table.names:
                return owner.span(1)
        return None

    def _fixed_phrase(self, first: int, end: int) -> str:
        """Phrases such as "front desk" are known whatever parts of speech they were given."""
        before = end - 3 if self.words[end - 2] == "-" else end - 2
        if before < first:
            return ""
        return self.table.nouns.get(f"{self.words[before]} {self.words[end - 1]}", "")

    def _aspect(self, start: int, end: int) -> str:
        """The product is no aspect of itself: "camera lens" is about the lens."""
        key = self._key(start, end)
        if not self._own.isdisjoint(key.split()):
            key = " ".join(word for word in key.split() if word not in self._own)
        return aspect_name(key, self._lang)

    def _key(self, start: int, end: int) -> str:
        return phrase_key(" ".join(self.words[start:end]), self._lang)


@lru_cache(maxsize=4096)
def _own_names(product: str, lang: str) -> frozenset[str]:
    """A "Compact Zoom Camera" has a zoom to judge, but a "Spare Battery" is the battery."""
    words = phrase_key(" ".join(product_words(product)), lang).split()
    known = thesaurus(lang).nouns
    return frozenset([*(word for word in words if word not in known), *words[-1:]])
