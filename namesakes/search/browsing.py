"""The collection as a whole."""

from namesakes.records import ENTITY_TYPES
from namesakes.search.cards import card, spelt
from namesakes.search.results import Info, Overview, SharedName
from namesakes.store.derived import FACETS
from namesakes.store.protocol import Store
from namesakes.store.query import AllOf, Order

_EXAMPLES = 3
_VALUES = 100


def overview(store: Store, limit: int) -> Overview:
    by_type = {type: store.most_mentioned(type, limit) for type in ENTITY_TYPES}
    shared = store.most_shared(limit)
    examples = store.named(shared, _EXAMPLES)
    return Overview(
        {type: [card(entity) for entity in some] for type, some in by_type.items() if some},
        [
            SharedName(spelt(key, examples[key]), count, [card(e) for e in examples[key]])
            for key, count in shared.items()
            if key in examples
        ],
    )


def info(store: Store) -> Info:
    counts = store.counts()
    values = store.count_values(AllOf(), ["lang", FACETS], _VALUES)
    judgements = store.judgements()
    revoked = {judgement.revokes for judgement in judgements}
    return Info(
        store.location,
        counts.documents,
        counts.pending,
        {type: counts.entities[type] for type in ENTITY_TYPES if type in counts.entities},
        store.sources(),
        values["lang"],
        sorted(values[FACETS]),
        _date(store, "oldest"),
        _date(store, "newest"),
        sum(j.kind != "undo" and j.number not in revoked for j in judgements),
    )


def _date(store: Store, order: Order) -> str | None:
    records = store.records(store.find(AllOf(), 1, order=order).scores)
    return next((record.document.date for record in records.values()), None)
