"""Reads hashtags and handles as names: #kyloren, @BarackObama."""

import re
from collections.abc import Iterator
from itertools import combinations
from math import log

from namesakes.kb import KnowledgeBase
from namesakes.text.bags import Vocabulary
from namesakes.text.folding import folded_words

_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z\d])|(?<=[A-Z\d])(?=[A-Z][a-z])")
_LONGEST_TAG = 40
_THREE_WORDS_UP_TO = 24  # letters


def tag_key(tag: str, kb: KnowledgeBase, vocabulary: Vocabulary) -> str:
    """The alias that a tag spells; empty if there is none."""
    letters = "".join(folded_words(tag))
    if not 1 < len(letters) <= _LONGEST_TAG:
        return ""
    for words in _readings(tag, letters, vocabulary):
        if meanings := kb.meanings(" ".join(words)):
            return meanings.key
    return ""


def _readings(tag: str, letters: str, vocabulary: Vocabulary) -> Iterator[list[str]]:
    yield folded_words(tag)
    yield folded_words(_HUMP.sub(" ", tag))
    yield _likeliest_words(letters, vocabulary)
    # Names are often made of words that no vocabulary holds.
    for cuts in (1, 2) if len(letters) <= _THREE_WORDS_UP_TO else (1,):
        for places in combinations(range(1, len(letters) - 1), cuts):
            yield [letters[a:b] for a, b in zip((0, *places), (*places, None), strict=True)]


def _likeliest_words(letters: str, vocabulary: Vocabulary) -> list[str]:
    """The cheapest split, where a word costs by its rank, and an unknown one by its length."""
    best: list[tuple[float, list[str]]] = [(0, [])]
    for end in range(1, len(letters) + 1):
        choices = []
        for start, (cost, words) in enumerate(best):
            rank = vocabulary.rows.get(word := letters[start:end])
            price = 12 + 2 * len(word) if rank is None else 3 + log(rank + 1)
            choices.append((cost + price, [*words, word]))
        best.append(min(choices))
    return best[-1][1]
