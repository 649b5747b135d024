"""Forms of a string that ignore case, accents and punctuation."""

import re
import unicodedata

# Letters that Unicode does not decompose into a base and an accent.
_PLAIN = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "þ": "th", "æ": "ae", "œ": "oe", "ı": "i", "’": "'"}
)
_ACCENTS = re.compile("[\u0300-\u036f\u00ad]")
_WORD = re.compile(r"[^\W_]+")


def fold(text: str) -> str:
    """Lower case without accents."""
    if text.isascii():
        return text.lower()
    return _ACCENTS.sub("", unicodedata.normalize("NFKD", text).casefold()).translate(_PLAIN)


def folded_words(text: str) -> list[str]:
    """The runs of letters and digits, folded. "O'Neill" is one word."""
    return _WORD.findall(fold(text).replace("'", ""))


def name_key(name: str) -> str:
    """The form in which names are looked up: "José  O'Neill-Ruiz" is "jose oneill ruiz"."""
    return " ".join(folded_words(name))
