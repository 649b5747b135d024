"""A second reading, clause by clause, of sentences that may turn from praise to blame."""

from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from namesakes.indexer.reviews.network import Kind, Network, Reading

_TURNS = frozenset(
    "but But BUT although though however yet whereas except maar doch echter hoewel behalve".split()
)
_PAUSES = frozenset([",", ";", "...", ".."])
_TWO_TONES = 0.5  # log-odds on either side of zero
_LIST_ITEM = 6  # tokens for each comma, in "Nice pictures, handy size, poor battery"
_MOST_CLAUSES = 8


class Clause(NamedTuple):
    first: int  # tokens, counted from the sentence's first
    last: int
    pro: float  # probabilities
    con: float


def read_clauses(
    network: Network, sentences: Sequence[Sequence[str]], reading: Reading, lang: str
) -> dict[int, list[Clause]]:
    """The clauses of those sentences, by number. Corrects `reading.tones` in place."""
    starts = [0, *accumulate(map(len, sentences))]
    highest = np.maximum.reduceat(reading.tones, starts[:-1])
    lowest = np.minimum.reduceat(reading.tones, starts[:-1])
    wavers = (np.minimum(highest, -lowest) > _TWO_TONES).tolist()
    judges = (reading.kinds[:, Kind.PRO :].sum(1) > 0.2).tolist()
    pieces = []
    for number, words in enumerate(sentences):
        if judges[number]:
            at_pauses = wavers[number] or len(words) <= _LIST_ITEM * words.count(",")
            if at_pauses or not _TURNS.isdisjoint(words):
                pieces += [(number, *span) for span in _split(words, at_pauses)]
    if not pieces:
        return {}
    kinds = network.read([sentences[number][a:b] for number, a, b in pieces], lang).kinds
    positive = kinds[:, Kind.PRO] + kinds[:, Kind.PRAISE]
    negative = kinds[:, Kind.CON] + kinds[:, Kind.BLAME]
    tones = np.log((positive + 0.05) / (negative + 0.05))
    rows = np.stack([kinds[:, Kind.PRO], kinds[:, Kind.CON], tones], 1).astype(float).round(3)
    clauses: dict[int, list[Clause]] = {}
    for (number, first, last), (pro, con, tone) in zip(pieces, rows.tolist(), strict=True):
        clauses.setdefault(number, []).append(Clause(first, last, pro, con))
        own = reading.tones[starts[number] + first : starts[number] + last]
        own[:] = 0.3 * own + tone
    return clauses


def _split(words: Sequence[str], at_pauses: bool) -> list[tuple[int, int]]:
    """Clauses of two tokens or more, without the words that join them; none if there is one."""
    spans, first = [], 0
    for place, word in enumerate(words):
        if word in _TURNS or (at_pauses and word in _PAUSES):
            last = place - (place > first and words[place - 1] in _PAUSES)
            if last - first >= 2:
                spans.append((first, last))
            if last - first >= 2 or place == first:
                first = place + 1
    if len(words) - first >= 2:
        spans.append((first, len(words)))
    return spans if 1 < len(spans) <= _MOST_CLAUSES else []
