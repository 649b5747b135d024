"""Which entity each name in a document was given and why, and the doubtful cases."""

from typing import cast

from msgspec.structs import replace

from namesakes.errors import NotFound
from namesakes.records import Chain, Entity, Record
from namesakes.search.cards import canonical, card, stored_ids
from namesakes.search.outlines import outlines
from namesakes.search.previews import Previewer
from namesakes.search.profiles import namesakes_of
from namesakes.search.results import Decision, DocumentView, Doubt, Place
from namesakes.store.derived import is_decision
from namesakes.store.protocol import Store
from namesakes.store.query import AllOf
from namesakes.text.folding import name_key

_SURE = 0.9
_ALTERNATIVES = 5


def document_view(store: Store, id: str, name_or_id: str) -> DocumentView:
    record = store.records([id]).get(id)
    if not record:
        raise NotFound(f"no document has the ID {id!r}")
    entities = canonical(store, {chain.entity for chain in record.chains})
    decisions = [
        _decision(record, chain, entities[chain.entity])
        for chain in record.chains
        if chain.entity in entities and _is_called(entities[chain.entity], name_or_id)
    ]
    review = record.review and replace(record.review, notes=b"")
    return DocumentView(record.document, record.lang, decisions, review, record.facets)


def _is_called(entity: Entity, name_or_id: str) -> bool:
    return (
        not name_or_id or name_or_id in stored_ids([entity]) or name_key(name_or_id) in entity.keys
    )


def doubtful(store: Store, limit: int, offset: int) -> list[Doubt]:
    """The least confident decisions first."""
    # The n most doubtful chains all lie within the n most doubtful documents.
    ids = list(store.find(AllOf(), offset + limit, order="doubt").scores)
    found = outlines(store, ids)
    unsure = [
        (chain.confidence, rank, at)
        for rank, id in enumerate(ids)
        if id in found
        for at, chain in enumerate(found[id].chains)
        if chain.confidence < _SURE and is_decision(cast(Chain, chain))
    ]
    wanted = [(ids[rank], at) for _, rank, at in sorted(unsure)[offset : offset + limit]]
    records = store.records({id for id, _ in wanted})
    page = [
        (records[id], chain)
        for id, at in wanted
        if id in records
        for chain in records[id].chains[at : at + 1]
    ]
    entities = canonical(store, {chain.entity for _, chain in page})
    return [
        Doubt(
            record.id,
            record.document.title,
            _decision(record, chain, entity),
            Previewer(record, []).of_chains([chain]),
            [card(other) for other in namesakes_of(store, entity, _ALTERNATIVES)[0]],
        )
        for record, chain in page
        if (entity := entities.get(chain.entity))
    ]


def _decision(record: Record, chain: Chain, entity: Entity) -> Decision:
    mentions, context = (
        [Place(*record.document.locate(span)) for span in spans]
        for spans in (chain.mentions, chain.context)
    )
    return Decision(
        chain.name,
        card(entity),
        chain.confidence,
        chain.reason,
        chain.description,
        mentions,
        context,
    )
