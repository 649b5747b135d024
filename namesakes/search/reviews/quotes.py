"""The sentences that stand for each side of an aspect."""

from collections import Counter
from collections.abc import Mapping
from heapq import nlargest
from itertools import islice
from typing import NamedTuple

from namesakes.records import Document, Record, Snippet
from namesakes.search.previews import Previewer
from namesakes.search.reviews.ballots import Ballot, Opinion
from namesakes.search.reviews.results import Quote
from namesakes.text.terms import content_stems

SURE = 75  # percent: the `sureness` from which a vote is fit to be quoted
_SHORT, _LONG = 50, 140  # characters
_NEWEST = 300  # votes on one side that are looked at
_READ = 12  # further candidates whose words are compared
_TYPICAL = 0.15  # the weight of saying what others say
_ALIKE = 0.5  # share of the shorter sentence's words


class _Candidate(NamedTuple):
    worth: float
    ballot: Ballot
    opinion: Opinion
    words: set[str]


class Quoter:
    """Picks the quotes of one summary, and none twice while there are others."""

    def __init__(self, ballots: Mapping[str, Ballot], most: int, every: bool) -> None:
        """Unless `every` vote may be quoted, doubtful ones stand only where there is no other."""
        self._ballots = ballots
        self._most = most
        self._least = 0 if every else SURE
        self._used: set[tuple[str, int]] = set()

    def best(self, aspect: str, *sides: Mapping[str, Opinion]) -> list[list[Quote]]:
        """For each side, sentences that say what many others say and do not repeat each other."""
        if not self._most:
            return [[] for _ in sides]
        worths = [_worths(aspect, votes, self._least) for votes in sides]
        if not any(worths):
            worths = [_worths(aspect, votes, 0) for votes in sides]
        return [self._choose(self._candidates(*side)) for side in zip(worths, sides, strict=True)]

    def _candidates(
        self, worths: dict[str, float], votes: Mapping[str, Opinion]
    ) -> list[_Candidate]:
        best = nlargest(_READ + 2 * self._most, worths, key=worths.__getitem__)
        fresh = [id for id in best if (id, votes[id].start) not in self._used] or best[:1]
        return [_candidate(worths[id], self._ballots[id], votes[id]) for id in fresh]

    def _choose(self, candidates: list[_Candidate]) -> list[Quote]:
        shared = Counter(word for candidate in candidates for word in candidate.words)

        def merit(candidate: _Candidate) -> float:
            echoes = sum(min(shared[word] - 1, 3) for word in candidate.words)
            return candidate.worth + _TYPICAL * echoes / (len(candidate.words) + 4)

        chosen: list[_Candidate] = []
        for candidate in sorted(candidates, key=merit, reverse=True):
            if len(chosen) < self._most and not any(_alike(candidate, one) for one in chosen):
                chosen.append(candidate)
                self._used.add((candidate.ballot.document.id, candidate.opinion.start))
        return [_quote(candidate.ballot, candidate.opinion) for candidate in chosen]


def _worths(aspect: str, votes: Mapping[str, Opinion], least: int) -> dict[str, float]:
    """Sure, about this aspect above all, and neither a bare label nor a story."""
    worths = {}
    for id, opinion in islice(votes.items(), _NEWEST):
        place = opinion.aspects.index(aspect)
        if (sureness := opinion.sureness[place]) >= least:
            length = opinion.end - opinion.start
            awkward = (_SHORT - length) / 200 if length < _SHORT else max(length - _LONG, 0) / 400
            shared = 0.05 * (len(opinion.aspects) + place)
            worths[id] = sureness / 100 + opinion.score / 2 - shared - awkward
    return worths


def _candidate(worth: float, ballot: Ballot, opinion: Opinion) -> _Candidate:
    sentence = ballot.document.text[opinion.start : opinion.end]
    return _Candidate(worth, ballot, opinion, set(content_stems(sentence, ballot.lang)))


def _alike(one: _Candidate, other: _Candidate) -> bool:
    return len(one.words & other.words) > _ALIKE * min(len(one.words), len(other.words))


def _quote(ballot: Ballot, opinion: Opinion) -> Quote:
    document = ballot.document
    previewer = Previewer(Record(Document(document.id, document.text), "", ballot.lang), ())
    return Quote(
        previewer.supporting(Snippet(opinion.start, opinion.end, opinion.polarity)).text,
        document.id,
        opinion.start,
        opinion.end,
        document.title,
        document.product,
        document.rating,
        document.date,
        document.url,
    )
