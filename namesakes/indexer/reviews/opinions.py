"""Turns a review's scored sentences into opinions: which aspects each is for or against."""

from namesakes.indexer.reviews.key_phrases import Counts
from namesakes.indexer.reviews.notes import Phrase, Sentence
from namesakes.indexer.reviews.votes import chance, sureness
from namesakes.indexer.reviews.weights import load_ranker, load_voter
from namesakes.records import Polarity, Snippet
from namesakes.text.aspects import thesaurus

# A doubtful reason makes a better preview than none, but only a likely one gets a vote.
_PREVIEW = 0.3
LEAST_VOTE = 50  # percent
_MOST_ASPECTS = 6


def find_opinions(sentence: Sentence, counts: Counts) -> list[Snippet]:
    """None, one, or for "sharp pictures but a poor battery" one for each side."""
    if not sentence.may_judge:
        return []
    bonus = load_ranker().key_phrase * counts.any_key(sentence.nouns)
    main = "positive" if sentence.pro >= sentence.con else "negative"
    opinions = []
    for side, votes in _votes(sentence.phrases, counts).items():
        odds = bonus + (sentence.pro if side == "positive" else sentence.con)
        if votes or chance(odds) + sentence.mixed / 2 > _PREVIEW * (1 if side == main else 2):
            score = round(chance(odds + sentence.appeal), 4)
            opinions.append(
                Snippet(sentence.start, sentence.end, side, [*votes], score, [*votes.values()])
            )
    return opinions


def _votes(phrases: list[Phrase], counts: Counts) -> dict[Polarity, dict[str, int]]:
    """Each side's aspects with their sureness, the surest first. None is on both sides."""
    cast = []
    for phrase in phrases:
        aspect = _settled(phrase.aspect, counts)
        judged = phrase.judged + load_voter().key_phrase * counts.is_key(aspect)
        if aspect and (sure := sureness(judged, phrase.side)) >= LEAST_VOTE:
            cast.append((sure, aspect, phrase.side > 0))
    pros: dict[str, int] = {}
    cons: dict[str, int] = {}
    for sure, aspect, praised in sorted(cast, reverse=True)[:_MOST_ASPECTS]:
        if aspect not in pros and aspect not in cons:
            (pros if praised else cons)[aspect] = sure
    return {"positive": pros, "negative": cons}


def _settled(aspect: str, counts: Counts) -> str:
    """The name that the collection gives it; none if it is the product itself."""
    table = thesaurus(counts.lang)
    if aspect not in table.names and " " in aspect and not counts.is_settled(aspect):
        modifier, head = aspect.split()
        # A "bathroom vent" is part of the bathroom; a "welcome cookie" is a cookie.
        aspect = table.nouns.get(modifier, head)
    return "" if aspect not in table.names and counts.is_product(aspect) else aspect
