"""Fits the two logistic regressions on what the network says of reviews that it has not seen."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
from sklearn.linear_model import LogisticRegression

from namesakes.indexer.reviews import features
from namesakes.indexer.reviews.key_phrases import Counts
from namesakes.indexer.reviews.network import Network
from namesakes.indexer.reviews.phrases import PhraseFinder
from namesakes.indexer.reviews.weights import Ranker
from namesakes.records import Document, Span
from namesakes.text.aspects import LANGUAGES
from namesakes.text.tagged import Tagged
from namesakes.text.tagging import load_tagger
from training.reviews.examples import Row

_KEY = "key phrase"


def fit_ranker(network: Network, reviews: Sequence[Row], labels: dict[str, list[Any]]) -> Ranker:
    """All reviews teach the verdict; those with labels teach the sentences too."""
    verdicts, sentences = [], []
    for lang in LANGUAGES:
        rows = [row for row in reviews if row["lang"] == lang]
        documents = [Document(row["id"], row["text"], row["title"]) for row in rows]
        tagged = load_tagger(lang).tag([document.content for document in documents])
        spans = list(map(features.review_spans, documents, tagged, strict=True))
        batch = features.read_batch(network, documents, tagged, spans)
        ratings = np.array([row["rating"] for row in rows])
        verdicts.append((features.verdict_features(batch), ratings > 3, abs(ratings - 3) >= 1))
        kinds = np.array(
            [
                _kind(labels.get(document.id, []), document, tokens, span)
                for document, tokens, own in zip(documents, tagged, spans, strict=True)
                for span in own
            ]
        )
        keys = _key_phrases(rows, tagged, spans)
        leanings = np.array([features.leaning(rating, 0) for rating in ratings])
        for sign, reason in ((1, "pro"), (-1, "con")):
            columns = features.sentence_features(batch, leanings, sign) | {_KEY: keys}
            sentences.append((columns, kinds == reason, kinds != ""))
    weights = _fit(sentences, strength=0.3)
    key_phrase = weights.pop(_KEY)
    return Ranker(_fit(verdicts, strength=0.1), weights, key_phrase)


def write_weights(weights: msgspec.Struct, path: Path) -> None:
    unfinished = path.with_suffix(".new")
    unfinished.write_bytes(msgspec.json.format(msgspec.json.encode(weights)) + b"\n")
    unfinished.replace(path)


def _kind(labelled: list[Any], document: Document, tagged: Tagged, span: Span) -> str:
    start = tagged.starts[span[0]] - document.text_offset
    end = tagged.ends[span[1] - 1] - document.text_offset
    return next((kind for a, b, kind, _ in labelled if abs(a - start) + abs(b - end) < 8), "")


def _key_phrases(rows: list[Row], tagged: list[Tagged], spans: list[list[Span]]) -> features.Column:
    counts: dict[str, Counts] = defaultdict(lambda: Counts(tagged[0].lang))
    found = []
    for row, tokens, own in zip(rows, tagged, spans, strict=True):
        finder = PhraseFinder(tokens, row["product"])
        nouns = list(map(finder.nouns, own))
        counts[row["domain"]].add((run for runs in nouns for run in runs), len(tokens.words))
        found += [(counts[row["domain"]], runs) for runs in nouns]
    return np.array([domain.any_key(runs) for domain, runs in found], float)


def _fit(parts: list[tuple[features.Features, Any, Any]], strength: float) -> dict[str, float]:
    """Each part is its features, its answers, and which of its rows count."""
    names = list(parts[0][0])
    inputs = np.concatenate([np.stack([*columns.values()], 1)[used] for columns, _, used in parts])
    answers = np.concatenate([answers[used] for _, answers, used in parts])
    model = LogisticRegression(C=strength, fit_intercept=False, max_iter=500).fit(inputs, answers)
    return dict(zip(names, model.coef_[0].round(4).tolist(), strict=True))
