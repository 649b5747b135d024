"""Reads a year of birth from the brackets after a name."""

import re

_BRACKETS = re.compile(
    r"(?:, \d{1,2}(?:st|nd|rd|th) [\w ]{3,40}?|(?:,? [A-Z]{2,5}){0,4}),? ?"  # "4th Earl", "MBE"
    r"\(([^()]{4,160})\)(,? (?:is|was) (?:an?|een) )?"
)
_YEAR = r"\b(1\d{3}|20\d\d)\b"
_BORN = re.compile(rf"\b(?:born|b\.|geboren)[^;]{{0,50}}?{_YEAR}")
_PLACE_AND_DAY = re.compile(rf"^[^\d]{{2,40}}, \d\d? \w+ {_YEAR}$")  # as Dutch gives it
_SPAN = re.compile(rf"{_YEAR}[^\d;]{{0,40}}?[-–—](?:[^;]{{0,50}}?{_YEAR})?")
_SHORTEST_LIFE = 35  # fewer years in brackets are more likely a term of office


def birth_year(text: str, offset: int) -> int:
    """0 if none is given at the offset, where a name ends."""
    brackets = _BRACKETS.match(text, offset)
    if not brackets:
        return 0
    inside, introduces = brackets.groups()
    if born := _BORN.search(inside) or (introduces and _PLACE_AND_DAY.match(inside)):
        return int(born[1])
    span = _SPAN.search(inside)
    if span and (introduces or int(span[2] or 0) - int(span[1]) >= _SHORTEST_LIFE):
        return int(span[1])
    return 0
