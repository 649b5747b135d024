"""Records without the resolver's evidence, which is most of a long one and slow to decode."""

from collections.abc import Collection

from msgspec import Raw, Struct

from namesakes.records import Chain, Document, EntityType, Record, Review, Span
from namesakes.store.protocol import Store


class ChainOutline(Struct, gc=False):
    name: str
    type: EntityType
    mentions: tuple[Span, ...] = ()
    context: tuple[Span, ...] = ()
    description: str = ""
    link: Raw = Raw()  # only whether there is one
    entity: str = ""
    confidence: float = 0.0


class Outline(Struct, gc=False):
    document: Document
    lang: str = ""
    chains: tuple[ChainOutline, ...] = ()
    review: Review | None = None
    sketch: str = ""
    facets: dict[str, list[str]] = {}

    @property
    def id(self) -> str:
        return self.document.id


AnyRecord = Record | Outline
AnyChain = Chain | ChainOutline


def outlines(store: Store, ids: Collection[str]) -> dict[str, Outline]:
    return store.records_as(ids, Outline)
