"""A text as a tagger sees it."""

from collections.abc import Sequence
from typing import Protocol

from msgspec import Struct

from namesakes.records import EntityType


class Name(Struct):
    """Tokens `first` up to, but not including, `last`."""

    first: int
    last: int
    type: EntityType
    confidence: float = 1.0  # that this is a name, and of this type


class Tagged(Struct):
    """Parallel lists with one item a token. White space is never a token."""

    text: str
    lang: str
    words: list[str]
    starts: list[int]
    ends: list[int]
    pos: list[str]  # Universal POS tags
    sentences: list[int]  # each sentence's first token, then len(words)
    names: list[Name]  # in order; they neither overlap nor cross sentences


class Tagger(Protocol):
    def tag(self, texts: Sequence[str]) -> list[Tagged]:
        """A text's result does not depend on the others in its batch."""
