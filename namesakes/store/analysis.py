"""Text as the tokens that are indexed, searched for and highlighted.

All languages share one field, so that BM25 sees true lengths. A mark on each token keeps the stem
of one language from matching a word of another.
"""

import re
import unicodedata
from functools import cache, lru_cache

import Stemmer

from namesakes.text.folding import fold
from namesakes.text.terms import stem

# A search index made under another version is rebuilt.
VERSION = f"1/{Stemmer.version()}"

_MARKS = {"en": "", "nl": "n:", "": "x:"}
_REMEMBERED = 100_000
_LONGEST_TOKEN = 100
# Scripts written without spaces, and Korean with its attached particles, are indexed a character
# at a time and searched as phrases.
_UNSPACED = (
    "\u0e01-\u0e2e\u0e30-\u0e3a\u0e40-\u0e4e\u0e81-\u0edf\u1000-\u103f\u1780-\u17d3\u3005"
    "\u3041-\u3096\u30a1-\u30fa\u30fc\u3400-\u9fff\uac00-\ud7a3\uf900-\ufaff\U00020000-\U000323af"
)
# The vowel signs of Indic scripts are part of a word, but not `\w`.
_LETTER = f"(?:[^\\W_{_UNSPACED}]|[\u0900-\u0963\u0966-\u0dff])"
_TOKEN = re.compile(f"[{_UNSPACED}]|{_LETTER}+")
_ASCII_TOKEN = re.compile("[a-z0-9]+")
_POSSESSIVE = re.compile(r"(?<=\w)'s\b")
_ELISION = re.compile(r"\b(l|d|j|qu|un|dell|all|nell)'")
# ASCII in lower case and without punctuation, so that "Word," and "word" are analysed once.
_SIMPLER = bytes(
    byte if byte > 127 or chr(byte).isalnum() or chr(byte) == "'" else ord(" ")
    for byte in range(256)
).lower()
# A word as it stands in a text, accents and apostrophes included.
WRITTEN_WORD = re.compile(f"[{_UNSPACED}]|(?:{_LETTER}|[\u0300-\u036f\u00ad]|['’](?=\\w))+")


class Analyser(dict[str, str]):
    """Maps what stands between two spaces to its tokens, and remembers the answer."""

    def __init__(self, language: str) -> None:
        self._language = language

    def __missing__(self, written: str) -> str:
        if written.isascii() and written.isalnum():
            words = [written.lower()]
        else:
            words = self._words(fold(written))
        mark = _MARKS[self._language]
        tokens = " ".join([mark + stem(word[:_LONGEST_TOKEN], self._language) for word in words])
        if len(written) <= _LONGEST_TOKEN:
            if len(self) >= _REMEMBERED:
                self.clear()
            self[written] = tokens
        return tokens

    def _words(self, folded: str) -> list[str]:
        if "'" in folded:
            folded = _POSSESSIVE.sub("", folded)
            if not self._language:
                folded = _ELISION.sub(r"\1 ", folded)
            folded = folded.replace("'", "")
        if folded.isascii():
            return _ASCII_TOKEN.findall(folded)
        return _TOKEN.findall(unicodedata.normalize("NFC", folded))

    def spaced(self, text: str) -> str:
        """The text's tokens with spaces between them."""
        simpler = text.encode(errors="replace").translate(_SIMPLER).decode()
        return " ".join(map(self.__getitem__, simpler.split()))

    def tokens(self, text: str) -> list[str]:
        return self.spaced(text).split()


_analyser = cache(Analyser)


def analyser(lang: str) -> Analyser:
    """The analyser for documents in this language."""
    language = lang[:2].lower() if not lang[2:3].isalpha() else ""
    return _analyser(language if language in _MARKS else "")


@lru_cache(maxsize=1024)
def readings(text: str) -> list[list[str]]:
    """A query's words as tokens, once for each way in which documents are analysed."""
    return [tokens for language in _MARKS if (tokens := analyser(language).tokens(text))]
