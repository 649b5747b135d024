"""Turns the network's guesses at names into clean names that agree throughout a text."""

from collections.abc import Iterable
from dataclasses import dataclass
from operator import add

from namesakes.records import ENTITY_TYPES, EntityType
from namesakes.text.tagged import Name
from namesakes.text.tokens import Gap, Tokens

MOST_TOKENS = 14
MOST_CHARACTERS = 120
_PERSON = ENTITY_TYPES.index("person")
# How much likelier a lone word is a person when it is the surname of someone in the text.
_SURNAME_ODDS = 20
# Only a sure full name of a person counts without any capital.
_SURE = 0.85
# A word after a full name becomes its surname, so it has to be this likely.
_SURE_SURNAME = 2 / 3
_NEVER_FIRST = frozenset({"the", "The", "THE", "of", "and"})
_NEVER_LAST = _NEVER_FIRST | {"'s", "’s", "'S", "’S", "for", "van", "de"}

Spelling = tuple[str, ...]
Types = dict[Spelling, tuple[EntityType, float]]  # each type with its share of the votes


@dataclass(slots=True)
class Guess:
    first: int
    last: int
    confidence: float
    types: list[float]  # a probability for each of ENTITY_TYPES
    end_confidence: float  # in its last token alone


def trim(tokens: Tokens, first: int, last: int) -> tuple[int, int] | None:
    """The span less its article, possessive and punctuation, if that can be a name."""
    words = tokens.words
    while first < last and (words[first] in _NEVER_FIRST or not words[first][0].isalnum()):
        if words[first : first + 2] == ["The", "Hague"]:
            break
        first += 1
    if last - first > 2 and "(" in (span := words[first:last]) and ")" not in span[:-1]:
        last = first + span.index("(")
    while first < last and (words[last - 1] in _NEVER_LAST or not words[last - 1][0].isalnum()):
        last -= 1
    if not 0 < last - first <= MOST_TOKENS:
        return None
    if not 1 < tokens.ends[last - 1] - tokens.starts[first] <= MOST_CHARACTERS:
        return None
    return first, last


def settle(tokens: Tokens, guesses: list[Guess], doubtful: Iterable[int]) -> list[Name]:
    """Gives each spelling one type, and finds it again where the network was unsure.

    `doubtful` lists the tokens outside the guesses that might yet start a name.
    """
    words = tokens.words
    spelled: list[tuple[Guess, Spelling]] = []
    votes: dict[Spelling, list[float]] = {}
    for guess in guesses:
        if guess.end_confidence < _SURE_SURNAME and _outruns_full_name(words, guess):
            guess.last -= 1
        span = trim(tokens, guess.first, guess.last)
        if not span:
            continue
        name = words[span[0] : span[1]]
        spelling = tuple(map(str.lower, name))
        uncapitalised = spelling == tuple(name)
        if uncapitalised and (len(name) < 2 or guess.confidence * guess.types[_PERSON] < _SURE):
            continue
        guess.first, guess.last = span
        spelled.append((guess, spelling))
        earlier = votes.get(spelling)
        votes[spelling] = (
            list(map(add, earlier, guess.types, strict=True)) if earlier else guess.types
        )
    types = _elect(votes)
    names = []
    for guess, spelling in spelled:
        kind, share = types[spelling]
        names.append(Name(guess.first, guess.last, kind, round(guess.confidence * share, 2)))
    openers = {spelling[0] for spelling in types}
    firsts = [at for at in doubtful if words[at].lower() in openers and not words[at].islower()]
    if firsts:
        names = _with_repeats(tokens, names, types, firsts)
    return _join_inverted(tokens, names, types)


def _outruns_full_name(words: list[str], guess: Guess) -> bool:
    if guess.last - guess.first < 3 or guess.types[_PERSON] < 0.5:
        return False
    before = words[guess.last - 2]
    return len(before) > 3 and before[0].isupper()  # no initial, particle or hyphen


def _elect(votes: dict[Spelling, list[float]]) -> Types:
    types = {spelling: _winner(vote) for spelling, vote in votes.items()}
    surnames = {s[-1:] for s, (kind, _) in types.items() if kind == "person" and len(s) > 1}
    for surname in surnames:
        if vote := votes.get(surname):
            vote[_PERSON] *= _SURNAME_ODDS
        types[surname] = _winner(vote) if vote else ("person", 1.0)
    return types


def _winner(vote: list[float]) -> tuple[EntityType, float]:
    most = max(vote)
    return ENTITY_TYPES[vote.index(most)], most / sum(vote)


def _with_repeats(tokens: Tokens, names: list[Name], types: Types, firsts: list[int]) -> list[Name]:
    """Adds the longest known spelling at each of `firsts`. It may swallow names, not cut them."""
    inside = inner_tokens(names)
    repeats = []
    for first in firsts:
        ahead = tuple(map(str.lower, tokens.words[first : first + MOST_TOKENS]))
        for last in range(first + len(ahead), first, -1):
            known = types.get(ahead[: last - first])
            if not known or last in inside or Gap.PARAGRAPH in tokens.gaps[first + 1 : last]:
                continue
            if trim(tokens, first, last) == (first, last):
                repeats.append(Name(first, last, known[0], 0.5))
                break
    kept: list[Name] = []
    for name in sorted(names + repeats, key=lambda name: name.first):
        if not kept or name.first >= kept[-1].last:
            kept.append(name)
    return kept


def inner_tokens(names: list[Name]) -> set[int]:
    """The tokens that continue a name."""
    return {at for name in names for at in range(name.first + 1, name.last)}


def _join_inverted(tokens: Tokens, names: list[Name], types: Types) -> list[Name]:
    """Makes one name of "Ruiz, Ana" in a text that has Ana Ruiz."""
    words = tokens.words
    joined = names[:1]
    for name in names[1:]:
        before = joined[-1]
        if name.first == before.last + 1 and words[before.last] == ",":
            upright = words[name.first : name.last] + words[before.first : before.last]
            known = types.get(tuple(map(str.lower, upright)))
            is_person = known and known[0] == "person"
            if is_person and max(tokens.gaps[before.last : name.first + 1]) < Gap.PARAGRAPH:
                joined[-1] = Name(before.first, name.last, "person", name.confidence)
                continue
        joined.append(name)
    return joined
