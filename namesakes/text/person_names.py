"""The parts of a person's name, and whether two names can be one person's."""

import re
from collections.abc import Callable
from enum import IntEnum
from functools import lru_cache
from itertools import pairwise
from typing import Literal

from msgspec import Struct

from namesakes.text.folding import folded_words
from namesakes.text.nicknames import formal_names

Gender = Literal["m", "f", ""]


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_MALE = _words("mr mister sir lord king prince father brother meneer mijnheer heer dhr koning")
_FEMALE = _words("mrs ms miss madam dame lady baroness queen princess sister mevrouw mevr mw")
TITLES = (
    _MALE
    | _FEMALE
    | _words(
        """dr doctor prof professor rev reverend hon sen senator rep gov governor president gen
        col lt capt sgt maj judge mx drs ir ing minister premier"""
    )
)
PARTICLES = _words("van von de der den het t ten ter te op in du da di del della la le dos das bin")
_GENERATIONS = {"jr": "jr", "junior": "jr", "sr": "sr", "senior": "sr"} | {
    numeral: numeral for numeral in ("ii", "iii", "iv")
}
_DEGREES = _words("phd md esq mp qc kc obe mbe cbe dds cpa msc bsc mba rn")
_NO_NAMES = TITLES - {"king", "prince", "lord", "judge"} | PARTICLES | _DEGREES | set(_GENERATIONS)
_MAX_WORDS = 6
_PIECES = re.compile(r"[^\s.,()\"“”]+")
_DOTTED_DEGREE = re.compile(r",?\s+(?:Ph\.\s?D|M\.D|D\.D\.S)\.?$")
_NICKNAME = re.compile(r"\s[\"“(][^\"”)]*[\"”)]")


class PersonName(Struct, frozen=True, cache_hash=True):
    """Folded parts. An initial is a given name of one letter."""

    given: tuple[str, ...]
    surname: str
    particles: str = ""
    generation: str = ""
    gender: Gender = ""
    rest: str = ""  # the names left out, where this is a longer name read as a shorter one

    @property
    def is_full(self) -> bool:
        return bool(self.given) and len(self.given[0]) > 1

    @property
    def fullness(self) -> tuple[bool, int, int]:
        return self.is_full, len(self.given) + bool(self.generation), sum(map(len, self.given))


class Match(IntEnum):
    """How far two names agree, weakest first."""

    CONFLICT = 0
    SURNAME = 1
    INITIAL = 2
    PART = 3
    NICKNAME = 4
    FIRST_NAME = 5
    MIDDLE_NAME = 6


def title_gender(word: str) -> Gender:
    return "m" if word in _MALE else "f" if word in _FEMALE else ""


def natural_order(name: str) -> str:
    """ "Ruiz, Ana" as "Ana Ruiz", on one line."""
    name = _DOTTED_DEGREE.sub("", " ".join(name.split()))
    head, comma, rest = name.partition(",")
    given, _, tail = rest.partition(",")
    words = folded_words(given)
    if not comma or not words or words[0] in _GENERATIONS or words[0] in _DEGREES:
        return name
    return f"{given.strip()} {head}{tail}"


@lru_cache(maxsize=40_000)
def parse_person(name: str) -> PersonName:
    pieces = _PIECES.findall(_NICKNAME.sub("", natural_order(name)))
    parts = [(piece, word) for piece in pieces if (word := "".join(folded_words(piece)))]
    gender: Gender = ""
    generation = ""
    while len(parts) > 1 and (parts[-1][1] in _GENERATIONS or parts[-1][1] in _DEGREES):
        generation = _GENERATIONS.get(parts.pop()[1], generation)
    while len(parts) > 1 and parts[0][1] in TITLES:
        gender = title_gender(parts.pop(0)[1]) or gender
    if not parts:
        return PersonName((), name.strip())
    last, surname = parts.pop()
    particles: list[str] = []
    while parts and parts[-1][1] in PARTICLES and parts[-1][0] != "T":
        particles.insert(0, parts.pop()[1])
    given: list[str] = []
    for piece, word in parts:
        glued_initials = len(word) <= 3 and piece.isupper() and not last.isupper()
        given.extend(word if glued_initials else folded_words(piece))
    return PersonName(tuple(given), surname, " ".join(particles), generation, gender)


@lru_cache(maxsize=40_000)
def shorter_readings(name: str, is_name: Callable[[str], bool] = bool) -> tuple[PersonName, ...]:
    """Each two neighbouring words of a longer name, as a name of their own.

    People drop a second surname or go by a middle name, and a tagger may take in a word too many.
    """
    whole = parse_person(name)
    words = [word for word in folded_words(natural_order(name)) if word not in _NO_NAMES]
    if not 2 < len(words) <= _MAX_WORDS:
        return ()
    return tuple(
        PersonName((given,), surname, "", whole.generation, whole.gender, " ".join(rest))
        for at, (given, surname) in enumerate(pairwise(words))
        if len(given) > 1 and len(surname) > 1 and (given, surname) != (words[0], whole.surname)
        for rest in [filter(is_name, words[:at] + words[at + 2 :])]
    )


def _match_given(one: str, other: str) -> Match:
    if len(one) == 1 or len(other) == 1:
        initial, name = sorted((one, other), key=len)
        fits = name[0] == initial or any(formal[0] == initial for formal in formal_names(name))
        return Match.INITIAL if fits else Match.CONFLICT
    if one == other:
        return Match.FIRST_NAME
    return Match.NICKNAME if formal_names(one) & formal_names(other) else Match.CONFLICT


def _clash(one: str, other: str) -> bool:
    return bool(one and other and one != other)


@lru_cache(maxsize=40_000)
def match_names(one: PersonName, other: PersonName) -> Match:
    if (
        one.surname != other.surname
        or _clash(one.generation, other.generation)
        or _clash(one.gender, other.gender)
        or _clash(one.rest, other.rest)
        or _clash(one.particles[:1], other.particles[:1])
    ):
        return Match.CONFLICT
    if not one.given or not other.given:
        return Match.SURNAME
    first = _match_given(one.given[0], other.given[0])
    fewer, more = sorted((one.given[1:], other.given[1:]), key=len)
    remaining = iter(more)
    if not first or not all(any(_match_given(a, b) for b in remaining) for a in fewer):
        return Match.CONFLICT
    if one.rest or other.rest:
        return Match.MIDDLE_NAME if one.rest == other.rest else min(first, Match.PART)
    if fewer or (one.generation and other.generation):
        return Match.FIRST_NAME if first == Match.INITIAL else Match.MIDDLE_NAME
    return first


def combine_names(one: PersonName, other: PersonName) -> PersonName:
    """All that two matching names say."""
    if one == other:
        return one
    return PersonName(
        max(one, other, key=lambda name: name.fullness).given,
        one.surname,
        one.particles or other.particles,
        one.generation or other.generation,
        one.gender or other.gender,
        one.rest if one.rest == other.rest else "",
    )
