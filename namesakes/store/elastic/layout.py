"""What the index looks like on the server: its mapping, and each kind of item in it."""

from base64 import b64decode
from collections.abc import Iterable
from functools import lru_cache
from hashlib import blake2b
from typing import Literal
from urllib.parse import quote

import msgspec
from msgspec.structs import force_setattr, replace

from namesakes.records import Entity, Record, Weights
from namesakes.store import analysis, derived
from namesakes.store.elastic.client import Json
from namesakes.store.embedded.database import encode, encode_record, record_decoder
from namesakes.store.protocol import Stamp

Kind = Literal["document", "pending", "entity", "judgement", "value", "intent"]

FORMAT = 1
LONGEST_ID = 32_766  # bytes: the longest term
ENTITIES = "namesakes.entities"

_LONGEST_PLAIN_ID = 500  # bytes; an `_id` has at most 512
_KEYWORD: Json = {"type": "keyword", "ignore_above": LONGEST_ID // 4}
_LOOKED_UP = _KEYWORD | {"doc_values": False}
_FEATURES = {"type": "rank_features"}

# What users query, here and in an index that was enriched.
PUBLIC_MAPPING: dict[str, Json] = {
    "entities": _KEYWORD,
    "topics": _FEATURES,
    "properties": _FEATURES,
}
META = {"namesakes": {"format": FORMAT, "analysis": analysis.VERSION}}
# BM25 with its factor k1 + 1, as on the embedded store. OpenSearch 3 has to be asked for that; the
# others refuse the setting, and have it by default.
SCORINGS: list[Json] = [{"index.similarity.default.type": "LegacyBM25"}, {}]
INDEX: dict[str, Json] = {
    "settings": {
        # Only a commit refreshes, so that readers do not see half of one.
        "index.refresh_interval": "-1",
        "index.query.default_field": ["title", "text", "product"],
    },
    "mappings": {
        "_meta": META,
        "dynamic": False,  # `packed`, the whole item as MessagePack, is kept but never parsed
        "properties": {
            "kind": _KEYWORD,
            "id": {"type": "keyword"},
            # Documents
            "title": {"type": "text"},
            "text": {"type": "text"},
            "product": {"type": "text"},
            "date": {
                "type": "date",
                "format": "strict_date_optional_time",
                "ignore_malformed": True,
            },
            "source": _KEYWORD,
            "namesakes": {"properties": PUBLIC_MAPPING},
            "stamp": {"type": "keyword", "index": False},
            "tokens": {"type": "text", "analyzer": "whitespace"},
            "names": _LOOKED_UP,
            "facets": _KEYWORD,
            "day": {"type": "integer"},
            "confidence": {"type": "double", "index": False},
            # Entities
            "type": _KEYWORD,
            "documents": {"type": "integer"},
            "keys": _KEYWORD,
            "blocks": _LOOKED_UP,
            "full_keys": _KEYWORD | {"index": False},
            "topics": _FEATURES,
            "properties": _FEATURES,
        },
    },
}


def marks_in(mapping: Json) -> Json:
    """Empty unless we made the index."""
    marks = mapping.get("_meta", {}).get("namesakes")
    return marks if isinstance(marks, dict) and "format" in marks else {}


def item_id(kind: Kind, id: str) -> str:
    if len(id.encode()) <= _LONGEST_PLAIN_ID - len(kind):
        return f"{kind}:{id}"
    return f"{kind}#{blake2b(id.encode(), digest_size=20).hexdigest()}"


@lru_cache
def facet_prefix(name: str) -> str:
    """All facets share one field, since a mapping holds only so many: `lang=en`."""
    plain = quote(name, safe="")
    return f"{plain if len(plain) < 200 else blake2b(name.encode()).hexdigest()}="


def public_fields(record: Record, entities: Iterable[str]) -> Json:
    """A document's vector has, for each topic and property, the most that any chain has."""
    return {
        "entities": sorted(set(entities)),
        "topics": _features(chain.topics for chain in record.chains),
        "properties": _features(chain.properties for chain in record.chains),
    }


def _features(vectors: Iterable[Weights]) -> Weights:
    """`rank_features` takes no weight of zero and no dot in a name."""
    merged: Weights = {}
    for vector in vectors:
        for name, weight in vector.items():
            if weight > merged.get(name, 0.001):
                merged[name] = weight
    return {name[:200].replace(".", "_") or "_": round(value, 3) for name, value in merged.items()}


def stamp_of(record: Record) -> Stamp:
    return Stamp(record.document.source, record.digest, record.document.captured, record.models)


def stamped(stamp: Stamp) -> Json:
    return {"source": stamp.source, "stamp": msgspec.json.encode(stamp).decode()}


def document_source(record: Record) -> Json:
    document, facets = record.document, derived.facets_of(record)
    public = public_fields(record, facets.pop(derived.ENTITY, ()))
    source = {
        "title": document.title,
        "text": document.text,
        "url": document.url,
        "date": document.date,
        "product": document.product,
        **stamped(stamp_of(record)),
        "namesakes": public,
        "tokens": list(map(analysis.analyser(record.lang).spaced, derived.texts_of(record))),
        "names": facets.pop(derived.NAME, None),
        "facets": [facet_prefix(name) + value for name, some in facets.items() for value in some],
        "day": derived.day_of(record),
        "confidence": derived.confidence_of(record),
        "packed": encode_record(replace(record, document=replace(document, title="", text=""))),
    }
    return {name: value for name, value in source.items() if value is not None}


def entity_source(entity: Entity) -> Json:
    if entity.redirect:
        return {"redirect": entity.redirect, "packed": encode(entity)}
    source = {
        "name": entity.name,
        "label": entity.label,
        "type": entity.type,
        "keys": entity.keys,
        "blocks": entity.blocks,
        "full_keys": sorted(derived.full_keys(entity)),
        "topics": _features([entity.topics]),
        "properties": _features([entity.properties]),
    }
    kept = {name: value for name, value in source.items() if value}
    return kept | {"documents": entity.documents, "packed": encode(entity)}


def unpacked(hit: Json) -> bytes:
    return b64decode(hit["_source"]["packed"])


def record_in[T](hit: Json, shape: type[T]) -> T:
    """`packed` leaves out the title and the text, which the source has in plain."""
    record: T = record_decoder(shape)(unpacked(hit))
    if document := getattr(record, "document", None):
        for name in {"title", "text"}.intersection(document.__struct_fields__):
            force_setattr(document, name, hit["_source"][name])
    return record
