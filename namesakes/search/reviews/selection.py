"""Which reviews a summary counts."""

from collections import Counter
from collections.abc import Hashable, Iterable
from functools import lru_cache

from msgspec.structs import replace

from namesakes.records import Record
from namesakes.search.cards import canonical, card, stored_ids
from namesakes.search.plans import Plan
from namesakes.search.results import Card
from namesakes.search.spotting import MOST_CHOICES
from namesakes.store.protocol import Store
from namesakes.text.folding import folded_words

_DISTINCTIVE = 80  # characters from which two people do not write the same by chance


def of_the_products(plan: Plan, records: list[Record]) -> list[Record]:
    """Drops reviews of other products: "I used to have a Canon" is no vote on a Canon."""
    named = [
        (set(stored_ids(name.entities)), frozenset(name.key.split()))
        for name in plan.names
        if name.usual and not name.selected and any(e.type == "product" for e in name.entities)
    ]
    named += [(set(stored_ids([e])), frozenset()) for e in plan.selections if e.type == "product"]
    if not named:
        return records

    def is_wanted(record: Record) -> bool:
        entity, product = _reviewed(record), record.document.product
        if not entity or not product:
            return True
        return any(entity in ids or (key and key <= _words(product)) for ids, key in named)

    # A product that is only ever mentioned is asked for like any other word.
    return list(filter(is_wanted, records)) or (records if not plan.selections else [])


def distinct(records: Iterable[Record]) -> list[Record]:
    """Shops repeat a review under each colour and bundle, and people post theirs twice."""
    kept: dict[Hashable, Record] = {}
    for record in records:
        document = record.document
        if len(document.text) >= _DISTINCTIVE:
            kept.setdefault(record.sketch or document.text, record)
        elif document.date or document.title:
            kept.setdefault((document.text, document.title, document.date, document.rating), record)
        else:
            kept[(document.id,)] = record
    return list(kept.values())


def products(store: Store, records: Iterable[Record]) -> tuple[list[Card], int]:
    """The most reviewed products, and how many there are in all."""
    stored = Counter(filter(None, map(_reviewed, records)))
    listed = [id for id, _ in stored.most_common(2 * MOST_CHOICES)]
    entities = canonical(store, listed)
    counts: Counter[str] = Counter()
    for id, entity in entities.items():
        counts[entity.id] += stored[id]
    cards = {e.id: replace(card(e), documents=counts[e.id]) for e in entities.values()}
    ranked = sorted(cards.values(), key=lambda choice: (-choice.documents, choice.id))
    return ranked[:MOST_CHOICES], len(ranked) + len(stored) - len(listed)


def _reviewed(record: Record) -> str:
    for chain in reversed(record.chains):
        if chain.reviewed:
            return chain.entity
    return ""


@lru_cache(maxsize=4096)
def _words(product: str) -> frozenset[str]:
    return frozenset(folded_words(product))
