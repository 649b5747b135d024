"""Reads each review on its own: its verdict, and what each sentence says."""

from collections.abc import Sequence
from operator import attrgetter
from typing import Literal

import msgspec

from namesakes.indexer.reviews.notes import Notes, Phrase, Sentence
from namesakes.indexer.reviews.phrases import PhraseFinder
from namesakes.indexer.reviews.readability import appeal, heading_length
from namesakes.indexer.reviews.scoring import Score, score_reviews
from namesakes.indexer.reviews.votes import evidence, weigh
from namesakes.indexer.reviews.weights import load_voter
from namesakes.records import Document, Review, Span
from namesakes.text.tagged import Tagged

_UNDECIDED = 0.6  # log-odds within which a review without stars may be mixed


def annotate_reviews(documents: Sequence[Document], tagged: Sequence[Tagged]) -> list[Review]:
    """One `Review` a document, its snippets still to be chosen by `choose_snippets`.

    A review in a language without a model has only the verdict of its stars.
    """
    reviews = [Review(_by_stars(document.rating)) for document in documents]
    for number, verdict, scores in score_reviews(documents, tagged):
        document, tokens, review = documents[number], tagged[number], reviews[number]
        finder, offset = PhraseFinder(tokens, document.product), document.text_offset
        sentences = [_sentence(tokens, offset, score, finder) for score in scores]
        if document.rating is None:
            review.polarity = _by_text(verdict)
        positive = verdict > 0 if review.polarity == "mixed" else review.polarity == "positive"
        notes = Notes(tokens.lang, positive, len(tokens.words), sentences, finder.pointed())
        review.notes = msgspec.msgpack.encode(notes)
    return reviews


def _sentence(tokens: Tagged, offset: int, score: Score, finder: PhraseFinder) -> Sentence:
    first, last = score.span
    words = finder.words[first:last]
    skipped = heading_length(words)

    def in_text(begin: int, end: int) -> Span:
        begin = min(max(begin, skipped), end - 1)
        return tokens.starts[first + begin] - offset, tokens.ends[first + end - 1] - offset

    start, end = in_text(0, len(words))
    nouns = finder.nouns(score.span)
    sentence = Sentence(start, end, score.pro, score.con, score.mixed, score.sentiment, nouns)
    if not score.may_judge:
        return sentence
    text = tokens.text[start + offset : end + offset]
    sentence.may_judge = True
    sentence.appeal = appeal(text, words[skipped:], score.helpfulness, finder.digresses(score.span))
    sentence.phrases = [
        Phrase(candidate.aspect, *weigh(load_voter(), judged, side))
        for candidate, judged, side in evidence(finder, score)
    ]
    if score.clauses:
        best, worst = (max(score.clauses, key=attrgetter(side)) for side in ("pro", "con"))
        if best is not worst:
            sentence.sides = {"positive": in_text(*best[:2]), "negative": in_text(*worst[:2])}
    return sentence


def _by_stars(rating: float | None) -> Literal["positive", "negative", "mixed"]:
    if rating is None or 2.5 <= rating < 3.5:
        return "mixed"
    return "positive" if rating > 3 else "negative"


def _by_text(verdict: float) -> Literal["positive", "negative", "mixed"]:
    if abs(verdict) < _UNDECIDED:
        return "mixed"
    return "positive" if verdict > 0 else "negative"
