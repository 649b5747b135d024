"""What a store promises: one writer at a time, any number of readers, whole records only."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import AbstractContextManager
from typing import Protocol

from msgspec import Struct

from namesakes.records import Entity, EntityType, Judgement, Record
from namesakes.store.query import Matches, Order, Query

DEEPEST = 10_000  # how far into a result list a store pages


class Stamp(Struct, frozen=True):
    """Enough of a record to tell whether a document is new, changed or clashing."""

    source: str
    digest: str
    captured: str | None
    models: str


class Change(Struct):
    """Upserts and deletions that take effect together. Applying one twice changes nothing."""

    records: list[Record] = []  # each also stops being pending
    removed: list[str] = []  # document IDs, pending or not
    entities: list[Entity] = []
    dropped: list[str] = []  # entity IDs
    judgements: list[Judgement] = []
    values: dict[str, bytes] = {}


class Counts(Struct):
    documents: int
    pending: int
    entities: dict[str, int]  # by type, redirects left out


class Writer(Protocol):
    def stage(self, records: Sequence[Record]) -> dict[str, str]:
        """Keep annotated records as pending. Readers go on seeing any older version.

        Returns, by ID, why a record is past the store's limits and was left out.
        """

    def pending(self, limit: int) -> Iterator[Record]:
        """The first pending records in ID order."""

    def count_pending(self) -> int: ...

    def commit(self, change: Change) -> None:
        """Apply all of it, now or at the next writer's start. Every read sees it on return."""


class Store(Protocol):
    """Look-ups leave out what they do not find. ID order is by code point."""

    location: str  # safe to show: it holds no secret

    def writer(self) -> AbstractContextManager[Writer]:
        """Take the write lock, or raise `Busy`."""

    def records(self, ids: Collection[str]) -> dict[str, Record]: ...

    def records_as[T](self, ids: Collection[str], shape: type[T]) -> dict[str, T]:
        """Records decoded only as far as `shape`, a Struct with some of `Record`'s fields.

        If it is frozen, callers may be handed the same objects.
        """

    def scan(self) -> Iterator[Record]:
        """Every record in ID order."""

    def stamps(self, ids: Collection[str]) -> dict[str, Stamp]:
        """The stamp of each document's newest version, pending or not."""

    def sources(self) -> dict[str, int]:
        """Each source with its number of documents, pending ones included."""

    def ids_from(self, source: str) -> Iterator[str]:
        """The IDs of a source's documents, pending ones included."""

    def ids_mentioning(self, entities: Collection[str], limit: int | None = None) -> list[str]:
        """The first IDs, in ID order, of records with a chain stored under one of these IDs."""

    def entities(self, ids: Collection[str]) -> dict[str, Entity]:
        """Entities as stored: redirects are not followed."""

    def redirects(self, ids: Collection[str]) -> dict[str, str]:
        """`Entity.redirect`, for those that have one."""

    def scan_entities(self) -> Iterator[Entity]:
        """Every entity, redirects included, in ID order."""

    def named(self, keys: Collection[str], limit: int) -> dict[str, list[Entity]]:
        """For each of `Entity.keys`, up to `limit` entities: most documents first, then by ID."""

    def in_blocks(self, blocks: Collection[str], limit: int) -> dict[str, list[Entity]]:
        """The same for `Entity.blocks`."""

    def judgements(self) -> list[Judgement]:
        """The log of corrections, oldest first."""

    def values(self, keys: Collection[str]) -> dict[str, bytes]:
        """Settings and collection statistics."""

    def scan_values(self) -> Iterator[tuple[str, bytes]]: ...

    def find(
        self, query: Query, limit: int, offset: int = 0, order: Order = "relevance"
    ) -> Matches:
        """Pages of one query neither overlap nor skip. `offset + limit` is at most `DEEPEST`."""

    def count(self, query: Query) -> int: ...

    def count_values(
        self, query: Query, facets: Collection[str], limit: int
    ) -> dict[str, dict[str, int]]:
        """Each facet's commonest values among the matches: most records first, then by value."""

    def count_named(self, keys: Collection[str]) -> dict[str, int]:
        """How many entities answer to each key."""

    def starting(self, prefix: str, limit: int) -> list[Entity]:
        """Entities with a key that starts so, most documents first.

        Among thousands of entities with few documents, a store may take the first that it meets.
        """

    def most_mentioned(self, type: EntityType, limit: int) -> list[Entity]:
        """Most documents first, then by ID. No redirects."""

    def most_shared(self, limit: int) -> dict[str, int]:
        """The `full_keys` of two or more entities, with their number: most first, then by key."""

    def counts(self) -> Counts: ...

    def close(self) -> None: ...
