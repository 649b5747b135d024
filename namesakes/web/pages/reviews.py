"""The chart of pros and cons above a list of reviews."""

from typing import Any, NamedTuple

from namesakes.api.index import Index
from namesakes.search.results import Result
from namesakes.search.reviews.results import Aspect, Quote, Summary

_BARS = 8
_QUOTES = 3  # a side
_READ_FOR_WORDS = 1000  # reviews; a product's summary is worth a slower page, a word's is not


class Chart(NamedTuple):
    summary: Summary
    bars: list[Aspect]
    longest: int
    chosen: list[str]
    pros: list[tuple[str, Quote]]  # each with its aspect
    cons: list[tuple[str, Quote]]


def review_chart(index: Index, result: Result, options: dict[str, Any]) -> Chart | None:
    """None unless the results are mostly reviews: a stray one is not worth a chart."""
    reviews = sum(offer.count for offer in result.filters.get("polarity", ()))
    if 2 * reviews < max(result.total, 1) or result.page > 1 or options.get("unassigned"):
        return None
    facets = dict(options.get("facets", {}))
    chosen = facets.pop("aspect", [])
    same: dict[str, Any] = {end: options.get(end) for end in ("since", "until")}
    same["facets"] = facets
    if not any(entity.type == "product" for entity in result.entities):
        same["most"] = _READ_FOR_WORDS
    # The other bars stay in sight when one is chosen, so the summary ignores that filter.
    whole = index.reviews(result.query, result.selections, limit=_BARS, quotes=1, **same)
    bars = quoted = whole.aspects
    if chosen:
        narrow = index.reviews(
            result.query, result.selections, aspect=chosen, quotes=_QUOTES, **same
        )
        quoted = narrow.aspects
        bars = bars + [a for a in quoted if all(a.name != bar.name for bar in bars)]
    if not bars:
        return None
    pros = [(a.name, q) for a in sorted(quoted, key=lambda a: -a.positive) for q in a.pros]
    cons = [(a.name, q) for a in sorted(quoted, key=lambda a: -a.negative) for q in a.cons]
    longest = max(max(bar.positive, bar.negative) for bar in bars)
    return Chart(whole, bars, longest, chosen, pros[:_QUOTES], cons[:_QUOTES])
