"""The two methods of Glaser 2020, ch. 5, to compare the ranker with."""

from namesakes.indexer.reviews.key_phrases import Counts, run_parts
from namesakes.indexer.reviews.notes import Sentence

_CANDIDATES = 5
# Table 5.3, by (is a compound, is a key phrase).
_WEIGHTS = {(True, True): 1.07, (True, False): 0.89, (False, True): 0.46, (False, False): 0.01}


def strongest(sentences: list[Sentence], sign: int, counts: Counts) -> Sentence:
    """The sentence most surely of the review's polarity."""
    return max(sentences, key=lambda sentence: sign * sentence.sentiment)


def two_step(sentences: list[Sentence], sign: int, counts: Counts) -> Sentence:
    """Of the five strongest sentences, the one with the weightiest nouns (equation 5.3)."""

    def weight(sentence: Sentence) -> float:
        parts = (part for run in sentence.nouns for part in run_parts(run))
        return sum(_WEIGHTS[" " in part, counts.is_key(part)] for part in parts)

    candidates = sorted(sentences, key=lambda sentence: -sign * sentence.sentiment)[:_CANDIDATES]
    return max(candidates, key=weight)
