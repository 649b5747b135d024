"""One name for each thing that reviews judge: "battery life" and "batteries" are "battery"."""

import re
import tomllib
from functools import cache, lru_cache
from importlib.resources import files

from msgspec import Struct

from namesakes.text.folding import folded_words

LANGUAGES = ("en", "nl")
_PLURALS = {
    "en": (
        (re.compile(r"(?<=..)(?<!mov)(?<!cook)(?<!ser)(?<!self)(?<!smooth)(?<!good)ies$"), "y"),
        (re.compile(r"(?:(?<=ch|sh|ss)|(?<=x)|(?<=lens)|(?<=tomato|potato))es$"), ""),
        (re.compile(r"(?<=..)(?<![sui])(?<!len)(?<!new)(?<!serie)(?<!^gp)s$|(?<=menu)s$"), ""),
    ),
    "nl": ((re.compile(r"(?<=..(?:el|er|en|je|ie|ge|to))s$"), ""),),
}


class Thesaurus(Struct):
    names: frozenset[str]
    nouns: dict[str, str]  # a phrase and its aspect
    implied: dict[str, str]  # "heavy": "size"
    negated: dict[str, str]  # the same, but only beside a negation: "does not work"
    attributes: frozenset[str]
    vague: frozenset[str]


@cache
def thesaurus(lang: str) -> Thesaurus:
    path = files("namesakes") / "models" / "reviews" / f"aspects-{lang}.toml"
    table = tomllib.loads(path.read_text(encoding="utf-8"))

    def invert(groups: dict[str, str]) -> dict[str, str]:
        return {word: name for name, words in groups.items() for word in words.split(", ") if word}

    own_names = {phrase_key(name, lang): name for name in table["nouns"]}
    return Thesaurus(
        names=frozenset([*table["nouns"], *table["implied"]]),
        nouns=own_names | invert(table["nouns"]),
        implied=invert(table["implied"]),
        negated=invert(table["negated"]),
        attributes=frozenset(table["attributes"].split()),
        vague=frozenset(table["vague"].split()),
    )


@lru_cache(maxsize=50_000)
def phrase_key(phrase: str, lang: str) -> str:
    """Folded words in the singular."""
    return " ".join(_singular(word, lang) for word in folded_words(phrase))


@lru_cache(maxsize=50_000)
def aspect_name(key: str, lang: str) -> str:
    """The aspect that a run of nouns (as a `phrase_key`) is about, or "" if it is too vague."""
    table = thesaurus(lang)
    words = key.split()
    for length in (3, 2):
        if len(words) >= length and (name := table.nouns.get(" ".join(words[-length:]))):
            return name
    if not words:
        return ""
    head = words[-1]
    if len(words) > 1 and (head in table.attributes or head in table.vague):
        return aspect_name(" ".join(words[:-1]), lang) or aspect_name(head, lang)
    if head in table.nouns:
        return table.nouns[head]
    if head in table.vague or len(head) < 2 or not head.isalpha():
        return ""
    return " ".join(words[-2:]) if len(words) > 1 and words[-2].isalpha() else head


def aspect_names(asked: str) -> list[str]:
    """The aspects that someone who types this may mean, in any language."""
    keys = [(phrase_key(asked, lang), lang) for lang in LANGUAGES]
    names = [asked.strip().lower(), *(aspect_name(key, lang) for key, lang in keys)]
    return [name for name in dict.fromkeys(names) if name]


def _singular(word: str, lang: str) -> str:
    for ending, replacement in _PLURALS[lang]:
        singular, changed = ending.subn(replacement, word)
        if changed:
            return singular
    return word
