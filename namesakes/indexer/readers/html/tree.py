"""Markup to a tree, within limits: parsing takes time in the square of each thing limited here."""

import re
from collections import Counter

from selectolax.lexbor import LexborHTMLParser

from namesakes.text.tables.streams import Unreadable

MAX_TAGS = 2_000_000
MAX_NESTING = 20_000
MAX_ATTRIBUTES = 10_000
MAX_OPEN_STYLES = 1000
_SMALL = 100_000  # characters, in which no number of attributes does harm
_TAG = re.compile(r"<(/?[a-z][\w-]*)", re.IGNORECASE)
_NEED_NO_END = frozenset(
    "a area base br col dd dt embed hr img input li link meta option p param source tbody td th "
    "tr track wbr path".split()
)
_CROWDED_TAG = re.compile(
    rf"""<[a-zA-Z](?:(?:[^\s<>"']++|"[^"]*+"|'[^']*+')*+\s++){{{MAX_ATTRIBUTES}}}"""
)
_STYLE = re.compile(
    r"<(/?)(?:b|big|code|em|font|i|nobr|s|small|strike|strong|tt|u)\b([^<>]*)", re.IGNORECASE
)


def parse_markup(markup: str) -> LexborHTMLParser:
    tags = markup.count("<")
    if tags > MAX_TAGS:
        raise Unreadable(f"has more than the limit of {MAX_TAGS:,} tags")
    if tags > MAX_NESTING and _is_too_deep(markup):
        raise Unreadable(f"nested deeper than the limit of {MAX_NESTING:,} elements")
    if len(markup) > _SMALL and _CROWDED_TAG.search(markup):
        raise Unreadable(f"a tag has more than the limit of {MAX_ATTRIBUTES:,} attributes")
    if tags > 2 * MAX_OPEN_STYLES and _open_styles(markup) > MAX_OPEN_STYLES:
        raise Unreadable(f"leaves more than the limit of {MAX_OPEN_STYLES:,} text styles open")
    return LexborHTMLParser(markup)


def _is_too_deep(markup: str) -> bool:
    depth = 0
    still_open: Counter[str] = Counter()
    for tag in map(str.lower, _TAG.findall(markup)):
        if tag[0] != "/" and tag not in _NEED_NO_END:
            still_open[tag] += 1
            depth += 1
        elif tag in ("/td", "/tr", "/li"):  # these close whatever was left open in them
            depth -= still_open.pop("font", 0) + still_open.pop("b", 0)
        elif still_open[tag[1:]] and tag[0] == "/":
            still_open[tag[1:]] -= 1
            depth -= 1
        if depth > MAX_NESTING:
            return True
    return False


def _open_styles(markup: str) -> int:
    """The parser copies each distinct one into every paragraph that follows."""
    styles = _STYLE.findall(markup)
    closed = sum(1 for slash, _ in styles if slash)
    return min(len(styles) - 2 * closed, len(set(styles)))
