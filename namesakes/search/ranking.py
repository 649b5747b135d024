"""The order of the hits."""

from collections.abc import Iterable

from namesakes.records import Record
from namesakes.search.cards import stored_ids
from namesakes.search.plans import Plan
from namesakes.search.topics import cosine, topic_model
from namesakes.store.query import Matches

_REORDERED = 100


def ranked(plan: Plan, limit: int, offset: int) -> Matches:
    """By BM25; by topics where the words chose someone without occurring in their documents."""
    if plan.order != "relevance":
        return plan.store.find(plan.query, limit, offset, plan.order)
    if not plan.words_optional or offset >= _REORDERED:
        return plan.find(limit, offset)
    matches = plan.find(max(_REORDERED, offset + limit))
    ids = list(matches.scores)
    fits = _topic_fits(plan, plan.store.records(ids[:_REORDERED]).values())
    # A share of the best score, so that scores go on falling down the list.
    best = max(matches.scores.values(), default=0.0) or 1.0
    scores = {id: score + best * fits.get(id, 0.0) for id, score in matches.scores.items()}
    ids.sort(key=lambda id: -scores[id])
    return Matches(matches.total, {id: scores[id] for id in ids[offset : offset + limit]})


def _topic_fits(plan: Plan, records: Iterable[Record]) -> dict[str, float]:
    model = topic_model(plan.store)
    asked = model.vector(" ".join(term.text for term in plan.words)) if model else {}
    chosen = set(stored_ids(plan.selections))
    return {
        record.id: max(
            (cosine(asked, chain.topics) for chain in record.chains if chain.entity in chosen),
            default=0.0,
        )
        for record in records
    }
