"""Runs the network and the ranker over a batch of reviews."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np

from namesakes.indexer.reviews import features
from namesakes.indexer.reviews.clauses import Clause, read_clauses
from namesakes.indexer.reviews.network import Kind, load_network
from namesakes.indexer.reviews.weights import load_ranker
from namesakes.records import Document, Span
from namesakes.text.aspects import LANGUAGES
from namesakes.text.tagged import Tagged

_HOPELESS = -2.0  # log-odds that no key phrase makes up for
_MAYBE_MIXED = 0.3


class Score(NamedTuple):
    """What the models say of one sentence."""

    pro: float  # the log-odds that it gives a reason for
    con: float
    mixed: float  # the probability that it gives both
    sentiment: float
    helpfulness: float
    leaning: float  # of its review, from -1 to 1
    span: Span  # tokens
    targets: list[float]  # from its first token on, as in `Reading`
    tones: list[float]
    clauses: list[Clause]

    @property
    def may_judge(self) -> bool:
        return self.pro > _HOPELESS or self.con > _HOPELESS or self.mixed > _MAYBE_MIXED


class Scored(NamedTuple):
    number: int  # its place in the batch
    verdict: float  # the log-odds, by its words alone, that it is positive
    sentences: list[Score]  # of the text: the title informs the verdict, but is shown anyway


def score_reviews(documents: Sequence[Document], tagged: Sequence[Tagged]) -> Iterator[Scored]:
    """Leaves out reviews without words, and those in a language without a model."""
    for lang in LANGUAGES:
        spans = {
            number: own
            for number, (document, tokens) in enumerate(zip(documents, tagged, strict=True))
            if tokens.lang == lang and (own := features.review_spans(document, tokens))
        }
        if not spans:
            continue
        chosen = [documents[number] for number in spans]
        batch = features.read_batch(
            load_network(), chosen, [tagged[number] for number in spans], [*spans.values()]
        )
        verdicts = features.weigh(features.verdict_features(batch), load_ranker().verdict).tolist()
        leanings = map(features.leaning, (one.rating for one in chosen), verdicts, strict=True)
        scores = _score_sentences(batch, np.fromiter(leanings, float), lang)
        for number, verdict, titled in zip(spans, verdicts, batch.titled.tolist(), strict=True):
            yield Scored(number, verdict, list(islice(scores, int(titled), len(spans[number]))))


def _score_sentences(
    batch: features.Batch, leanings: features.Column, lang: str
) -> Iterator[Score]:
    reading, weights = batch.reading, load_ranker().sentence
    clauses = read_clauses(load_network(), batch.sentences, reading, lang)
    mixed = reading.kinds[:, Kind.MIXED].astype(float)
    for number, own in clauses.items():
        both = max(clause.pro for clause in own) * max(clause.con for clause in own)
        mixed[number] = max(mixed[number], both)
    columns = [
        *(features.support(batch, leanings, sign, weights) for sign in (1, -1)),
        mixed,
        reading.sentiment,
        reading.helpfulness,
        np.repeat(leanings, batch.counts),
    ]
    rows = np.stack(columns, axis=1).round(3).tolist()
    spans = (span for own in batch.spans for span in own)
    targets, tones = reading.targets.tolist(), reading.tones.tolist()
    last = 0
    for number, (row, span) in enumerate(zip(rows, spans, strict=True)):
        first, last = last, last + span[1] - span[0]
        row += span, targets[first:last], tones[first:last], clauses.get(number, [])
        yield Score._make(row)
