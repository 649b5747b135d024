"""The sentences that stand for one side of an aspect."""

import heapq
from collections.abc import Sequence

from namesakes.records import Record, Snippet
from namesakes.search.previews import Previewer
from namesakes.search.reviews.results import Quote
from namesakes.text.folding import folded_words

Vote = tuple[Record, Snippet]
_COMFORTABLE = (30, 130)  # characters
_ALIKE = 0.5  # share of the shorter sentence's words


class Quoter:
    """Picks quotes for one summary, and none of them twice."""

    def __init__(self, most: int) -> None:
        self._most = most
        self._used: set[tuple[str, int]] = set()

    def best(self, votes: Sequence[Vote]) -> list[Quote]:
        quotes: list[Quote] = []
        said: list[set[str]] = []
        candidates = heapq.nlargest(8 * self._most, votes, key=_worth)
        fresh = [vote for vote in candidates if (vote[0].id, vote[1].start) not in self._used]
        for record, opinion in fresh or candidates[:1]:
            words = set(folded_words(record.document.text[opinion.start : opinion.end]))
            if any(len(words & other) > _ALIKE * min(len(words), len(other)) for other in said):
                continue
            said.append(words)
            self._used.add((record.id, opinion.start))
            quotes.append(_quote(record, opinion))
            if len(quotes) == self._most:
                break
        return quotes


def _worth(vote: Vote) -> float:
    """Sure, about this aspect alone, and neither a bare label nor a story."""
    opinion = vote[1]
    length = opinion.end - opinion.start
    awkward = max(_COMFORTABLE[0] - length, 0) / 100 + max(length - _COMFORTABLE[1], 0) / 500
    return opinion.score - 0.1 * len(opinion.aspects) - awkward


def _quote(record: Record, opinion: Snippet) -> Quote:
    document = record.document
    return Quote(
        Previewer(record, ()).supporting(opinion).text,
        document.id,
        opinion.start,
        opinion.end,
        document.title,
        document.product,
        document.rating,
        document.date,
        document.url,
    )
