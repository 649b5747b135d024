"""The values that a result can be filtered by."""

from collections import Counter

from namesakes.search.plans import Plan
from namesakes.search.results import Offer
from namesakes.search.sampling import estimate_values
from namesakes.store import derived

_VALUES = 30
_FACETS = 30
_MOST_READ = 10_000


def offers(plan: Plan, total: int) -> tuple[dict[str, list[Offer]], bool]:
    """By filter, and whether the counts are estimates."""
    store, query = plan.store, plan.query
    present, _ = estimate_values(store, query, total, [derived.FACETS], _FACETS, _MOST_READ)
    shown = {derived.YEAR: "year"}
    if not plan.names:
        shown |= {derived.TYPE: "type", derived.PROFESSION: "profession"}
    built_in = ("year", "type", "profession")
    shown |= {name: name for name in sorted(present[derived.FACETS]) if name not in built_in}
    counted, estimated = estimate_values(store, query, total, shown, _VALUES, _MOST_READ)
    counts = {shown[facet]: values for facet, values in counted.items()}
    counts["year"] = dict(sorted(counts["year"].items(), reverse=True))
    if choices := [e for name in plan.names if not name.selected for e in name.entities]:
        professions = Counter(p for e in choices for p in derived.professions(e.properties))
        counts["type"] = dict(Counter(entity.type for entity in choices).most_common())
        counts["profession"] = dict(professions.most_common(_VALUES))
    return {
        name: [Offer(*item) for item in values.items()] for name, values in counts.items() if values
    }, estimated
