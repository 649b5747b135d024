"""The ways of choosing among candidates."""

from typing import NamedTuple, Protocol

lazy from namesakes.indexer.linking.scene import Scene

METHODS = ("learned", "tagme", "aida", "kea", "prior", "topics")


class Choice(NamedTuple):
    row: int
    confidence: float
    reason: str


class Method(Protocol):
    def choose(self, scene: Scene) -> list[Choice | None]:
        """For each chain, a candidate, or None for a stranger."""
