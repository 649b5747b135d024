"""Documents with their annotations as plain data."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import batched
from typing import Any

from namesakes.api.handle import Handle
from namesakes.records import Entity, Record, Snippet


class Exporting(Handle):
    def export(self, ids: Sequence[str] | None = None) -> Iterator[dict[str, Any]]:
        """Every document in ID order, or those of these IDs that exist."""
        records = self.store.scan() if ids is None else self.store.records(ids).values()
        for batch in batched(records, 500, strict=False):
            stored = self.store.entities({chain.entity for one in batch for chain in one.chains})
            stored |= self.store.entities({one.redirect for one in stored.values() if one.redirect})
            entities = {id: stored.get(one.redirect or id, one) for id, one in stored.items()}
            yield from (exported(record, entities) for record in batch)


def exported(record: Record, canonical: Mapping[str, Entity]) -> dict[str, Any]:
    document, review = record.document, record.review
    mentions = []
    entities: dict[str, dict[str, Any]] = {}
    for chain in record.chains:
        entity = canonical.get(chain.entity) or Entity(chain.entity, chain.name, chain.type)
        vector = {"topics": chain.topics, "properties": chain.properties}
        entities.setdefault(entity.id, {"id": entity.id, "name": entity.name, **vector})
        kind = entity.type if entity.in_kb and not chain.has_given_type else chain.type
        mentions += [(span, entity.id, kind, chain.confidence) for span in chain.mentions]
    fields = ("field", "start", "end", "entity", "type", "confidence")
    result = {
        "id": document.id,
        "title": document.title,
        "text": document.text,
        "url": document.url,
        "date": document.date,
        "lang": record.lang,
        "product": document.product,
        "rating": document.rating,
        "source": document.source,
        "meta": document.meta,
        "mentions": [
            dict(zip(fields, (*document.locate(span), *rest), strict=True))
            for span, *rest in sorted(mentions)
        ],
        "entities": list(entities.values()),
        "snippet": _snippet(review.snippet) if review and review.snippet else None,
    }
    if review and review.counter_snippet:
        result["counter_snippet"] = _snippet(review.counter_snippet)
    return result


def _snippet(snippet: Snippet) -> dict[str, Any]:
    return {name: getattr(snippet, name) for name in ("start", "end", "polarity", "aspects")}
