"""A review's sentences, cut so that each can be shown on its own.

Reviewers glue sentences, start them in lower case and end them with smileys, and a tagger that
learned from edited prose misses some of those ends and invents others.
"""

import re
from bisect import bisect_left
from collections.abc import Iterable
from itertools import pairwise

from namesakes.records import Span

_SMILEY = r"[:;]-?[()DP](?!\w)|[\U0001f300-\U0001faff\u2600-\u27bf]"
_END = re.compile(
    rf"[.!?…]++(?:\s?[.!?])*+[\"”’)]*+|{_SMILEY}|\n\s*\n|\n(?=\s*[-*•+A-Z\d])|<(?i:br ?/?|/?p)>"
    r"|[ ](?=(?:Pros|Cons|PROS|CONS) ?:)|•"
)
_STOPS = re.compile(rf"[.!?…]|{_SMILEY}")
_NO_STOP = frozenset(
    "etc bv rep mfg blvd oz ft min approx incl vs no ca enz evt ong ipv tov".split()
)
_LOOSE_ENDS = frozenset("-*•+,(")
_CODE = frozenset("{}=<>\\")
_OPENERS = frozenset("\"“‘'($€£¿¡")
_SHORTEST_CLAUSE = 5
_RUN_ON = 50  # tokens without a stop, after which any proposed end is taken
_LONGEST_ASIDE = 60  # characters between brackets


def split_sentences(
    text: str, words: list[str], starts: list[int], offset: int = 0, proposed: Iterable[int] = ()
) -> list[Span]:
    """Token ranges from character `offset` on. `proposed` are the tagger's first tokens."""
    first = bisect_left(starts, offset)
    cuts = [first]
    ends = {bisect_left(starts, end.end()): end for end in _END.finditer(text, offset)}
    for token in sorted({*ends, *proposed}):
        if not cuts[-1] < token < len(words):
            continue
        if end := ends.get(token):
            if _is_end(end, words, starts, token, token - cuts[-1]):
                cuts.append(token)
        elif token - cuts[-1] > _RUN_ON:
            cuts.append(token)
        elif words[token][0].isupper() and text[starts[token] - 1] != " ":
            cuts.append(token)  # a new line, or glued on without a stop
    trimmed = (_trim(words, *span) for span in pairwise([*cuts, len(words)]))
    return [
        (start, end) for start, end in trimmed if start < end and not _is_code(words[start:end])
    ]


def _is_code(words: list[str]) -> bool:
    """Scraped reviews may hold their page's scripts and markup."""
    return not _CODE.isdisjoint(words) and sum(map(_CODE.__contains__, words)) >= 3


def _is_end(
    end: re.Match[str], words: list[str], starts: list[int], token: int, length: int
) -> bool:
    mark, text = end[0], end.string
    if mark[0] not in ".!?…":
        return not _STOPS.match(mark) or not words[token][0].islower()
    if words[bisect_left(starts, end.start() + 1) - 1][0] not in ".!?…":
        return False  # inside a token: "2.5", "Mr."
    opened = text.rfind("(", max(end.start() - _LONGEST_ASIDE, 0), end.start())
    if opened >= 0 and text.find(")", opened, end.start() + _LONGEST_ASIDE) >= end.end():
        return False
    following = words[token][0]
    if following in ",;)":
        return False
    if mark.startswith(("..", "…")):
        return length >= _SHORTEST_CLAUSE and following.isupper()
    if mark.endswith(")"):
        return not following.islower()
    return following.isupper() or words[max(token - 2, 0)].lower() not in _NO_STOP


def _trim(words: list[str], start: int, end: int) -> Span:
    """Drops bullets, list numbers and stray marks."""
    while start < end:
        word = words[start]
        if word.isdigit() and len(word) < 3 and words[start + 1 : start + 2] in (["."], [")"]):
            start += 2
        elif word[0].isalnum() or (word in _OPENERS and start + 1 < end):
            break
        else:
            start += 1
    while start < end and words[end - 1] in _LOOSE_ENDS:
        end -= 1
    return start, end
