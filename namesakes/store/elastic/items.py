"""Reading items back: by ID, in ID order, or counted. Reads see the last refresh."""

from collections.abc import Collection, Iterable, Iterator
from itertools import batched, islice

from namesakes.store.elastic.client import Client, Json
from namesakes.store.elastic.layout import Kind, item_id

PACKED: Json = {"_source": ["packed"]}
NO_SOURCE: Json = {"_source": False, "stored_fields": "_none_"}
_MOST_TERMS = 10_000  # in one query; the servers allow 65,536
_BUCKETS = 1000


def every(kind: Kind, *filters: Json) -> Json:
    return {"bool": {"filter": [{"term": {"kind": kind}}, *filters]}}


def any_value(field: str, values: Iterable[str]) -> Json:
    parts = [{"terms": {field: list(some)}} for some in batched(values, _MOST_TERMS, strict=False)]
    if len(parts) == 1:
        return parts[0]
    return {"bool": {"should": parts}} if parts else {"match_none": {}}


class Items:
    def __init__(self, client: Client) -> None:
        self.client = client

    def hits(self, query: Json, size: int, **options: object) -> list[Json]:
        body = {"query": query, "size": size, "track_total_hits": False, **options}
        hits: list[Json] = self.client.search(body)["hits"]["hits"]
        return hits

    def get(self, kind: Kind, ids: Collection[str], fetch: Json = PACKED) -> Iterator[Json]:
        for batch in batched(ids, 1000, strict=False):
            query = {"ids": {"values": [item_id(kind, id) for id in batch]}}
            yield from self.hits(query, len(batch), **fetch)

    def walk(self, query: Json, page: int, fetch: Json = PACKED) -> Iterator[Json]:
        """A hit's ID is its one `sort` value. UTF-8 sorts as code points do."""
        after: Json = {}
        while True:
            hits = self.hits(query, page, sort=["id"], **after, **fetch)
            yield from hits
            if len(hits) < page:
                return
            after = {"search_after": hits[-1]["sort"]}

    def ids(self, query: Json, limit: int | None = None) -> Iterator[str]:
        hits = self.walk(query, min(limit or 5000, 5000), NO_SOURCE)
        return (hit["sort"][0] for hit in islice(hits, limit))

    def count(self, query: Json) -> int:
        answer = self.client.search({"query": query, "size": 0, "track_total_hits": True})
        return int(answer["hits"]["total"]["value"])

    def commonest(self, query: Json, requests: dict[str, Json]) -> dict[str, dict[str, int]]:
        """The counts of each `terms` aggregation: most first, then by value."""
        # A shard reports only its own commonest values; asking for more keeps the sums right.
        aggregations = {
            str(at): {"terms": terms | {"shard_size": terms["size"] + 2000}}
            for at, terms in enumerate(requests.values())
        }
        found = self._aggregate(query, aggregations)
        return {
            name: {bucket["key"]: bucket["doc_count"] for bucket in found[str(at)]["buckets"]}
            for at, name in enumerate(requests)
        }

    def tally(self, query: Json, field: str) -> Iterator[tuple[str, int]]:
        """Every value of a field with its count, however many there are."""
        request: Json = {"size": _BUCKETS, "sources": [{"value": {"terms": {"field": field}}}]}
        while True:
            page = self._aggregate(query, {"page": {"composite": request}})["page"]
            yield from ((one["key"]["value"], one["doc_count"]) for one in page["buckets"])
            if len(page["buckets"]) < _BUCKETS:
                return
            request["after"] = page["after_key"]

    def _aggregate(self, query: Json, aggregations: Json) -> Json:
        body = {"query": query, "size": 0, "track_total_hits": False, "aggs": aggregations}
        found: Json = self.client.search(body)["aggregations"]
        return found
