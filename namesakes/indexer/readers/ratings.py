"""Ratings on any scale, to stars out of five."""

import re
import unicodedata
from collections import Counter
from functools import lru_cache
from typing import Any

_NUMBER = r"(\d+(?:[.,]\d+)?(?:e[-+]?\d\d?)?)"
_RATING = re.compile(
    rf"(?:rated|rating|score)?:? ?([-+]?){_NUMBER} ?(?:stars?|sterren|ster|sterne|bubbles?|★|\*)? ?"
    rf"(?:(%)|(?:/|out of|of|van de|van|uit|von|sur|de) ?{_NUMBER}\b.*)?"
)
_IN_WORDS = re.compile(r"(one|two|three|four|five) stars?")
_FOR = {"true", "yes", "y", "ja", "up", "thumbs up", "recommended", "positive", "like", "👍"}
_AGAINST = {
    *("false", "no", "n", "nee", "down", "thumbs down", "not recommended", "negative"),
    *("dislike", "👎"),
}


def read_rating(value: Any) -> tuple[float, float | None] | None:
    """The number, and the scale if the value states one. Thumbs are five stars or one."""
    return _read(str(value)[:100]) if value is not None else None


@lru_cache(maxsize=1024)
def _read(value: str) -> tuple[float, float | None] | None:
    text = " ".join(
        unicodedata.normalize("NFKC", value.replace("½", ".5")).lower().replace("_", " ").split()
    )
    if match := _RATING.fullmatch(text):
        number = float(match[1] + match[2].replace(",", "."))
        stated = 100.0 if match[3] else float(match[4].replace(",", ".")) if match[4] else None
        return number, stated or None
    if text in _FOR or text in _AGAINST:
        return (5 if text in _FOR else 1), 5
    if match := _IN_WORDS.fullmatch(text):
        return ["one", "two", "three", "four", "five"].index(match[1]) + 1, 5
    if text and not text.strip("★⭐*☆\ufe0f "):
        full = sum(map(text.count, "★⭐*"))
        return full, max(5, full + text.count("☆"))
    return None


def find_scale(seen: Counter[float], is_vote: bool = False) -> float:
    """The scale of a column of bare numbers. A stray 55 among stars does not change it."""
    total = seen.total()
    if is_vote and seen.keys() <= {0, 1}:
        return 1
    if total >= 20 and seen.keys() <= {10, 20, 30, 40, 50}:  # TripAdvisor's bubbles
        return 50
    if sum(count for number, count in seen.items() if number > 10) * 2 > total:
        return 100
    return 10 if sum(n for number, n in seen.items() if 5 < number <= 10) * 20 > total else 5


def stars(number: float, scale: float) -> float | None:
    """None if the number is not on the scale."""
    if scale == 1 and number in (0, 1):
        return 5 if number else 1
    if not 0 <= number <= scale:
        return None
    return number if scale == 5 else round(number * 5 / scale, 2)
