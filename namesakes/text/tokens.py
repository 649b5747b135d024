"""Splits a text into tokens, and classes the white space before each."""

import re
from collections.abc import Iterable
from enum import IntEnum
from functools import cache
from itertools import accumulate
from typing import NamedTuple

LONGEST_WORD = 64


class Gap(IntEnum):
    """A line's length hints at whether it ends an item of a list or was merely wrapped."""

    NONE = 0
    SPACE = 1
    TAB = 2
    SHORT_LINE = 3
    MIDDLING_LINE = 4
    WRAPPED_LINE = 5
    LONG_LINE = 6
    PARAGRAPH = 7


class Tokens(NamedTuple):
    words: list[str]
    starts: list[int]
    ends: list[int]
    gaps: bytearray


_ABBREVIATIONS = (
    "Mrs?|Ms|Messrs|Drs?|Prof|Rev|Hon|St|Mt|Ft|Jr|Sr|Gen|Col|Maj|Capt|Lt|Sgt|Adm|Sen|Rep|Gov|Pres"
    "|Inc|Corp|Co|Ltd|Bros|Dept|Univ|Ave|Wm|Chas|Thos|Jan|Feb|Aug|Sept?|Oct|Nov|Dec|Ph\\.D"
    "|Ala|Ariz|Calif|Colo|Conn|Fla|Ga|Kan|Ky|La|Md|Mich|Minn|Mo|Neb|Nev|Okla|Pa|Tenn|Va|Vt|Wis|Wyo"
    "|Pvt|Cpl|Cmdr|Fr|Mme|MRS?|DR|JR|SR|ST|INC|Dhr|Mevr|Mw|Ir|vs|mr|mrs|drs?|prof|dhr|mevr|mw|jr|bijv|blz|approx"
)
# Combining accents, the soft hyphen and the vowel signs of other scripts: `\w` lacks them.
_MARKS = "\u00ad\u0300-\u036f\u0591-\u05bd\u064b-\u065f\u0900-\u0963\u0970-\u0dff\u0e31-\u0e4e"
_INVISIBLE = "\x00-\x1f\x7f-\x9f\u200b-\u200f\u202a-\u202e\u2060\ufe0f\ufeff"
_LINE_BREAK = re.compile(r"\r\n|[\n\r\v\x85\u2028]")
_BREAK_TAG = re.compile(r"<(?:br ?/?|/?p)>", re.IGNORECASE)


@cache
def _pattern(joins_hyphens: bool) -> re.Pattern[str]:
    run = rf"[^\W_]{{1,{LONGEST_WORD}}}+"
    hyphen = f"|-{run}" if joins_hyphens else ""
    clitic = r"['’](?i:s|m|d|re|ve|ll)\b"
    alternatives = [
        r"[A-Za-z]{1,30}+(?=[ ,\n])|,",  # four tokens in five
        r"(?:https?://|www\.)[^\s<>\"]{0,2000}[\w/]",
        r"(?:\w[\w.+-]{0,63}+)?@\w[\w-]{0,63}+(?:\.[a-z][\w-]{0,63}+){0,5}",
        r"[\w-]{2,63}+\.(?:com|org|net|edu|gov|co\.uk|nl)\b(?:/[\w/.%-]{0,200}\w)?",
        rf"(?:(?:[A-Za-z]\.){{2,6}}(?![a-z])|(?:{_ABBREVIATIONS}|[A-HJ-ZÀ-Þ])\.)(?!\.\.)",
        rf"[A-Za-z]{{1,6}}(?=(?i:n['’]t)\b)|(?i:n['’]t)\b|{clitic}",
        r"\d{1,20}+(?:[.,:]\d{1,20}+){1,8}",
        rf"{run}(?:[{_MARKS}]++(?:{run})?|(?!{clitic})['’]{run}|(?<=[A-Z])&[A-Z]\b{hyphen}){{0,8}}",
        r"\.{2,9}|[!?]{1,9}|-{2,80}|[:;]-?[()DP](?!\w)|&#?\w{2,6};",
        rf"[^\s{_INVISIBLE}]",
    ]
    return re.compile(f"({'|'.join(alternatives)})")


class _GapKinds(dict[str, int]):
    def __missing__(self, gap: str) -> int:
        breaks = len(_LINE_BREAK.findall(gap))
        if breaks > 1 or "\f" in gap or "\u2029" in gap:
            return Gap.PARAGRAPH
        if breaks:
            return Gap.SHORT_LINE
        return Gap.TAB if "\t" in gap or "   " in gap else Gap.SPACE


_GAP_KINDS = _GapKinds(
    {"": 0, " ": 1, "  ": 1, "\t": 2, "\n": 3, "\r\n": 3, "\n\n": 7, "\r\n\r\n": 7}
)


def tokenize(text: str, lang: str) -> Tokens:
    """Dutch writes compounds with hyphens, so there they stay one token."""
    if "<" in text:  # review exports keep such tags
        text = _BREAK_TAG.sub(lambda tag: "\n\n".ljust(len(tag[0])), text)
    parts = _pattern(lang == "nl").split(text)
    parts.pop()
    offsets = list(accumulate(map(len, parts)))
    tokens = Tokens(parts[1::2], offsets[::2], offsets[1::2], classify_gaps(parts[::2]))
    if parts:
        tokens.gaps[0] = Gap.PARAGRAPH
        measure_lines(tokens)
    return tokens


def classify_gaps(spaces: Iterable[str]) -> bytearray:
    return bytearray(map(_GAP_KINDS.__getitem__, spaces))


def measure_lines(tokens: Tokens) -> None:
    """Classes each single line break by the length of the line that it ends."""
    _, starts, ends, gaps = tokens
    previous = at = 0
    while (at := gaps.find(Gap.SHORT_LINE, at + 1)) > 0:
        first = max(previous, gaps.rfind(Gap.PARAGRAPH, previous, at))
        length = ends[at - 1] - starts[first]
        gaps[at] += (length > 30) + (length > 55) + (length > 110)
        previous = at
