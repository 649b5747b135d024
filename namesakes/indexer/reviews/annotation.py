"""Reads each review on its own: its verdict, and what each sentence says."""

from collections.abc import Iterator, Sequence
from operator import attrgetter
from typing import Literal, NamedTuple

import msgspec
import numpy as np

from namesakes.indexer.reviews import features
from namesakes.indexer.reviews.clauses import Clause, read_clauses
from namesakes.indexer.reviews.network import Kind, load_network
from namesakes.indexer.reviews.notes import Notes, Sentence
from namesakes.indexer.reviews.opinions import may_judge
from namesakes.indexer.reviews.phrases import PhraseFinder
from namesakes.indexer.reviews.readability import appeal, heading_length
from namesakes.indexer.reviews.weights import load_ranker
from namesakes.records import Document, Polarity, Review, Span
from namesakes.text.aspects import LANGUAGES
from namesakes.text.tagged import Tagged

_UNDECIDED = 0.6  # log-odds within which a review without stars may be mixed


class _Score(NamedTuple):
    whole: list[float]  # pro, con, mixed, sentiment, helpfulness
    targets: list[float]
    tones: list[float]
    clauses: list[Clause]


def annotate_reviews(documents: Sequence[Document], tagged: Sequence[Tagged]) -> list[Review]:
    """One `Review` a document, its snippets still to be chosen by `choose_snippets`.

    A review in a language without a model has only the verdict of its stars.
    """
    reviews = [Review(_by_stars(document.rating)) for document in documents]
    for lang in LANGUAGES:
        spans = {
            number: own
            for number, (document, tokens) in enumerate(zip(documents, tagged, strict=True))
            if tokens.lang == lang and (own := features.review_spans(document, tokens))
        }
        if spans:
            read = _read(
                [documents[n] for n in spans], [tagged[n] for n in spans], [*spans.values()]
            )
            for number, review in zip(spans, read, strict=True):
                reviews[number] = review
    return reviews


def _read(
    documents: list[Document], tagged: list[Tagged], spans: list[list[Span]]
) -> Iterator[Review]:
    ranker = load_ranker()
    batch = features.read_batch(load_network(), documents, tagged, spans)
    verdicts = features.weigh(features.verdict_features(batch), ranker.verdict).tolist()
    leanings = list(map(features.leaning, (document.rating for document in documents), verdicts))
    scores = _score(batch, leanings, tagged[0].lang)
    for document, tokens, own, verdict in zip(documents, tagged, spans, verdicts, strict=True):
        finder, offset = PhraseFinder(tokens, document.product), document.text_offset
        sentences = [
            _sentence(tokens, offset, span, score, finder)
            for span, score in zip(own, scores, strict=False)
            if tokens.starts[span[0]]
            >= offset  # the title informs the verdict, but is shown anyway
        ]
        polarity = _by_text(verdict) if document.rating is None else _by_stars(document.rating)
        positive = verdict > 0 if polarity == "mixed" else polarity == "positive"
        notes = Notes(tokens.lang, positive, len(tokens.words), sentences)
        yield Review(polarity, notes=msgspec.msgpack.encode(notes))


def _score(batch: features.Batch, leanings: list[float], lang: str) -> Iterator[_Score]:
    reading, weights = batch.reading, load_ranker().sentence
    clauses = read_clauses(load_network(), batch.sentences, reading, lang)
    supports = [features.support(batch, np.array(leanings), sign, weights) for sign in (1, -1)]
    columns = [*supports, reading.kinds[:, Kind.MIXED], reading.sentiment, reading.helpfulness]
    targets, tones = reading.targets.tolist(), reading.tones.tolist()
    last = 0
    for number, row in enumerate(np.stack(columns, axis=1).round(3).tolist()):
        first, last = last, last + len(batch.sentences[number])
        yield _Score(row, targets[first:last], tones[first:last], clauses.get(number, []))


def _sentence(
    tokens: Tagged, offset: int, span: Span, score: _Score, finder: PhraseFinder
) -> Sentence:
    first, last = span
    pro, con, mixed, sentiment, helpfulness = score.whole
    words = tokens.words[first:last]
    skipped = heading_length(words)

    def in_text(begin: int, end: int) -> Span:
        begin = min(max(begin, skipped), end - 1)
        return tokens.starts[first + begin] - offset, tokens.ends[first + end - 1] - offset

    sides: dict[Polarity, Span] = {}
    if score.clauses:
        best, worst = (max(score.clauses, key=attrgetter(side)) for side in ("pro", "con"))
        mixed = max(mixed, best.pro * worst.con)
        if best is not worst:
            sides = {"positive": in_text(*best[:2]), "negative": in_text(*worst[:2])}
    start, end = in_text(0, len(words))
    judges = may_judge(pro, con, mixed)
    nouns, phrases = finder.find(span, score.targets, score.tones, judges)
    text = tokens.text[start + offset : end + offset]
    reads = appeal(text, words[skipped:], helpfulness) if judges else 0.0
    return Sentence(start, end, pro, con, mixed, sentiment, reads, nouns, phrases, sides)


def _by_stars(rating: float | None) -> Literal["positive", "negative", "mixed"]:
    if rating is None or 2.5 <= rating < 3.5:
        return "mixed"
    return "positive" if rating > 3 else "negative"


def _by_text(verdict: float) -> Literal["positive", "negative", "mixed"]:
    if abs(verdict) < _UNDECIDED:
        return "mixed"
    return "positive" if verdict > 0 else "negative"
