"""What is known of a review between annotating it and choosing its snippet."""

from msgspec import Struct

from namesakes.records import Polarity, Span


class Phrase(Struct, array_like=True):
    """A run of nouns, or a word such as "heavy" that implies an aspect."""

    aspect: str
    judged: float  # the log-odds that the sentence judges it, less the key phrases' share
    side: float  # the log-odds that it is praised


class Sentence(Struct, array_like=True):
    start: int
    end: int
    pro: float  # the ranker's log-odds, less the key phrases' share
    con: float
    mixed: float  # the probability that it holds both
    sentiment: float
    nouns: list[str]  # runs of nouns, each a `phrase_key`
    may_judge: bool = False  # if not, the rest is left out
    appeal: float = 0.0  # how much better or worse it reads as a preview, in log-odds
    phrases: list[Phrase] = []
    sides: dict[Polarity, Span] = {}  # if it is mixed: the clause that speaks for each


class Notes(Struct, array_like=True):
    lang: str
    leans_positive: bool
    words: int
    sentences: list[Sentence]
    pointed: list[str]  # "this camera"
