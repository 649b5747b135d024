"""What is known of a review between annotating it and choosing its snippet."""

from msgspec import Struct

from namesakes.records import Polarity, Span


class Phrase(Struct, array_like=True):
    """A run of nouns, or a word such as "heavy" that implies an aspect."""

    aspect: str
    target: float  # the probability that it is what the sentence judges
    tone: float  # the log-odds that its clause is positive


class Sentence(Struct, array_like=True):
    start: int
    end: int
    pro: float  # the ranker's log-odds, less the key phrases' share
    con: float
    mixed: float  # the probability that it holds both
    sentiment: float
    appeal: float  # how much better or worse it reads as a preview, in log-odds
    nouns: list[str]  # runs of nouns, each a `phrase_key`
    phrases: list[Phrase]
    sides: dict[Polarity, Span] = {}  # if it is mixed: the clause that speaks for each


class Notes(Struct, array_like=True):
    lang: str
    leans_positive: bool
    words: int
    sentences: list[Sentence]
