"""Clusters people afresh, and keeps each ID with the bulk of its documents."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import partial

from msgspec import Struct
from msgspec.structs import replace

from namesakes.indexer.resolution.clustering import cluster
from namesakes.indexer.resolution.ledger import Ledger
from namesakes.indexer.resolution.people import Placed, place_people
from namesakes.indexer.resolution.resolver import Resolution
from namesakes.indexer.resolution.rules import Rules
from namesakes.records import Entity
from namesakes.store.protocol import Change, Store
from namesakes.text.person_names import parse_person

_DOCUMENTS_AT_ONCE = 20_000


class Reclustered(Struct):
    moved: int = 0  # chains that changed entity
    founded: int = 0
    merged: int = 0


def recluster(store: Store, outcome: Reclustered) -> Iterator[Change]:
    """A change for each batch of surnames; commit one before asking for the next."""
    rules = Rules(store.judgements())
    by_surname = defaultdict(list)
    for entity in store.scan_entities():
        if entity.type == "person" and not entity.redirect and not entity.in_kb:
            by_surname[parse_person(entity.name).surname].append((entity.id, entity.documents))
    batch: list[str] = []
    size = 0
    for surname in sorted(by_surname):
        if (documents := sum(count for _, count in by_surname[surname])) > 1:
            batch += [id for id, _ in by_surname[surname]]
            size += documents
        if size >= _DOCUMENTS_AT_ONCE:
            yield _recluster(store, rules, batch, outcome)
            batch, size = [], 0
    if batch:
        yield _recluster(store, rules, batch, outcome)


def _recluster(store: Store, rules: Rules, ids: list[str], outcome: Reclustered) -> Change:
    judged = rules.judged_entities()
    owners = {id: one for one in store.entities(ids).values() for id in (one.id, *one.members)}
    corrected = {owners[id].id for id in judged & owners.keys()}
    records = [one for _, one in sorted(store.records(store.ids_mentioning(owners)).items())]
    stored = [(one, chain) for one in records for chain in one.chains if chain.entity in owners]
    stored = [pair for pair in stored if pair[1].type == "person"]
    trial = [(record, replace(chain)) for record, chain in stored]
    _cluster_afresh(trial, owners, corrected)

    overlaps = Counter(
        (owners[old.entity].id, new.entity)
        for (_, old), (_, new) in zip(stored, trial, strict=True)
    )
    heirs = {id: id for id in corrected}  # trial cluster → the ID that it keeps
    kept = set(corrected)
    for (old_id, new_id), _ in overlaps.most_common():
        if old_id not in kept and new_id not in heirs:
            heirs[new_id] = old_id
            kept.add(old_id)
    resolution = Resolution(store, rules)
    ledger = resolution.ledger
    absorbed: dict[str, str] = {}  # an ID that keeps no cluster → where its bulk went
    for (old_id, new_id), _ in overlaps.most_common():
        if old_id not in kept:
            absorbed.setdefault(old_id, heirs[new_id])
    moves = []
    for (record, old), (_, new) in zip(stored, trial, strict=True):
        if new.entity not in heirs:
            heirs[new.entity] = ledger.found([(record, old)], avoid=judged)[0].id
            outcome.founded += 1
        if heirs[new.entity] != owners[old.entity].id:
            moves.append((record, old, new))
    changed = list({record.id: record for record, _, _ in moves}.values())
    resolution.withdraw(changed)
    for _, old, new in moves:
        old.entity, old.confidence, old.reason = heirs[new.entity], new.confidence, new.reason
    for old_id, heir in absorbed.items():
        if (source := ledger.get(old_id)) and (target := ledger.get(heir)):
            ledger.redirect(source, target)
    resolution.place(changed)
    outcome.moved += len(moves)
    outcome.merged += len(absorbed)
    return resolution.change()


def _cluster_afresh(chains: list[Placed], owners: dict[str, Entity], corrected: set[str]) -> None:
    """An entity that someone has corrected may gain documents, but loses none."""
    scratch = Ledger(None)
    free = []
    for record, chain in chains:
        if (id := owners[chain.entity].id) in corrected:
            scratch.attach(record, chain, id, chain.confidence, chain.reason)
        else:
            free.append((record, chain))
    seeds = [entity for id in sorted(corrected) if (entity := scratch.get(id))]
    place_people(free, scratch, seeds, partial(map, cluster))
