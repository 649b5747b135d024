"""Key phrases: nouns that a collection's reviews use far more than the language at large does."""

import hashlib
from collections.abc import Callable, Collection, Iterable
from functools import lru_cache
from itertools import pairwise

import msgspec
from msgspec import Struct
lazy from wordfreq import word_frequency

from namesakes.indexer.reviews.phrases import POINTERS
from namesakes.records import Document
from namesakes.text.aspects import phrase_key
from namesakes.text.folding import folded_words, name_key

_CATEGORY_FIELDS = ("category", "categories", "main_category", "product_category")
_MOST_PHRASES = 4000
_LEAST_SHARE = 0.005  # of a category's reviews
_LEAST_RATIO = 4.0  # to the general frequency
_COLLOCATION = 30  # words of a compound meet about this much more often than by chance
_LEAST_POINTED = 3
_POINTED_SHARE = 0.15  # of the reviews that use a noun
_RARE = 1e-7


class Counts(Struct, array_like=True):
    """In how many of one category's reviews each noun and two-noun compound occurs."""

    lang: str
    reviews: int = 0
    words: int = 0
    phrases: dict[str, int] = {}

    def add(self, nouns: Iterable[str], words: int, pointed: Iterable[str] = ()) -> None:
        self.reviews += 1
        self.words += words
        phrases = self.phrases
        for phrase in {part for run in nouns for part in run_parts(run)}.union(pointed):
            phrases[phrase] = phrases.get(phrase, 0) + 1

    def remove(self, text: str) -> None:
        """Parts of speech are not stored, so a phrase's words count whatever they were."""
        words = [phrase_key(word, self.lang) for word in folded_words(text)]
        self.reviews = max(self.reviews - 1, 0)
        self.words = max(self.words - len(words), 0)
        for phrase in {*words, *map(" ".join, pairwise(words))} & self.phrases.keys():
            self.phrases[phrase] -= 1
            if not self.phrases[phrase]:
                del self.phrases[phrase]

    def is_key(self, phrase: str) -> bool:
        """Frequent both absolutely and relatively, as in Glaser §5.2.2. One review will do."""
        count = self.phrases.get(phrase, 0)
        if not count or count < _LEAST_SHARE * self.reviews:
            return False
        # Every phrase of a lone review would stand out, were it not taken for a longer text.
        return count >= _LEAST_RATIO * (self.words + 3000) * _general(phrase, self.lang)

    def is_settled(self, compound: str) -> bool:
        """Whether it is a term, such as "lens cap", rather than one reviewer's wording."""
        return self.phrases.get(compound, 0) >= max(3, _LEAST_SHARE * self.reviews)

    def is_product(self, noun: str) -> bool:
        """Reviewers write "these shoes" of the product, and "the laces" of a part."""
        if (count := self.phrases.get(noun, 0)) < _LEAST_POINTED:
            return False
        pointed = sum(self.phrases.get(f"{pointer} {noun}", 0) for pointer in POINTERS)
        return pointed >= max(_LEAST_POINTED, _POINTED_SHARE * count)

    def any_key(self, nouns: Iterable[str]) -> bool:
        return any(self.is_key(run.rpartition(" ")[2]) for run in nouns)

    def encode(self) -> bytes:
        kept = sorted(self.phrases.items(), key=lambda item: (-item[1], item[0]))[:_MOST_PHRASES]
        return msgspec.msgpack.encode(Counts(self.lang, self.reviews, self.words, dict(kept)))


def category_key(document: Document, lang: str) -> str:
    """Reviews are counted by their export's category, else by their source."""
    named = next(filter(None, map(document.meta.get, _CATEGORY_FIELDS)), None)
    category = name_key(str(named)) if named else document.source
    digest = hashlib.blake2b(category.encode(errors="replace"), digest_size=8).hexdigest()
    return f"key-phrases:{lang}:{digest}"


def load_counts(
    languages: dict[str, str], values: Callable[[Collection[str]], dict[str, bytes]]
) -> dict[str, Counts]:
    """The stored counts under each key, given with its language."""
    stored = values(languages.keys()) if languages else {}
    return {
        key: msgspec.msgpack.decode(stored[key], type=Counts) if key in stored else Counts(lang)
        for key, lang in languages.items()
    }


@lru_cache(maxsize=50_000)
def run_parts(run: str) -> tuple[str, ...]:
    """Each noun, and each pair of neighbours."""
    nouns = run.split()
    return (*nouns, *map(" ".join, pairwise(nouns)))


@lru_cache(maxsize=50_000)
def _general(phrase: str, lang: str) -> float:
    first, _, second = phrase.partition(" ")
    if second:
        return _COLLOCATION * _general(first, lang) * _general(second, lang)
    return float(word_frequency(phrase, lang, "small", minimum=_RARE))
