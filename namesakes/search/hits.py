"""Matching records as hits."""

from namesakes.records import Entity
from namesakes.search.cards import card, stored_ids
from namesakes.search.choosing import entities_in
from namesakes.search.outlines import Outline
from namesakes.search.plans import Plan
from namesakes.search.previews import Previewer
from namesakes.search.results import Hit, Preview

_MOST_ENTITIES = 10


def hits_of(plan: Plan, scores: dict[str, float]) -> list[Hit]:
    records = plan.records(list(scores))
    asked = {id: entity for entity in plan.selections for id in stored_ids([entity])}
    for name in plan.names:
        if not name.selected:
            asked |= entities_in(plan, name, records)
    prominent = {record.id: _most_mentioned(record) for record in records}
    merged = plan.store.redirects({id for ids in prominent.values() for id in ids})

    hits = []
    originals: dict[str, str] = {}
    for record in records:
        hit = _hit(plan, record, asked, scores[record.id])
        others = [merged.get(id, id) for id in prominent[record.id] if id]
        ids = dict.fromkeys(hit.entities + others)
        hit.entities = list(ids)[: max(_MOST_ENTITIES, len(hit.about))]
        if record.sketch and originals.setdefault(record.sketch, record.id) != record.id:
            hit.duplicate_of = originals[record.sketch]
        hits.append(hit)
    return hits


def _most_mentioned(record: Outline) -> list[str]:
    chains = sorted(record.chains, key=lambda chain: -len(chain.mentions))
    return [chain.entity for chain in chains[:_MOST_ENTITIES]]


def _hit(plan: Plan, record: Outline, asked: dict[str, Entity], score: float) -> Hit:
    document = record.document
    about = {asked[c.entity].id: asked[c.entity] for c in record.chains if c.entity in asked}
    snippet, counter_snippet = _previews(plan, record, asked)
    return Hit(
        document.id,
        document.title,
        document.url,
        document.date,
        document.source,
        round(score, 4),
        list(about),
        snippet,
        about=[card(entity) for entity in about.values()],
        site=next(iter(record.facets.get("site", ())), None),
        lang=record.lang,
        product=document.product,
        rating=document.rating,
        polarity=record.review.polarity if record.review else None,
        counter_snippet=counter_snippet,
    )


def _previews(
    plan: Plan, record: Outline, asked: dict[str, Entity]
) -> tuple[Preview, Preview | None]:
    chains = [chain for chain in record.chains if chain.entity in asked]
    words = [term.text for term in plan.words if record.lang not in term.stop_word_in]
    words = words if words or plan.names else [term.text for term in plan.words]
    names = [name.text for name in plan.names]
    if not record.review:
        previewer = Previewer(record, words, names)
        return previewer.of_chains(chains) if chains else previewer.of_keywords(), None
    # A name other than the product's is something to find an opinion on: "kindle ipad".
    previewer = Previewer(record, words + names)
    facets = plan.request.facets
    supporting = previewer.of_review(
        record.review, facets.get("aspect", []), facets.get("polarity", [])
    )
    return supporting or (previewer.of_keywords(), None)
