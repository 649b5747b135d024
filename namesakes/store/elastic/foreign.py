"""Someone else's index. We read it, and write only the `namesakes` field of its documents."""

import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import IO
from urllib.parse import quote

import msgspec
from msgspec import Struct

from namesakes.errors import NamesakesError
from namesakes.store.elastic import client as connection
from namesakes.store.elastic.bulk import Bulk, Failure, Write
from namesakes.store.elastic.client import Client, Json, Unavailable
from namesakes.store.elastic.layout import PUBLIC_MAPPING, marks_in

FIELD = "namesakes"

_PAGE = 500
_KEEP_ALIVE = "5m"
_READINGS = 3
_REPLACE = (
    f"def ours = ctx._source.{FIELD}; ours.keySet().removeAll(params.names); "
    f"ours.putAll(params.fields); if (ours.isEmpty()) ctx._source.remove('{FIELD}')"
)


class Hit(Struct, rename=lambda name: f"_{name}"):
    """A document as it was when we read it."""

    index: str
    id: str
    seq_no: int
    primary_term: int
    routing: str | None = None
    source: Json = {}

    @property
    def ours(self) -> Json:
        held = self.source.get(FIELD)
        return {k: held[k] for k in PUBLIC_MAPPING if k in held} if isinstance(held, dict) else {}


Hits = Callable[[], Iterator[Hit]]


class ForeignIndex:
    """An index, or all those behind an alias. Refuses one that an update would damage."""

    def __init__(self, client: Client) -> None:
        self._client = client
        self._mappings = client.mappings()
        for name, mapping in self._mappings.items():
            if obstacle := _obstacle(mapping):
                raise NamesakesError(f"{name} on {client.address.server} is left alone: {obstacle}")
        client.patience = connection.WRITER_PATIENCE
        self._bulk = Bulk(client)

    def mapped_fields(self) -> Iterator[tuple[str, ...]]:
        return (path for mapping in self._mappings.values() for path in _leaves(mapping))

    def sample(self) -> list[Json]:
        """Some sources, as they may hold fields that are not mapped."""
        hits = self._client.search({"size": 20, "sort": ["_doc"]})["hits"]["hits"]
        return [hit.get("_source", {}) for hit in hits]

    @contextmanager
    def snapshot(self, fields: Iterable[str], advance: Callable[[int], None]) -> Iterator[Hits]:
        """Every document, kept on disk so that it can be gone through more than once."""
        wanted = [*fields, FIELD]
        with tempfile.TemporaryFile() as spool:
            if not any(self._read(wanted, spool, advance) for _ in range(_READINGS)):
                raise Unavailable(f"the server kept losing pages of {self._client.address}")

            def hits() -> Iterator[Hit]:
                spool.seek(0)
                return map(msgspec.json.Decoder(Hit).decode, spool)

            yield hits

    def _read(self, fields: list[str], spool: IO[bytes], advance: Callable[[int], None]) -> bool:
        """Whether all of it came. A scroll moves on even when its answer is lost, so we count."""
        spool.seek(0)
        spool.truncate()
        body = {"size": _PAGE, "sort": ["_doc"], "_source": fields}
        body |= {"seq_no_primary_term": True, "track_total_hits": True}
        answer = self._client.search(body, scroll=_KEEP_ALIVE)
        left, scroll = answer["hits"]["total"]["value"], answer.get("_scroll_id")
        try:
            while hits := answer.get("hits", {}).get("hits"):
                spool.writelines(msgspec.json.encode(hit) + b"\n" for hit in hits)
                advance(len(hits))
                left, scroll = left - len(hits), answer.get("_scroll_id", scroll)
                more = {"scroll_id": scroll, "scroll": _KEEP_ALIVE}
                answer = self._scroll("POST", more) if left else {}
        finally:
            self._client.patience = 0
            with suppress(NamesakesError):  # it also expires
                self._scroll("DELETE", {"scroll_id": [scroll]})
            self._client.patience = connection.WRITER_PATIENCE
        return not left

    def _scroll(self, method: str, body: Json) -> Json:
        # 404: the server has forgotten it, as after a restart.
        return self._client.request(method, "/_search/scroll", body, of_index=False, expect=[404])

    def add_mapping(self) -> None:
        for name, mapping in self._mappings.items():
            there = mapping.get("properties", {}).get(FIELD, {}).get("properties", {})
            if missing := {key: one for key, one in PUBLIC_MAPPING.items() if key not in there}:
                body = {"properties": {FIELD: {"properties": missing}}}
                self._client.request("PUT", f"/{quote(name)}/_mapping", body, of_index=False)

    def write(self, updates: Sequence[tuple[str, Hit, Json]]) -> list[Failure]:
        """Each is a label, a hit and its new fields. One that has changed since fails with 409."""
        return self._bulk.send([_update(*update) for update in updates])

    def refresh(self) -> None:
        # Without the privilege, the index's own interval has to do.
        self._client.request("POST", "/_refresh", expect=[403])


def _update(label: str, hit: Hit, fields: Json) -> Write:
    target: Json = {"_index": hit.index, "_id": hit.id}
    target |= {"if_seq_no": hit.seq_no, "if_primary_term": hit.primary_term}
    target |= {"routing": hit.routing} if hit.routing else {}
    # A partial document is merged into the old one, so only a script can take a key out.
    if _covers(fields, hit.ours):
        return Write.of(label, "update", target, {"doc": {FIELD: fields}})
    params = {"names": list(PUBLIC_MAPPING), "fields": fields}
    return Write.of(label, "update", target, {"script": {"source": _REPLACE, "params": params}})


def _covers(new: Json, old: Json) -> bool:
    return all(
        key in new and (not isinstance(value, dict) or value.keys() <= set(new[key]))
        for key, value in old.items()
    )


def _obstacle(mapping: Json) -> str:
    if marks_in(mapping):
        return "namesakes made it, and its documents have their entities already"
    source = mapping.get("_source", {})
    if source.get("enabled") is False or source.get("includes") or source.get("excludes"):
        return "its mapping keeps fields out of _source, and an update would lose them"
    ours = mapping.get("properties", {}).get(FIELD, {})
    there = ours.get("properties", {})
    if (
        ours.get("type", "object") != "object"
        or ours.get("enabled") is False
        or any(
            there.get(key, one).get("type") != one["type"] for key, one in PUBLIC_MAPPING.items()
        )
    ):
        wanted = ", ".join(f"{FIELD}.{key} as {one['type']}" for key, one in PUBLIC_MAPPING.items())
        return f"its field {FIELD} has another mapping; make the index with {wanted}"
    return ""


def _leaves(mapping: Json) -> Iterator[tuple[str, ...]]:
    for name, field in mapping.get("properties", {}).items():
        if "properties" in field:
            yield from ((name, *path) for path in _leaves(field))
        elif field.get("type") != "alias":
            yield (name,)
