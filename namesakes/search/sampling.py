"""Counting values among very many matches, from a fixed sample of them."""

from collections.abc import Collection

from namesakes.store.derived import SAMPLE, SAMPLE_RATES
from namesakes.store.protocol import Store
from namesakes.store.query import AllOf, Facet, Query


def estimate_values(
    store: Store, query: Query, total: int, facets: Collection[str], limit: int, most_read: int
) -> tuple[dict[str, dict[str, int]], bool]:
    """`count_values`, and whether they are estimates: up to `most_read` matches they are exact."""
    if total <= most_read:
        return store.count_values(query, facets, limit), False
    rate = next((rate for rate in SAMPLE_RATES if total / rate <= most_read), SAMPLE_RATES[-1])
    counts = store.count_values(AllOf((query, Facet(SAMPLE, (str(rate),)))), facets, limit)
    return {
        facet: {value: min(total, count * rate) for value, count in values.items()}
        for facet, values in counts.items()
    }, True
