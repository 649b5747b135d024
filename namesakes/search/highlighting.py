"""Where a query's words stand in a text."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from namesakes.store.analysis import WRITTEN_WORD, analyser
from namesakes.text.folding import folded_words
from namesakes.text.terms import STOP_WORDS


class Found(NamedTuple):
    start: int
    end: int
    token: str


class Highlighter:
    """Finds words as the index does, in any inflection, case and accents."""

    def __init__(self, texts: Iterable[str], lang: str) -> None:
        self._analyser = analyser(lang)
        self.tokens, self._starts = _prepared(" ".join(texts), lang)

    def find(
        self, text: str, start: int = 0, end: int | None = None, most: int = 100
    ) -> list[Found]:
        found: list[Found] = []
        if not self.tokens:
            return found
        end = len(text) if end is None else end
        reached = start
        for candidate in self._starts.finditer(text, start, end):
            if candidate.start() < reached:
                continue
            if word := WRITTEN_WORD.match(text, candidate.start(), end):
                reached = word.end()
                for token in self.tokens.intersection(self._analyser[word[0]].split()):
                    found.append(Found(word.start(), reached, token))
                    break
                if len(found) == most:
                    break
        return found


@lru_cache(maxsize=256)
def _prepared(query: str, lang: str) -> tuple[frozenset[str], re.Pattern[str]]:
    """The tokens, and a quick test for words worth stemming: most start with other letters."""
    stop_words = STOP_WORDS.get(lang, frozenset())
    words = [word for word in query.split() if word.lower() not in stop_words] or query.split()
    tokens = frozenset(analyser(lang).tokens(" ".join(words)))
    forms = [*folded_words(" ".join(words)), *(token.rpartition(":")[2] for token in tokens)]
    starts = {re.escape(form[:2]) for form in forms}
    starts |= {"ge"} if lang == "nl" else {f"{form[0]}y" for form in forms if form[1:] == "ie"}
    unusual = r"[a-z]?[^\x00-\x7f]|[a-z]{1,4}'"
    pattern = f"(?<![a-z0-9])(?={'|'.join([*starts, unusual])})|(?=[\u0e00-\U000323af])"
    return tokens, re.compile(pattern, re.IGNORECASE)
