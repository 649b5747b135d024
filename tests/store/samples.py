"""Small records and entities to write to a store."""

from namesakes.records import Chain, Document, Entity, Record
from namesakes.store.protocol import Change


def record(id, text="words", *, entities=(), lang="en", facets=None, confidence=1.0, **fields):
    chains = [
        Chain(text[:3], "person", [(0, 3)], entity=entity, confidence=confidence)
        for entity in entities
    ]
    return Record(Document(id, text, **fields), text, lang, chains, facets=facets or {})


def entity(id, documents=1, keys=("ana ruiz", "ruiz"), type="person", name="Ana Ruiz", **fields):
    return Entity(id, name, type, documents=documents, keys=list(keys), **fields)


def commit(store, *records, **change):
    with store.writer() as writer:
        writer.commit(Change(records=list(records), **change))


def found(store, query, **options):
    return list(store.find(query, 100, **options).scores)
