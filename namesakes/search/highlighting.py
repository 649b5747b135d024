"""Where a query's words stand in a text."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from namesakes.store.analysis import WRITTEN_WORD, analyser
from namesakes.text.folding import folded_words
from namesakes.text.terms import STOP_WORDS

MOST_FOUND = 100


class Found(NamedTuple):
    start: int
    end: int
    token: str


class Highlighter:
    """Finds words as the index does, in any inflection, case and accents."""

    def __init__(self, texts: Iterable[str], lang: str) -> None:
        self._analyser = analyser(lang)
        self.tokens, self._starts = _prepared(" ".join(texts), lang)

    def find(self, text: str, start: int = 0, end: int | None = None) -> list[Found]:
        return list(islice(self.scan(text, start, end), MOST_FOUND)) if self.tokens else []

    def scan(self, text: str, start: int = 0, end: int | None = None) -> Iterator[Found]:
        if not self.tokens:
            return
        end = len(text) if end is None else end
        reached = start
        for candidate in self._starts.finditer(text, start, end):
            if (at := candidate.start()) >= reached and (word := WRITTEN_WORD.match(text, at, end)):
                reached = word.end()
                if tokens := self.tokens.intersection(self._analyser[word[0]].split()):
                    yield Found(at, reached, min(tokens))


@lru_cache(maxsize=256)
def _prepared(query: str, lang: str) -> tuple[frozenset[str], re.Pattern[str]]:
    """The tokens, and a quick test for words worth stemming: most start with other letters."""
    stop_words = STOP_WORDS.get(lang, frozenset())
    words = [word for word in query.split() if word.lower() not in stop_words] or query.split()
    tokens = frozenset(analyser(lang).tokens(" ".join(words)))
    forms = [*folded_words(" ".join(words)), *(token.rpartition(":")[2] for token in tokens)]
    starts = {re.escape(form[:2]) for form in forms}
    starts |= {"ge"} if lang == "nl" else {f"{form[0]}y" for form in forms if form[1:] == "ie"}
    usual = "|".join(starts)
    # Ignoring case in the wide ranges too would make compiling take longer than the search.
    unusual = r"[a-zA-Z]?[^\x00-\x7f]|[a-zA-Z]{1,4}'"
    pattern = f"(?<![a-zA-Z0-9])(?=(?i:{usual})|{unusual})|(?=[^\x00-\u0dff])"
    return tokens, re.compile(pattern)
