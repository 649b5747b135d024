"""Entity search inside an Elasticsearch or OpenSearch index of one's own."""

from collections.abc import Sequence
from pathlib import Path

import namesakes
from namesakes.api.clauses import Rewrite, with_clauses
from namesakes.api.enriching import enrich, open_companion
from namesakes.api.index import Index
from namesakes.store.elastic.foreign import FIELD
from namesakes.store.elastic.layout import PUBLIC_MAPPING

__all__ = ["PROPERTIES", "Rewrite", "enrich", "open_companion", "rewrite"]

# For the mapping of an index that documents are copied to with their fields, as `_reindex` does.
PROPERTIES = {FIELD: {"properties": PUBLIC_MAPPING}}


def rewrite(
    index: Index | str | Path,
    query: str,
    entity: str | Sequence[str] | None = None,
    *,
    fields: Sequence[str] = (),
    choose: bool = True,
) -> Rewrite:
    """A query's "which one?" choices, and a query-DSL clause that searches by the choice.

    `index` is the companion; one that is kept open saves a request for each query. Words are sought
    in `fields`. Without `choose`, only `entity` selects someone, never the rest of the query.
    """
    if isinstance(index, Index):
        return with_clauses(index.expand(query, entity, choose), fields)
    with namesakes.open(index, create=False) as opened:
        return rewrite(opened, query, entity, fields=fields, choose=choose)
