"""Dates as people write them, to YYYY-MM-DD."""

import datetime
import re
from functools import lru_cache
from typing import Any

from namesakes.text.folding import fold

# English, Dutch, German, French and Spanish, folded.
_MONTH_NAMES = [
    "january jan januari januar janvier janv enero ene",
    "february feb februari februar fevrier fevr febrero",
    "march mar maart mrt marz mrz mars marzo",
    "april apr avril avr abril abr",
    "may mei mai mayo",
    "june jun juni juin junio",
    "july jul juli juillet juil julio",
    "august aug augustus aout agosto",
    "september sep sept septembre septiembre",
    "october oct oktober okt octobre octubre",
    "november nov novembre noviembre",
    "december dec dezember dez decembre diciembre dic",
]
_MONTHS = {name: n for n, names in enumerate(_MONTH_NAMES, 1) for name in names.split()}
_YEAR_FIRST = re.compile(r"(\d{4})(?:[-/.年] ?(\d\d?)(?:[-/.月] ?(\d\d?)(?!\d)|$)|$)")
_COMPACT = re.compile(r"([12]\d{3})(\d\d)(\d\d)(?:T?\d{6}Z?)?$")
_YEAR_LAST = re.compile(r"(?:[^\W\d]+\.?,? )?(\d\d?)([-/. ]) ?(\d\d?)([-/. ]|,) ?(\d{4}|\d\d)\b")
_MONTH_YEAR = re.compile(r"(\d\d?)[-/](\d{4})$")
_CLOCK = re.compile(r"t?\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?: ?[+-]\d\d:?\d\d)?")
_NUMBER = re.compile(r"\d+(?:\.\d+)?$")
_EXCEL_EPOCH = datetime.date(1899, 12, 30)


class AmbiguousDate(ValueError):
    """01/02/2024, with nothing to say which is the month."""


def read_date(value: Any, order: str | None = None) -> str | None:
    """The day, month or year that is meant, or None. Raises `AmbiguousDate`."""
    text = str(value).strip()
    return _read(text, order) if value is not None and len(text) < 100 else None


def sure_date(value: Any) -> str | None:
    """For a date that stands alone: None if it is ambiguous."""
    try:
        return read_date(value)
    except AmbiguousDate:
        return None


def order_shown_by(value: Any) -> str | None:
    """ "dmy" for 13/01/2024, "mdy" for 01/13/2024, "either" for 01/02/2024."""
    if not isinstance(value, str) or not (match := _YEAR_LAST.match(value.strip())):
        return None
    try:
        date = read_date(value)
    except AmbiguousDate:
        return "either"
    first, second = int(match[1]), int(match[3])
    return None if not date or max(first, second) <= 12 else "dmy" if first > 12 else "mdy"


@lru_cache(maxsize=4096)
def _read(text: str, order: str | None) -> str | None:
    if match := _YEAR_FIRST.match(text) or _COMPACT.match(text):
        return _format(*(int(part) for part in match.groups() if part))
    if match := _YEAR_LAST.match(text):
        first, second, year = int(match[1]), int(match[3]), _full_year(match[5])
        if first > 12 or second > 12 or first == second:
            order = "dmy" if first > 12 else "mdy"
        elif match[4] == ",":  # "09 4, 2015" is American, and dots are never so
            order = "mdy"
        elif not order and match[2] != ".":
            raise AmbiguousDate(text)
        return _format(year, first, second) if order == "mdy" else _format(year, second, first)
    if match := _MONTH_YEAR.match(text):
        return _format(int(match[2]), int(match[1]))
    return _from_number(float(text)) if _NUMBER.match(text) else _from_words(text)


def _from_number(number: float) -> str | None:
    if 10_000 <= number < 80_000:  # a spreadsheet's count of days
        return (_EXCEL_EPOCH + datetime.timedelta(int(number))).isoformat()
    while number > 1e11 and number < 1e20:  # Unix time in milli-, micro- or nanoseconds
        number /= 1000
    if 1e8 <= number < 5e9:
        return datetime.datetime.fromtimestamp(number, datetime.UTC).date().isoformat()
    return None


def _from_words(text: str) -> str | None:
    text = _CLOCK.sub(" ", fold(text))
    months = [_MONTHS[word] for word in re.findall("[a-z]+", text) if word in _MONTHS]
    numbers = re.findall(r"\d+", text)
    years = [number for number in numbers if len(number) == 4]
    days = [int(number) for number in numbers if len(number) <= 2]
    if months and years:
        return _format(int(years[0]), months[-1], *days[:1])
    if months and re.match(r"\d\d?[- ][a-z]+[- ]\d\d\b", text):  # 04-Mar-19
        return _format(_full_year(numbers[1]), months[-1], days[0])
    return None


def _full_year(digits: str) -> int:
    year = int(digits)
    return year if len(digits) == 4 else year + (2000 if year < 50 else 1900)


def _format(year: int, *rest: int) -> str | None:
    try:
        whole = datetime.date(year, *(*rest, 1, 1)[:2]).isoformat()
    except ValueError:
        return None
    return whole[: 4 + 3 * len(rest)] if 1000 <= year < 2200 else None
