"""The evidence for a review's verdict, and for each of its sentences being a reason."""

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from namesakes.indexer.reviews.network import Kind, Network, Reading
from namesakes.indexer.reviews.sentences import split_sentences
from namesakes.records import Document, Span
from namesakes.text.tagged import Tagged

Column = NDArray[np.floating]
Features = dict[str, Column]


class Batch(NamedTuple):
    """Reviews in one language, none without words, as rows of sentences."""

    spans: list[list[Span]]  # each review's token ranges; its title, if any, is the first
    sentences: list[list[str]]
    reading: Reading
    lengths: NDArray[np.int64]  # of each sentence
    counts: NDArray[np.int64]  # sentences in each review
    titled: NDArray[np.bool_]  # for each review
    questions: NDArray[np.bool_]  # for each sentence


def review_spans(document: Document, tagged: Tagged) -> list[Span]:
    offset = document.text_offset
    spans = split_sentences(tagged.text, tagged.words, tagged.starts, offset, tagged.sentences)
    title = bisect_left(tagged.starts, offset)
    return [(0, title), *spans] if title else spans


def read_batch(
    network: Network,
    documents: Sequence[Document],
    tagged: Sequence[Tagged],
    spans: list[list[Span]],
) -> Batch:
    sentences = [t.words[a:b] for t, own in zip(tagged, spans, strict=True) for a, b in own]
    titled = [t.starts[0] < d.text_offset for d, t in zip(documents, tagged, strict=True)]
    return Batch(
        spans=spans,
        sentences=sentences,
        reading=network.read(sentences, tagged[0].lang),
        lengths=np.array([len(words) for words in sentences]),
        counts=np.array([len(own) for own in spans]),
        titled=np.array(titled),
        questions=np.array(["?" in words[-1] for words in sentences]),
    )


def verdict_features(batch: Batch) -> Features:
    """One row a review."""
    kinds, sentiment = batch.reading.kinds, batch.reading.sentiment.astype(float)
    firsts = np.cumsum(batch.counts) - batch.counts
    scale = np.sqrt(batch.counts)
    totals = np.add.reduceat(kinds.astype(float), firsts) / scale[:, None]
    return {
        "bias": np.ones(len(firsts)),
        "sentiment": np.add.reduceat(sentiment, firsts) / scale,
        "opening": sentiment[firsts],
        "ending": sentiment[firsts + batch.counts - 1],
        **{kind.name.lower(): totals[:, kind] for kind in Kind},
    }


def sentence_features(batch: Batch, leanings: Column, sign: int) -> Features:
    """One row a sentence, as a pro (`sign` 1) or a con (-1). Leanings run from -1 to 1."""
    reading, counts = batch.reading, batch.counts
    kinds = reading.kinds.astype(float).clip(1e-3, 1 - 1e-3)
    reason, general = (Kind.PRO, Kind.PRAISE) if sign > 0 else (Kind.CON, Kind.BLAME)
    place = np.arange(counts.sum()) - np.repeat(np.cumsum(counts) - counts, counts)
    first, last = place == np.repeat(batch.titled, counts), place == np.repeat(counts - 1, counts)
    targets = np.maximum.reduceat(reading.targets, np.cumsum(batch.lengths) - batch.lengths)
    return {
        "bias": np.ones(len(place)),
        "con": np.full(len(place), float(sign < 0)),
        "reason": np.log(kinds[:, reason] / (1 - kinds[:, reason])),
        "general": kinds[:, general],
        "mixed": kinds[:, Kind.MIXED],
        "neutral": kinds[:, Kind.NEUTRAL],
        "sentiment": sign * reading.sentiment.clip(-4, 4),
        "helpfulness": reading.helpfulness,
        "target": targets,
        "agrees with review": sign * np.repeat(leanings, counts),
        "length": np.log(batch.lengths),
        "first": first.astype(float),
        "last": (last & ~first).astype(float),
        "question": batch.questions.astype(float),
    }


def support(batch: Batch, leanings: Column, sign: int, weights: Mapping[str, float]) -> Column:
    """The log-odds that each sentence gives a reason on one side.

    The ranker expects a five-star review to hold no complaint, and the network alone expects
    nothing. Halfway between, such a complaint still counts and "Do not buy" still is no reason.
    """
    features = sentence_features(batch, leanings, sign)
    return (weigh(features, weights) + features["reason"]) / 2


def weigh(features: Features, weights: Mapping[str, float]) -> Column:
    return sum((features[name] * weight for name, weight in weights.items()), 0 * features["bias"])


def leaning(rating: float | None, verdict: float) -> float:
    """From -1 to 1: by the stars, else by the text's log-odds."""
    if rating is None:
        return float(np.tanh(verdict / 3))
    return max((rating - 3) / 2, -1.0)
