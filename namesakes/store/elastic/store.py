"""The store protocol on a server."""

from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from itertools import batched

import msgspec

from namesakes.errors import NamesakesError, NotFound
from namesakes.records import ENTITY_TYPES, Entity, EntityType, Judgement, Record
from namesakes.store import analysis
from namesakes.store.elastic import client as connection
from namesakes.store.elastic import layout
from namesakes.store.elastic.client import Client, Json, Unavailable
from namesakes.store.elastic.items import NO_SOURCE, PACKED, Items, any_value, every
from namesakes.store.elastic.layout import Kind, record_in, unpacked
from namesakes.store.elastic.lease import Lease
from namesakes.store.elastic.matching import Matcher
from namesakes.store.elastic.writer import ElasticWriter, Held
from namesakes.store.embedded.database import decode_entity
from namesakes.store.protocol import Counts, Stamp, Writer

_RECORD = {"_source": ["id", "packed", "title", "text"]}
_ID_AND_PACKED = {"_source": ["id", "packed"]}
_STAMP = NO_SOURCE | {"docvalue_fields": ["id", "stamp"]}
_LARGEST_FIRST = [{"documents": "desc"}, "id"]
_PAGE = 2000  # entities
_LONGEST_PREFIX = 1000


class ElasticStore(Matcher):
    def __init__(self, client: Client, create: bool) -> None:
        super().__init__(Items(client))
        self.location = str(client.address)
        self._client = client
        self._held: dict[str, Held] = {}  # staged by our writer, and not yet written down
        try:
            self._marks()
        except NotFound as error:
            if not create:
                raise NotFound(f"{error}: make one with `namesakes index SOURCE`") from None
            self._create()
            self._marks()

    def _create(self) -> None:
        for scoring in layout.SCORINGS:
            index = layout.INDEX | {"settings": layout.INDEX["settings"] | scoring}
            why = self._client.reason(self._client.request("PUT", "", index, expect=[400]))
            if not why or "already_exists" in why:
                return
        raise NamesakesError(f"cannot make the index {self.location} {why}") from None

    def _marks(self) -> Json:
        """What we wrote into the mapping. An index without it is not ours to touch."""
        mappings = list(self._client.mappings().values())
        marks = layout.marks_in(mappings[0]) if len(mappings) == 1 else {}
        if not marks:
            raise NamesakesError(
                f"{self.location} was not made by namesakes and is left alone: choose a new name, "
                "or annotate it in place with `namesakes enrich`"
            )
        if marks["format"] > layout.FORMAT:
            raise NamesakesError(
                f"the index at {self.location} has format {marks['format']}, and this version of "
                f"namesakes reads up to format {layout.FORMAT}: upgrade namesakes"
            )
        return marks

    @contextmanager
    def writer(self) -> Iterator[Writer]:
        marks = self._marks()  # the name may have passed to another index since it was opened
        lease = Lease(self._client)
        with lease.held():
            self._client.patience = connection.WRITER_PATIENCE
            writer = ElasticWriter(self._items, lease, self._held)
            try:
                writer.recover()
                if marks["analysis"] != analysis.VERSION:
                    writer.analyse_again(self.scan())
                    self._client.request("PUT", "/_mapping", {"_meta": layout.META})
                yield writer
            except Unavailable as error:
                raise Unavailable(f"{error}; the same command finishes the job") from None
            except BaseException:
                self._client.patience = connection.READER_PATIENCE
                with suppress(NamesakesError):
                    writer.flush()
                raise
            else:
                writer.flush()
            finally:
                self._held.clear()

    def records(self, ids: Collection[str]) -> dict[str, Record]:
        return self.records_as(ids, Record)

    def records_as[T](self, ids: Collection[str], shape: type[T]) -> dict[str, T]:
        fetch = _RECORD if hasattr(shape, "document") else _ID_AND_PACKED
        hits = self._items.get("document", ids, fetch)
        return {hit["_source"]["id"]: record_in(hit, shape) for hit in hits}

    def scan(self) -> Iterator[Record]:
        return (record_in(hit, Record) for hit in self._items.walk(every("document"), 250, _RECORD))

    def stamps(self, ids: Collection[str]) -> dict[str, Stamp]:
        kinds: tuple[Kind, ...] = ("document", "pending")
        stamps = dict(_stamp(hit) for kind in kinds for hit in self._items.get(kind, ids, _STAMP))
        return stamps | {id: held.stamp for id in ids if (held := self._held.get(id))}

    def _pending_sources(self) -> dict[str, str]:
        written = map(_stamp, self._items.walk(every("pending"), 5000, _STAMP))
        held = ((id, one.stamp) for id, one in self._held.copy().items())
        return {id: stamp.source for some in (written, held) for id, stamp in some}

    def sources(self) -> dict[str, int]:
        pending = self._pending_sources()
        counts = Counter(dict(self._items.tally(every("document"), "source")))
        counts.update(pending.values())
        counts.subtract(
            _stamp(hit)[1].source for hit in self._items.get("document", pending, _STAMP)
        )
        return dict(sorted((+counts).items()))

    def ids_from(self, source: str) -> Iterator[str]:
        stored = self._items.ids(every("document", {"term": {"source": source}}))
        newest = dict.fromkeys(stored, source) | self._pending_sources()
        return iter(sorted(id for id, its in newest.items() if its == source))

    def entities(self, ids: Collection[str]) -> dict[str, Entity]:
        return {one.id: one for one in map(_entity, self._items.get("entity", ids))}

    def redirects(self, ids: Collection[str]) -> dict[str, str]:
        hits = self._items.get("entity", ids, {"_source": ["id", "redirect"]})
        sources = (hit["_source"] for hit in hits)
        return {one["id"]: one["redirect"] for one in sources if "redirect" in one}

    def scan_entities(self) -> Iterator[Entity]:
        return map(_entity, self._items.walk(every("entity"), _PAGE))

    def named(self, keys: Collection[str], limit: int) -> dict[str, list[Entity]]:
        return self._listed("keys", keys, limit)

    def in_blocks(self, blocks: Collection[str], limit: int) -> dict[str, list[Entity]]:
        return self._listed("blocks", blocks, limit)

    def _listed(self, field: str, keys: Collection[str], limit: int) -> dict[str, list[Entity]]:
        """Pages through the entities of all keys at once, dropping each key when it has enough."""
        found: dict[str, list[Entity]] = {}
        wanting = set(keys)
        after: Json = {}
        while size := min(_PAGE, limit * len(wanting)):
            query = any_value(field, wanting)
            hits = self._items.hits(query, size, sort=_LARGEST_FIRST, **after, **PACKED)
            for entity in map(_entity, hits):
                for key in wanting.intersection(getattr(entity, field)):
                    found.setdefault(key, []).append(entity)
                    if len(found[key]) == limit:
                        wanting.remove(key)
            if len(hits) < size:
                break
            after = {"search_after": hits[-1]["sort"]}
        return {key: found[key] for key in keys if key in found}

    def count_named(self, keys: Collection[str]) -> dict[str, int]:
        counts: dict[str, int] = {}
        for some in batched(keys, 5000, strict=False):
            # "map" spares the server numbering every key of the index after each commit.
            terms = {"field": "keys", "include": some, "size": len(some), "execution_hint": "map"}
            counts |= self._items.commonest(any_value("keys", some), {"": terms})[""]
        return counts

    def starting(self, prefix: str, limit: int) -> list[Entity]:
        if len(prefix) > _LONGEST_PREFIX:
            return []
        return self._largest({"prefix": {"keys": prefix}}, limit)

    def most_mentioned(self, type: EntityType, limit: int) -> list[Entity]:
        return self._largest({"term": {"type": type}}, limit)

    def _largest(self, query: Json, limit: int) -> list[Entity]:
        return list(map(_entity, self._items.hits(query, limit, sort=_LARGEST_FIRST, **PACKED)))

    def most_shared(self, limit: int) -> dict[str, int]:
        terms = {"field": "full_keys", "size": limit, "min_doc_count": 2}
        return self._items.commonest(every("entity"), {"": terms})[""]

    def counts(self) -> Counts:
        requests = {
            name: {"field": name, "size": 2 * len(ENTITY_TYPES)} for name in ("kind", "type")
        }
        kinds, types = self._items.commonest({"match_all": {}}, requests).values()
        pending = len(self._pending_sources()) if self._held else kinds.get("pending", 0)
        return Counts(kinds.get("document", 0), pending, dict(sorted(types.items())))

    def judgements(self) -> list[Judgement]:
        hits = self._items.walk(every("judgement"), 1000)
        return [msgspec.msgpack.decode(unpacked(hit), type=Judgement) for hit in hits]

    def values(self, keys: Collection[str]) -> dict[str, bytes]:
        hits = self._items.get("value", keys, _ID_AND_PACKED)
        return {hit["_source"]["id"]: unpacked(hit) for hit in hits}

    def scan_values(self) -> Iterator[tuple[str, bytes]]:
        return ((hit["sort"][0], unpacked(hit)) for hit in self._items.walk(every("value"), 100))

    def close(self) -> None:
        self._client.close()


def _entity(hit: Json) -> Entity:
    return decode_entity(unpacked(hit))


def _stamp(hit: Json) -> tuple[str, Stamp]:
    return hit["fields"]["id"][0], msgspec.json.decode(hit["fields"]["stamp"][0], type=Stamp)
