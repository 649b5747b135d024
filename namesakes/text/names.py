"""The forms of a name: for display, for comparing, and for looking it up."""

import re
from functools import lru_cache

from namesakes.records import EntityType
from namesakes.text.folding import folded_words, name_key
from namesakes.text.nicknames import formal_names
from namesakes.text.person_names import PARTICLES, natural_order, parse_person

_COMPANY_SUFFIXES = frozenset(
    """inc incorporated corp corporation co company ltd limited llc llp plc nv bv ag sa gmbh se
    spa ab group groep holding holdings""".split()
)
_ARTICLES = frozenset(["the", "de", "het"])
_JOINERS = _ARTICLES | {"of", "and", "for", "on", "van", "voor", "en", "der"}
_DOTTED = re.compile(r"\b(\w)\.\s?(?=\w\b)")
_POSSESSIVE = re.compile(r"\s?['’]s$")
_COMPOUND = re.compile(r"([A-Z0-9]\w+)-[a-z]{3,}$")  # "Fiat-owned", "Fiat-dealers"
_DESCRIBED = re.compile(r"^(?:[Dd]e )?\w+-[a-z]{4,} (?=[A-Z])")  # "Opel-eigenaar GM"
_INITIALS_FIRST = re.compile(r"(?:[Tt]he |[Dd]e )?(?:[A-Z]\.? ?){2,3} [A-Z][a-z]")
_ONLY_INITIALS = re.compile(r"(?:de |the )?(?:[A-Z](?:\. ?)?){2,5}")
_MODEL = re.compile(r"[a-z]{1,3}\d{3,4}[a-z]?")
_NUMERAL = re.compile(r"[IVX]+\.?")
MAX_NAME_LENGTH = 200


@lru_cache(maxsize=40_000)
def display_name(name: str, kind: EntityType) -> str:
    """On one line; a person's in natural order and not in capitals."""
    name = " ".join(name[:MAX_NAME_LENGTH].split()) or name[:1]
    if kind != "person":
        return name
    words = natural_order(name).split()
    if all(len(word) <= 3 for word in words) and len(words) == 1:
        return name
    shouted = name.isupper()
    return " ".join(
        word.title()
        if word.isupper() and (shouted or len(word) > 3) and not _NUMERAL.fullmatch(word)
        else word
        for word in words
    )


@lru_cache(maxsize=40_000)
def core_words(name: str) -> tuple[str, ...]:
    """The folded words of an organisation's, place's or work's name, less article and suffix."""
    bare = _COMPOUND.sub(r"\1", _POSSESSIVE.sub("", _DESCRIBED.sub("", name)))
    words = folded_words(_DOTTED.sub(r"\1", bare.replace("&", " and ")))
    if len(words) > 1 and words[0] in _ARTICLES:
        del words[0]
    while len(words) > 1 and (words[-1] in _COMPANY_SUFFIXES or words[-1] == "and"):
        words.pop()
    return tuple(words) or (name,)


@lru_cache(maxsize=40_000)
def acronyms(name: str) -> tuple[str, ...]:
    """The initials that could stand for a name, the likeliest first (Versloot §6.2)."""
    core, whole = core_words(name), folded_words(name)
    if len(core) < 2 and len(whole) < 2:
        return ()
    # Letters that are initials already all count: the US Air Force is the USAF.
    initials = {core[0]} if _INITIALS_FIRST.match(name) else set()
    forms = (
        "".join(
            word if word in initials else word[0] for word in words if keep or word not in _JOINERS
        )
        for words in (core, whole)
        for keep in (False, True)
    )
    return tuple(form for form in dict.fromkeys(forms) if len(form) > 1 and form.isalpha())


def is_only_initials(name: str) -> bool:
    return bool(_ONLY_INITIALS.fullmatch(name))


@lru_cache(maxsize=40_000)
def bare_model(name: str) -> str | None:
    """The code that ends a name such as "Canon SD500", and that may stand for it."""
    core = core_words(name)
    return core[-1] if len(core) > 1 and _MODEL.fullmatch(core[-1]) else None


@lru_cache(maxsize=40_000)
def is_acronym(name: str) -> bool:
    core = core_words(name)
    capitals = sum(map(str.isupper, name[: len(core[0]) * 2]))
    return len(core) == 1 and 2 <= len(core[0]) <= 6 and capitals >= max(2, len(core[0]) - 1)


@lru_cache(maxsize=40_000)
def lookup_keys(name: str, kind: EntityType) -> tuple[str, ...]:
    """The keys under which a query finds this spelling."""
    keys = [name_key(name)]
    if kind != "person":
        keys.append(" ".join(core_words(name)))
    elif keys[0]:
        person = parse_person(name)
        words = keys[0].split()
        # A hyphenated surname is one word when parsed, but several in a key.
        surname = next(
            (
                " ".join(words[start:end])
                for end in range(len(words), 0, -1)
                for start in range(end)
                if "".join(words[start:end]) == person.surname
            ),
            person.surname,
        )
        family = f"{person.particles} {surname}".strip()
        keys += [surname, family]
        for first in person.given[:1]:
            keys += [
                f"{given} {family}" for given in (first, first[0], *sorted(formal_names(first)))
            ]
    return tuple(key for key in dict.fromkeys(keys) if key and key not in PARTICLES)
