"""Reads each review on its own: its verdict, and what each sentence says."""

from collections.abc import Iterator, Sequence
from typing import Literal

import msgspec
import numpy as np

from namesakes.indexer.reviews import features
from namesakes.indexer.reviews.network import Kind, load_network
from namesakes.indexer.reviews.notes import Notes, Sentence
from namesakes.indexer.reviews.phrases import PhraseFinder
from namesakes.indexer.reviews.readability import appeal
from namesakes.indexer.reviews.weights import load_ranker
from namesakes.records import Document, Review, Span
from namesakes.text.aspects import LANGUAGES
from namesakes.text.tagged import Tagged

_UNDECIDED = 0.6  # log-odds within which a review without stars may be mixed
_HOPELESS = -3.5  # log-odds of giving a reason, below which aspects are not looked for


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
    reading = batch.reading
    verdicts = features.weigh(features.verdict_features(batch), ranker.verdict).tolist()
    leanings = np.array(list(map(features.leaning, (d.rating for d in documents), verdicts)))
    supports = [
        features.weigh(features.sentence_features(batch, leanings, sign), ranker.sentence)
        for sign in (1, -1)
    ]
    columns = [*supports, reading.kinds[:, Kind.MIXED], reading.sentiment, reading.helpfulness]
    rows = iter(np.stack(columns, axis=1).round(3).tolist())
    targets, tones = reading.targets.astype(float).round(3).tolist(), reading.tones.tolist()
    at = 0
    for document, tokens, own, verdict in zip(documents, tagged, spans, verdicts, strict=True):
        finder, offset = PhraseFinder(tokens, document.product), document.text_offset
        sentences = []
        for first, last in own:
            pro, con, mixed, sentiment, helpfulness = next(rows)
            begun, at = at, at + last - first
            start, end = tokens.starts[first] - offset, tokens.ends[last - 1] - offset
            if start >= 0:  # the title informs the verdict, but is shown anyway
                judges = max(pro, con) > _HOPELESS or mixed > 0.2
                found = finder.find((first, last), targets[begun:at], tones[begun:at], judges)
                reads = appeal(tokens.words[first:last], helpfulness)
                sentences.append(Sentence(start, end, pro, con, mixed, sentiment, reads, *found))
        polarity = _by_text(verdict) if document.rating is None else _by_stars(document.rating)
        positive = verdict > 0 if polarity == "mixed" else polarity == "positive"
        notes = Notes(tokens.lang, positive, len(tokens.words), sentences)
        yield Review(polarity, notes=msgspec.msgpack.encode(notes))


def _by_stars(rating: float | None) -> Literal["positive", "negative", "mixed"]:
    if rating is None or 2.5 <= rating < 3.5:
        return "mixed"
    return "positive" if rating > 3 else "negative"


def _by_text(verdict: float) -> Literal["positive", "negative", "mixed"]:
    if abs(verdict) < _UNDECIDED:
        return "mixed"
    return "positive" if verdict > 0 else "negative"
