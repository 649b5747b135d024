"""Applies a judgement that was made on another index, where the entities may have other IDs."""

from collections import Counter, defaultdict

from msgspec.structs import replace

from namesakes.indexer.resolution.resolver import Resolution
from namesakes.indexer.resolution.rules import Rules, locate
from namesakes.records import Anchor, Judgement
from namesakes.store.protocol import Change, Store
from namesakes.store.query import Mentions


def import_judgement(store: Store, foreign: Judgement) -> Change:
    """What it is anchored on need not be here yet: it then takes effect when that arrives."""
    log = store.judgements()
    resolution = Resolution(store)
    ledger = resolution.ledger
    records = store.records({anchor.document for anchor in foreign.anchors + foreign.others})
    # A moved chain says nothing of who its destination is here.
    witnesses = foreign.others if foreign.kind == "different" else foreign.anchors
    votes: dict[str, Counter[str]] = defaultdict(Counter)
    for anchor in witnesses:
        found = anchor.document in records and locate(records[anchor.document], anchor)
        if found and (entity := ledger.get(found[0].entity)):
            votes[anchor.entity][entity.id] += 1
    local: dict[str, str] = {}
    for id, counts in votes.items():
        ours = counts.most_common(1)[0][0]
        if foreign.kind != "different" or ours not in local.values():
            local[id] = ours

    def translated(anchors: list[Anchor]) -> list[Anchor]:
        return [replace(one, entity=local.get(one.entity, one.entity)) for one in anchors]

    judgement = replace(
        foreign,
        number=log[-1].number + 1 if log else 1,
        anchors=translated(foreign.anchors),
        others=translated(foreign.others),
        entities=list(dict.fromkeys(local.get(id, id) for id in foreign.entities)),
    )
    resolution.rules = Rules([*log, judgement])
    target = ledger.get(judgement.entities[-1])
    if judgement.kind == "same" and target:
        for id in judgement.entities[:-1]:
            if (source := ledger.get(id)) and source is not target:
                ledger.redirect(source, target)
        target.documents = store.count(Mentions((target.id, *target.members)))
    changed = [records[id] for id in sorted(records)]
    resolution.withdraw(changed)
    resolution.place(changed)
    change = resolution.change()
    change.judgements = [judgement]
    return change
