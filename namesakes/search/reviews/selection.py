"""Which reviews a summary counts."""

from collections import Counter
from collections.abc import Hashable, Iterable
from functools import cache

from msgspec.structs import replace

from namesakes.search.cards import canonical, card, stored_ids
from namesakes.search.plans import Plan
from namesakes.search.results import Card
from namesakes.search.reviews.ballots import Ballot
from namesakes.search.spotting import MOST_CHOICES
from namesakes.store.protocol import Store
from namesakes.text.folding import folded_words

_DISTINCTIVE = 80  # characters from which two people do not write the same by chance


def of_the_products(plan: Plan, ballots: list[Ballot]) -> list[Ballot]:
    """Drops reviews of other products: "I used to have a Canon" is no vote on a Canon."""
    named = [
        (set(stored_ids(name.entities)), frozenset(name.key.split()))
        for name in plan.names
        if name.usual and not name.selected and any(e.type == "product" for e in name.entities)
    ]
    named += [(set(stored_ids([e])), frozenset()) for e in plan.selections if e.type == "product"]
    if not named:
        return ballots

    @cache
    def is_wanted(entity: str, product: str | None) -> bool:
        if not entity or not product:
            return True
        return any(
            entity in ids or (key and key <= set(folded_words(product))) for ids, key in named
        )

    wanted = [ballot for ballot in ballots if is_wanted(ballot.product, ballot.document.product)]
    # A product that is only ever mentioned is asked for like any other word.
    return wanted or (ballots if not plan.selections else [])


def distinct(ballots: Iterable[Ballot]) -> list[Ballot]:
    """Shops repeat a review under each colour and bundle, and people post theirs twice."""
    kept: dict[Hashable, Ballot] = {}
    for ballot in ballots:
        document = ballot.document
        if len(document.text) >= _DISTINCTIVE:
            kept.setdefault(ballot.sketch or (document.id,), ballot)
        elif document.date or document.title:
            kept.setdefault((ballot.sketch, document.date, document.rating), ballot)
        else:
            kept[(document.id,)] = ballot
    return list(kept.values())


def products(store: Store, ballots: Iterable[Ballot]) -> tuple[list[Card], int]:
    """The most reviewed products, and how many there are in all."""
    stored = Counter(filter(None, (ballot.product for ballot in ballots)))
    listed = [id for id, _ in stored.most_common(2 * MOST_CHOICES)]
    entities = canonical(store, listed)
    counts: Counter[str] = Counter()
    for id, entity in entities.items():
        counts[entity.id] += stored[id]
    cards = {e.id: replace(card(e), documents=counts[e.id]) for e in entities.values()}
    ranked = sorted(cards.values(), key=lambda choice: (-choice.documents, choice.id))
    return ranked[:MOST_CHOICES], len(ranked) + len(stored) - len(listed)
