"""The sentences that stand for one side of an aspect."""

from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from namesakes.records import Record, Snippet
from namesakes.search.previews import Previewer
from namesakes.search.reviews.ballots import Opinion
from namesakes.search.reviews.results import Quote
from namesakes.store.protocol import Store
from namesakes.text.terms import content_stems

_SHORT, _LONG = 50, 140  # characters
_READ = 14  # further candidates whose words are compared
_TYPICAL = 0.15  # the weight of saying what others say
_ALIKE = 0.5  # share of the shorter sentence's words


class _Candidate(NamedTuple):
    worth: float
    record: Record
    opinion: Opinion
    words: set[str]


class Quoter:
    """Picks the quotes of one summary, and none twice while there are others."""

    def __init__(self, store: Store, most: int) -> None:
        self._store = store
        self._most = most
        self._used: set[tuple[str, int]] = set()

    def best(self, aspect: str, votes: Mapping[str, Opinion]) -> list[Quote]:
        """Sentences that say what many others say, and do not repeat each other."""
        candidates = self._candidates(aspect, votes) if self._most and votes else []
        shared = Counter(word for candidate in candidates for word in candidate.words)

        def merit(candidate: _Candidate) -> float:
            echoes = sum(min(shared[word] - 1, 3) for word in candidate.words)
            return candidate.worth + _TYPICAL * echoes / (len(candidate.words) + 4)

        chosen: list[_Candidate] = []
        for candidate in sorted(candidates, key=merit, reverse=True):
            if len(chosen) < self._most and not any(_alike(candidate, one) for one in chosen):
                chosen.append(candidate)
                self._used.add((candidate.record.id, candidate.opinion.start))
        return [_quote(candidate.record, candidate.opinion) for candidate in chosen]

    def _candidates(self, aspect: str, votes: Mapping[str, Opinion]) -> list[_Candidate]:
        worths = {id: _worth(aspect, opinion) for id, opinion in votes.items()}
        best = sorted(worths, key=worths.__getitem__, reverse=True)[: _READ + 2 * self._most]
        fresh = [id for id in best if (id, votes[id].start) not in self._used] or best[:1]
        records = self._store.records(fresh)
        return [
            _Candidate(worths[id], records[id], votes[id], _content(records[id], votes[id]))
            for id in fresh
            if id in records
        ]


def _worth(aspect: str, opinion: Opinion) -> float:
    """Sure, about this aspect above all, and neither a bare label nor a story."""
    worth = opinion.score - 0.06 * len(opinion.aspects) - 0.1 * (opinion.aspects[0] != aspect)
    length = opinion.end - opinion.start
    if length < _SHORT:
        return worth - (_SHORT - length) / 200
    return worth - (length - _LONG) / 400 if length > _LONG else worth


def _content(record: Record, opinion: Opinion) -> set[str]:
    return set(content_stems(record.document.text[opinion.start : opinion.end], record.lang))


def _alike(one: _Candidate, other: _Candidate) -> bool:
    return len(one.words & other.words) > _ALIKE * min(len(one.words), len(other.words))


def _quote(record: Record, opinion: Opinion) -> Quote:
    document = record.document
    snippet = Snippet(opinion.start, opinion.end, opinion.polarity)
    return Quote(
        Previewer(record, ()).supporting(snippet).text,
        document.id,
        opinion.start,
        opinion.end,
        document.title,
        document.product,
        document.rating,
        document.date,
        document.url,
    )
