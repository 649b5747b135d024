"""The entities that occur with one more often than chance has it (Versloot, ch. 3)."""

from collections import Counter
from math import log

from namesakes.records import Entity
from namesakes.search.cards import canonical, card, stored_ids
from namesakes.search.results import Relation
from namesakes.search.sampling import estimate_values
from namesakes.store.derived import ENTITY
from namesakes.store.protocol import Store
from namesakes.store.query import AllOf, Mentions

_CANDIDATES = 300
_MOST_READ = 1000
_EXAMPLES = 3


def log_likelihood(both: int, one: int, other: int, total: int) -> float:
    """Dunning's G² for two things found in `one` and `other` of `total` documents.

    It is negative when they meet less often than chance has it.
    """
    cells = (
        (both, one * other),
        (one - both, one * (total - other)),
        (other - both, (total - one) * other),
        (total - one - other + both, (total - one) * (total - other)),
    )
    ratio = 2 * sum(
        seen * log(seen * total / margins) for seen, margins in cells if seen > 0 and margins > 0
    )
    return ratio if both * total >= one * other else -ratio


def related(store: Store, entity: Entity, limit: int) -> list[Relation]:
    own = Mentions(stored_ids([entity]))
    total = store.count(AllOf())
    counts, _ = estimate_values(store, own, entity.documents, [ENTITY], _CANDIDATES, _MOST_READ)
    others = {id: e for id, e in canonical(store, counts[ENTITY]).items() if e.id != entity.id}
    shared: Counter[str] = Counter()
    for id, other in others.items():
        shared[other.id] += counts[ENTITY][id]

    def strength(other: Entity, both: int) -> float:
        both = min(both, entity.documents, other.documents)
        return log_likelihood(both, entity.documents, other.documents, total)

    candidates = list({other.id: other for other in others.values()}.values())

    def rank(other: Entity) -> tuple[float, bool, bool, str]:
        """All who are met once and nowhere else tie; those from the same sentences go first."""
        is_near = other.name in entity.terms or entity.name in other.terms
        score = round(strength(other, shared[other.id]), 6)
        return -score, not is_near, other.type == "other", other.id

    candidates.sort(key=rank)
    relations = []
    # So far the counts may be estimates, or count a document twice for a merged entity.
    for other in candidates[:limit]:
        both = store.find(AllOf((own, Mentions(stored_ids([other])))), _EXAMPLES, order="newest")
        if both.total and (score := strength(other, both.total)) >= 0:
            relations.append(Relation(card(other), both.total, round(score, 2), list(both.scores)))
    return sorted(relations, key=lambda relation: -relation.score)
