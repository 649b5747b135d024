"""Turns a review's scored sentences into opinions: which aspects each is for or against."""

import math
from collections.abc import Iterator

from namesakes.indexer.reviews.key_phrases import Counts
from namesakes.indexer.reviews.notes import Phrase, Sentence
from namesakes.indexer.reviews.weights import load_ranker
from namesakes.records import Polarity, Snippet
from namesakes.text.aspects import thesaurus

# A doubtful reason makes a better preview than none, but only a likely one gets a vote.
_PREVIEW = 0.3
_VOTE = 0.45
_MIXED = 0.3
_HOPELESS = -2.0  # log-odds that no key phrase makes up for
_CLEAR_TONE = 1.0
_MOST_ASPECTS = 6


def may_judge(pro: float, con: float, mixed: float) -> bool:
    return max(pro, con) > _HOPELESS or mixed > _MIXED


def find_opinions(sentence: Sentence, counts: Counts) -> list[Snippet]:
    """None, one, or for "sharp pictures but a poor battery" one for each side."""
    if not may_judge(sentence.pro, sentence.con, sentence.mixed):
        return []
    bonus = load_ranker().key_phrase * counts.any_key(sentence.nouns)
    odds: dict[Polarity, float] = {
        "positive": sentence.pro + bonus,
        "negative": sentence.con + bonus,
    }
    chances = {side: _chance(value) for side, value in odds.items()}
    main: Polarity = "positive" if sentence.pro >= sentence.con else "negative"
    is_mixed = sentence.mixed > _MIXED
    votes: dict[Polarity, list[str]] = {"positive": [], "negative": []}
    if chances[main] + sentence.mixed > _VOTE:
        for aspect, tone in _judged(sentence.phrases, counts):
            side: Polarity = "positive" if tone > 0 else "negative"
            clear = abs(tone) > _CLEAR_TONE
            if is_mixed and not clear:
                continue
            if side != main and not is_mixed:
                if clear:
                    continue  # the sentence and its clause disagree
                side = main
            if not any(aspect in aspects for aspects in votes.values()):
                votes[side].append(aspect)
    return [
        Snippet(
            sentence.start,
            sentence.end,
            side,
            aspects[:_MOST_ASPECTS],
            round(_chance(odds[side] + sentence.appeal), 4),
        )
        for side, aspects in votes.items()
        if aspects or chances[side] + sentence.mixed / 2 > _PREVIEW * (1 if side == main else 2)
    ]


def _judged(phrases: list[Phrase], counts: Counts) -> Iterator[tuple[str, float]]:
    """Aspects with their tone, the surest first.

    A known aspect or a key phrase needs less evidence from its sentence than another noun.
    """
    known = thesaurus(counts.lang).names
    for phrase in sorted(phrases, key=lambda phrase: -phrase.target):
        aspect = phrase.aspect
        if aspect not in known and " " in aspect and not counts.is_settled(aspect):
            modifier, head = aspect.split()
            # A "bathroom vent" is part of the bathroom; a "welcome cookie" is a cookie.
            aspect = thesaurus(counts.lang).nouns.get(modifier, head)
        needed = 0.2 if aspect in known else 0.3 if counts.is_key(aspect) else 0.5
        if phrase.target >= needed:
            yield aspect, phrase.tone


def _chance(log_odds: float) -> float:
    return 0.5 + 0.5 * math.tanh(log_odds / 2)
