"""Finds the sentences of a review that give its verdict and the reason (Glaser 2020, ch. 5)."""

from namesakes.indexer.reviews.annotation import annotate_reviews
from namesakes.indexer.reviews.choice import METHODS, choose_snippets
from namesakes.indexer.reviews.weights import fingerprint

__all__ = ["METHODS", "annotate_reviews", "choose_snippets", "fingerprint"]
