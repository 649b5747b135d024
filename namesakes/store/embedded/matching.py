"""Answering queries from the search index."""

from collections.abc import Callable, Collection, Hashable
from functools import partial
from itertools import batched
from typing import Any, cast

import tantivy

from namesakes.store.embedded.database import Database, among
from namesakes.store.embedded.fulltext import Reader
from namesakes.store.embedded.recall import Answers
from namesakes.store.embedded.schema import VALUE_MARK, facet_field
from namesakes.store.embedded.translation import translate
from namesakes.store.query import Matches, Mentions, Order, Query

_SORTS = {
    "relevance": (None, tantivy.Order.Desc),
    "newest": ("day", tantivy.Order.Desc),
    "oldest": ("day", tantivy.Order.Asc),
    "doubt": ("confidence", tantivy.Order.Asc),
}
# Tantivy breaks ties by where a document happens to lie. Within fixed stretches of the list we
# break them by the order of writing, so that it does not matter how segments were merged.
_STRETCH = 100
# Each segment reports only its own commonest values; asking for more keeps the sums right.
_SEGMENT_VALUES = 2000
_MOST_BUCKETS = 65_000  # that Tantivy returns for one request
_IDS = "SELECT n, id FROM records INDEXED BY record_ids WHERE n IN ({})"


class Matcher:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._reader = Reader(database)
        self._answers = Answers()

    def _run[T](self, question: Hashable, search: Callable[[tantivy.Searcher], T]) -> T:
        return self._reader.run(partial(self._answers.get, question, search))

    def find(
        self, query: Query, limit: int, offset: int = 0, order: Order = "relevance"
    ) -> Matches:
        field, direction = _SORTS[order]
        first = offset - offset % _STRETCH
        size = ((offset + limit - first) // _STRETCH + 1) * _STRETCH

        def search(searcher: tantivy.Searcher) -> tuple[int, tuple[tuple[str, float], ...]]:
            result = searcher.search(
                translate(query, searcher), size, True, field, first, direction
            )
            hits = result.hits
            numbers = _numbers(searcher, hits)
            places, tie, last = [], 0, None
            for at, (key, _) in enumerate(hits):
                if key != last or at % _STRETCH == 0:
                    tie, last = at, key
                places.append((tie, numbers[at], at))
            page = sorted(places)[offset - first :][:limit]
            ids = self._ids(searcher, {n: hits[at][1] for _, n, at in page})
            scores = [0.0] * len(ids) if field else [hits[at][0] for _, _, at in page]
            return _count(result), tuple(zip(ids, scores, strict=True))

        total, scores = self._run((query, limit, offset, order), search)
        return Matches(total, dict(scores))

    def count(self, query: Query) -> int:
        return self._run(query, lambda searcher: _count_matches(searcher, query))

    def count_values(
        self, query: Query, facets: Collection[str], limit: int
    ) -> dict[str, dict[str, int]]:
        counts: dict[str, dict[str, int]] = {}
        step = max(1, _MOST_BUCKETS // (limit + _SEGMENT_VALUES))
        for names in batched(facets, step, strict=False):
            counts |= self._count_values(query, names, limit)
        return counts

    def _count_values(
        self, query: Query, facets: tuple[str, ...], limit: int
    ) -> dict[str, dict[str, int]]:
        size = limit + _SEGMENT_VALUES
        requests = {
            str(at): {"terms": {"field": facet_field(name), "size": size, "segment_size": size}}
            for at, name in enumerate(facets)
        }

        def search(searcher: tantivy.Searcher) -> list[list[tuple[int, str]]]:
            found = searcher.aggregate(translate(query, searcher), requests)
            return [
                sorted((-one["doc_count"], one["key"]) for one in found[at]["buckets"])[:limit]
                for at in requests
            ]

        commonest = self._run((query, facets, limit), search)
        return {
            name: {key.removeprefix(VALUE_MARK): -count for count, key in buckets}
            for name, buckets in zip(facets, commonest, strict=True)
        }

    def ids_mentioning(self, entities: Collection[str], limit: int | None = None) -> list[str]:
        query = Mentions(tuple(entities))

        def search(searcher: tantivy.Searcher) -> list[str]:
            total = _count_matches(searcher, query)
            wanted = total if limit is None else min(total, limit)
            if not wanted:
                return []
            field = "id" if wanted < total else "n"
            found = searcher.search(
                translate(query, searcher), wanted, False, field, 0, tantivy.Order.Asc
            )
            hits = found.hits
            rows = zip(_numbers(searcher, hits), hits, strict=True)
            return sorted(self._ids(searcher, {n: address for n, (_, address) in rows}))

        return self._reader.run(search)

    def _ids(self, searcher: tantivy.Searcher, rows: dict[int, tantivy.DocAddress]) -> list[str]:
        with self._database.connection() as db:
            ids = dict(among(db, _IDS, rows))
        # Tantivy's own copy is slower to read. It serves for a row that was replaced just now.
        return [ids[n] if n in ids else searcher.doc(at)["id"][0] for n, at in rows.items()]

    def close(self) -> None:
        self._reader.close()
        self._answers = Answers()


def _numbers(searcher: tantivy.Searcher, hits: list[tuple[Any, tantivy.DocAddress]]) -> list[int]:
    return cast(list[int], searcher.fast_field_values("n", [address for _, address in hits]))


def _count_matches(searcher: tantivy.Searcher, query: Query) -> int:
    # Unlike a search, an aggregation neither scores nor ranks.
    counted = searcher.aggregate(translate(query, searcher), {"n": {"value_count": {"field": "n"}}})
    return int(counted["n"]["value"])


def _count(result: tantivy.SearchResult) -> int:
    return int(result.count)  # type: ignore[attr-defined]
