"""A query as words, "phrases" and -exclusions. No string is malformed."""

import re

from msgspec import Struct

from namesakes.store.analysis import analyser
from namesakes.text.folding import name_key
from namesakes.text.terms import STOP_WORDS

# A quote opens a phrase only at the start of a word, so that 15" is an ordinary one.
_TERM = re.compile(r"""(?P<minus>(?<!\S)-)?(?:["“„](?P<phrase>[^"“”]*)["“”]?|(?P<word>[^\s,;]+))""")
_POSSESSIVE = re.compile(r"['’]s\W*$", re.IGNORECASE)


class Term(Struct, frozen=True):
    text: str
    start: int  # in the query, with any quotes and minus
    end: int
    quoted: bool = False
    excluded: bool = False

    @property
    def key(self) -> str:
        return name_key(_POSSESSIVE.sub("", self.text))

    @property
    def stop_word_in(self) -> tuple[str, ...]:
        """The languages in which it says nothing. In capitals it is an acronym: IT, WHO."""
        if self.quoted or (self.text.isupper() and len(self.text) > 1):
            return ()
        key = self.key
        return tuple(lang for lang, words in STOP_WORDS.items() if key in words)


def parse(query: str) -> list[Term]:
    """The terms that hold a letter or a digit."""
    terms = []
    for found in _TERM.finditer(query):
        text = found["word"] or found["phrase"]
        if analyser("en").tokens(text):
            quoted = found["phrase"] is not None
            terms.append(Term(text, found.start(), found.end(), quoted, bool(found["minus"])))
    return terms
