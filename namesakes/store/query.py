"""The queries that a store answers: a small tree of plain data, never a query language."""

from typing import Literal

from msgspec import Struct

# "doubt" puts the least confident first. A record without a date comes last in either direction.
Order = Literal["relevance", "newest", "oldest", "doubt"]


class Text(Struct, frozen=True):
    """A word, or words in this order, as typed. Scored by BM25.

    Case and accents are ignored, and words are stemmed in each document's language. Text without
    a letter or digit matches nothing.
    """

    text: str
    slop: int = 0  # how many other words may stand in between; two also let a pair swap places


class Mentions(Struct, frozen=True):
    """A chain is stored under one of these entity IDs. Adds `weight` to the score."""

    entities: tuple[str, ...]
    weight: float = 0.0


class Facet(Struct, frozen=True):
    """`facets_of(record)[name]` holds one of these values. Adds `weight` to the score."""

    name: str
    values: tuple[str, ...]
    weight: float = 0.0


class Dated(Struct, frozen=True):
    """The record has a `day_of` within these bounds, both included. Adds nothing to the score."""

    first: int
    last: int


class AnyOf(Struct, frozen=True):
    """At least one part matches; the scores of those that do are summed."""

    parts: tuple[Query, ...]


class AllOf(Struct, frozen=True):
    """Every part matches and nothing in `without` does. With no parts, every record matches."""

    parts: tuple[Query, ...] = ()
    without: tuple[Query, ...] = ()
    prefer: tuple[Query, ...] = ()  # these only add to the score


type Query = Text | Mentions | Facet | Dated | AnyOf | AllOf


class Matches(Struct):
    """One stretch of a query's results."""

    total: int  # exact
    scores: dict[str, float]  # by document ID, in result order; 0 unless ordered by relevance
