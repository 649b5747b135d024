"""Answering queries: the store's query tree as query DSL."""

from collections.abc import Collection, Iterator
from functools import partial
from itertools import count

from namesakes.store import derived
from namesakes.store.analysis import readings
from namesakes.store.elastic.client import Json
from namesakes.store.elastic.items import NO_SOURCE, Items, any_value, every
from namesakes.store.elastic.layout import ENTITIES, facet_prefix
from namesakes.store.query import AllOf, AnyOf, Dated, Facet, Matches, Mentions, Order, Query, Text

_SORTS: dict[Order, Json] = {
    "relevance": {"_score": "desc"},
    "newest": {"day": "desc"},
    "oldest": {"day": "asc"},
    "doubt": {"confidence": "asc"},
}
_OWN_FIELDS = {derived.ENTITY: ENTITIES, derived.NAME: "names"}
# A word takes a clause for each language, and OpenSearch allows 1,024. Later words take one, and
# all count alike.
_SCORED_TEXTS = 64


class Matcher:
    def __init__(self, items: Items) -> None:
        self._items = items

    def find(
        self, query: Query, limit: int, offset: int = 0, order: Order = "relevance"
    ) -> Matches:
        page = {"size": limit, "from": offset, "sort": [_SORTS[order], "id"]} if limit else {}
        body = {
            "query": _documents(query),
            "track_total_hits": True,
            "size": 0,
            **NO_SOURCE,
            **page,
        }
        hits = self._items.client.search(body)["hits"]
        ranked = (hit["sort"] for hit in hits["hits"])
        scores = {id: float(key) if order == "relevance" else 0.0 for key, id in ranked}
        return Matches(hits["total"]["value"], scores)

    def count(self, query: Query) -> int:
        return self._items.count(_documents(query))

    def count_values(
        self, query: Query, facets: Collection[str], limit: int
    ) -> dict[str, dict[str, int]]:
        if not facets or not limit:
            return {name: {} for name in facets}
        places = {name: _place(name) for name in facets}
        requests = {
            name: {"field": field, "size": limit} | ({"include": f'"{prefix}".*'} if prefix else {})
            for name, (field, prefix) in places.items()
        }
        return {
            name: {value.removeprefix(places[name][1]): n for value, n in counts.items()}
            for name, counts in self._items.commonest(_documents(query), requests).items()
        }

    def ids_mentioning(self, entities: Collection[str], limit: int | None = None) -> list[str]:
        return list(self._items.ids(_documents(Mentions(tuple(entities))), limit))


def _documents(query: Query) -> Json:
    return {"bool": {**every("document")["bool"], "must": [_translate(query, count())]}}


def _translate(query: Query, texts: Iterator[int]) -> Json:
    translate = partial(_translate, texts=texts)
    match query:
        case Text():
            ways = readings(query.text)
            if next(texts) >= _SCORED_TEXTS and all(len(tokens) == 1 for tokens in ways):
                return any_value("tokens", (token for (token,) in ways))
            return _any([_words(tokens, query.slop) for tokens in ways])
        case Mentions():
            return translate(Facet(derived.ENTITY, query.entities, query.weight))
        case Facet():
            field, prefix = _place(query.name)
            values = (prefix + value[: derived.LONGEST_VALUE] for value in query.values)
            return _scored(any_value(field, values), query.weight)
        case Dated():
            return _scored({"range": {"day": {"gte": query.first, "lte": query.last}}}, 0)
        case AnyOf():
            return _any(list(map(translate, query.parts)))
        case AllOf():
            return {
                "bool": {
                    "must": list(map(translate, query.parts)) or [_scored({"match_all": {}}, 0)],
                    "must_not": list(map(translate, query.without)),
                    "should": list(map(translate, query.prefer)),
                }
            }


def _place(facet: str) -> tuple[str, str]:
    """A facet's field, and what stands before each of its values there."""
    return (_OWN_FIELDS[facet], "") if facet in _OWN_FIELDS else ("facets", facet_prefix(facet))


def _words(tokens: list[str], slop: int) -> Json:
    if len(tokens) == 1:
        return {"term": {"tokens": tokens[0]}}
    phrase = {"query": " ".join(tokens), "slop": slop}
    return {"match_phrase": {"tokens": phrase}}


def _scored(filter: Json, weight: float) -> Json:
    if weight:
        return {"constant_score": {"filter": filter, "boost": weight}}
    return {"bool": {"filter": [filter]}}


def _any(queries: list[Json]) -> Json:
    return {"bool": {"should": queries}} if queries else {"match_none": {}}
