"""What `reviews` returns. As JSON, this is the output of `--json` and of the HTTP API."""

from msgspec import Struct

from namesakes.search.results import Card


class Quote(Struct):
    """A reviewer's sentence on one line. `start` and `end` count into that review's text."""

    text: str
    document: str
    start: int
    end: int
    title: str
    product: str | None
    rating: float | None
    date: str | None
    url: str | None


class Aspect(Struct):
    name: str  # also a value of the "aspect" facet
    positive: int  # reviews that praise it
    negative: int  # reviews that fault it; one review can do both
    pros: list[Quote]  # best first
    cons: list[Quote]


class Summary(Struct):
    query: str
    total: int  # matching reviews
    counted: int  # of those, the ones summed up here
    repeated: int  # left out as copies of another
    unread: int  # left out because only so many of the newest matches are read
    without_reason: int  # counted, but giving no reason and so no vote
    rating: float | None  # the mean
    stars: dict[str, int]  # "5" down to "1"; empty if none is rated
    verdicts: dict[str, int]  # positive, mixed, negative
    aspects: list[Aspect]  # most votes first
    aspects_total: int
    products: list[Card]  # what the matching reviews are of; `documents` is how many of them
    products_total: int  # above 1, ask which one
    selections: list[str]  # the entities that the reviews are limited to
