"""The parts of a stored `Record` that a summary needs.

Thousands are read for one summary. They are tuples and untracked Structs, because the garbage
collector would otherwise take longer than the decoding.
"""

from msgspec import Struct
from msgspec.structs import force_setattr

from namesakes.records import Polarity


class Opinion(Struct, gc=False):
    start: int
    end: int
    polarity: Polarity
    aspects: tuple[str, ...] = ()
    score: float = 0.0
    sureness: tuple[int, ...] = ()


class _Review(Struct, gc=False):
    polarity: str
    opinions: tuple[Opinion, ...] = ()


class _Document(Struct, gc=False):
    id: str
    text: str
    title: str = ""
    url: str | None = None
    date: str | None = None
    product: str | None = None
    rating: float | None = None


class _Chain(Struct, gc=False):
    entity: str = ""
    reviewed: bool = False


class _Facets(Struct, gc=False, frozen=True):
    stars: tuple[str, ...] = ()


class Ballot(Struct, gc=False, frozen=True):
    document: _Document
    lang: str = ""
    review: _Review | None = None  # none if it was replaced since it was found
    facets: _Facets = _Facets()
    chains: tuple[_Chain, ...] = ()
    sketch: str = ""
    product: str = ""  # the ID that the reviewed product is stored under, if there is one

    def __post_init__(self) -> None:
        for chain in self.chains:
            if chain.reviewed:
                force_setattr(self, "product", chain.entity)
