"""Whether a sentence judges an aspect that it names, and on which side.

In "I took it to the beach for pictures and it died", the pictures are not at fault.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

from namesakes.indexer.reviews.phrases import Candidate, PhraseFinder
from namesakes.indexer.reviews.scoring import Score
from namesakes.indexer.reviews.weights import Voter


class Judged(NamedTuple):
    """The evidence that a candidate is judged at all."""

    bias: float
    target: float
    behind_best: float
    reason: float
    mixed: float
    tone: float
    agrees_with_sentence: float
    known: float
    implied: float
    implied_target: float
    implied_before_noun: float
    implied_verb: float
    after_preposition: float
    after_adjective: float
    subject: float
    length: float
    digression: float


class Side(NamedTuple):
    """The evidence that it is praised rather than faulted."""

    bias: float
    tone: float
    tone_if_mixed: float
    sentence: float
    review: float


def evidence(finder: PhraseFinder, score: Score) -> Iterator[tuple[Candidate, Judged, Side]]:
    if not (candidates := finder.candidates(score.span, score.targets)):
        return
    first, last = score.span
    codes, digression = finder.codes, finder.digresses(score.span)
    best = max(candidate.target for candidate in candidates)
    reason, length = max(score.pro, score.con), math.log(last - first)
    tones = [math.tanh(score.tones[candidate.last - first - 1] / 4) for candidate in candidates]
    mixed = max(score.mixed, math.sqrt(max(-min(tones) * max(tones), 0)))
    # Where a sentence takes both sides, neither it nor the stars say which clause takes which.
    balance = math.tanh((score.pro - score.con) / 4) * (1 - mixed)
    leaning = score.leaning * (1 - mixed)
    for candidate, tone in zip(candidates, tones, strict=True):
        aspect, start, end, target, implied = candidate
        odds = math.log((target + 0.02) / (1.02 - target))
        before, after = codes[max(first, start - 3) : start], codes[end : min(end + 1, last)]
        judged = Judged(
            1,
            odds,
            best - target,
            reason,
            mixed,
            abs(tone),
            tone * balance,
            aspect in finder.table.names,
            implied,
            implied * odds,
            implied and after == "N",
            implied and codes[start] == "V",
            before.rstrip("DJ").endswith("P"),
            before.endswith("J"),
            not implied and after in ("X", "V"),
            length,
            digression,
        )
        yield candidate, judged, Side(1, tone, tone * mixed, balance, leaning)


def weigh(voter: Voter, judged: Judged, side: Side) -> tuple[float, float]:
    """The log-odds that it is judged, and that it is praised."""
    return math.sumprod(judged, voter.judged.values()), math.sumprod(side, voter.side.values())


def sureness(judged: float, side: float) -> int:
    """The percentage chance that a vote for the likelier side is right."""
    return round(100 * chance(judged) * chance(abs(side)))


def chance(log_odds: float) -> float:
    return 0.5 + 0.5 * math.tanh(log_odds / 2)
