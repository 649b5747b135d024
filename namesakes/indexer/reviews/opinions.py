"""Turns a review's scored sentences into opinions: which aspects each is for or against."""

import math

from namesakes.indexer.reviews.key_phrases import Counts
from namesakes.indexer.reviews.notes import Phrase, Sentence
from namesakes.indexer.reviews.weights import load_ranker
from namesakes.records import Polarity, Snippet
from namesakes.text.aspects import thesaurus

# A doubtful reason makes a better preview than none, but only a likely one gets a vote.
_PREVIEW = 0.12
_VOTE = 0.45
_MIXED = 0.3
_CLEAR_TONE = 1.0
_MOST_ASPECTS = 6


def find_opinions(sentence: Sentence, counts: Counts) -> list[Snippet]:
    """None, one, or for "sharp pictures but a poor battery" one for each side."""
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
        for phrase in _judged(sentence.phrases, counts):
            side: Polarity = "positive" if phrase.tone > 0 else "negative"
            clear = abs(phrase.tone) > _CLEAR_TONE
            if is_mixed and not clear:
                continue
            if side != main and not is_mixed:
                if clear:
                    continue  # the sentence and its clause disagree
                side = main
            if not any(phrase.aspect in aspects for aspects in votes.values()):
                votes[side].append(phrase.aspect)
    return [
        Snippet(
            sentence.start,
            sentence.end,
            side,
            aspects[:_MOST_ASPECTS],
            round(_chance(odds[side] + sentence.appeal), 4),
        )
        for side, aspects in votes.items()
        if aspects or chances[side] > (_PREVIEW if side == main else 2 * _PREVIEW)
    ]


def _judged(phrases: list[Phrase], counts: Counts) -> list[Phrase]:
    """A known aspect or a key phrase needs less evidence from its sentence than another noun."""
    known = thesaurus(counts.lang).nouns

    def needed(phrase: Phrase) -> float:
        if phrase.implied:
            return 0.3
        if phrase.aspect in known:
            return 0.15
        return 0.3 if counts.is_key(phrase.aspect) else 0.5

    return [phrase for phrase in phrases if phrase.target >= needed(phrase)]


def _chance(log_odds: float) -> float:
    return 0.5 + 0.5 * math.tanh(log_odds / 2)
