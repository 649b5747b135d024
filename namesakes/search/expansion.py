"""A query's meaning as plain data, for an engine other than ours to run."""

from namesakes.records import Entity
from namesakes.search.cards import stored_ids
from namesakes.search.plans import Plan
from namesakes.search.results import ExpandedName, Expansion, Meaning


def expansion(plan: Plan) -> Expansion:
    query = plan.request.query
    rest = sorted(plan.words + plan.excluded, key=lambda term: term.start)
    return Expansion(
        query,
        [
            ExpandedName(
                name.text,
                name.total,
                [
                    _meaning(e)
                    for e in name.entities + [s for s in name.selected if s not in name.entities]
                ],
                name.selected[0].id if name.selected else None,
                bool(name.reason),
                name.reason,
            )
            for name in plan.names
        ],
        [_meaning(entity) for entity in plan.selections],
        " ".join(query[term.start : term.end] for term in rest),
        [term.text for term in plan.words if not term.quoted],
        [term.text for term in plan.words if term.quoted],
        [term.text for term in plan.excluded],
        plan.words_optional,
    )


def _meaning(entity: Entity) -> Meaning:
    spellings = sorted(entity.spellings, key=lambda spelling: -entity.spellings[spelling])
    return Meaning(
        entity.id,
        entity.name,
        entity.type,
        entity.label,
        entity.documents,
        list(stored_ids([entity])),
        spellings or [entity.name],
    )
