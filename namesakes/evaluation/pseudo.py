"""Measures without labels: several people are given one name, and have to be told apart again."""

import random
from collections import defaultdict
from collections.abc import Iterable

from msgspec.structs import replace

from namesakes.errors import BadRequest
from namesakes.evaluation.gold import Evaluation, Label, evaluate_records
from namesakes.indexer.annotation.annotator import annotate
from namesakes.indexer.resolution.resolver import Resolution
from namesakes.indexer.resolution.scorer import name_rarity
from namesakes.indexer.settings import Settings
from namesakes.records import Chain, Document, Record
from namesakes.store.protocol import Store
from namesakes.text.person_names import parse_person

_MAX_DOCUMENTS = 25  # of one person
_RARE = 6.5  # a name that one in three million bears is taken to have one bearer in a collection

Sightings = list[tuple[Record, Chain]]


def pseudo_ambiguous(
    people: list[Sightings], names: int, per_name: int, seed: int
) -> tuple[list[Document], list[Label]]:
    """Deals people out to shared names, and renames them in copies of their documents."""
    chance = random.Random(seed)
    people = chance.sample(people, min(len(people), names * per_name))
    documents, labels = [], []
    for start in range(0, len(people) - 1, per_name):
        bearers = people[start : start + per_name]
        # The commonest of their names, as that is the kind of name that people share.
        shared = min(
            (one[0][1].name for one in bearers), key=lambda n: name_rarity(parse_person(n))
        )
        used = set()
        for person, sightings in enumerate(bearers):
            for record, chain in sightings:
                if record.id not in used:
                    used.add(record.id)
                    documents.append(_renamed(record, chain, shared, f"{start}/{record.id}"))
                    labels.append(Label(documents[-1].id, shared, frozenset([str(person)])))
    return documents, labels


def _renamed(record: Record, chain: Chain, name: str, id: str) -> Document:
    document = record.document
    fields = {"title": document.title, "text": document.text}
    for span in sorted(chain.mentions, reverse=True):
        field, start, end = document.locate(span)
        new = name if parse_person(document.quote(span)).given else name.split()[-1]
        fields[field] = fields[field][:start] + new + fields[field][end:]
    return replace(document, id=id, mentions=None, lang=record.lang, **fields)


def rare_people(records: Iterable[Record]) -> list[Sightings]:
    """Grouped by name alone, so that the resolver's own decisions do not become the truth."""
    by_name = defaultdict(list)
    for record in records:
        for chain in record.chains:
            name = parse_person(chain.name)
            if chain.type == "person" and name.is_full and name_rarity(name) >= _RARE:
                by_name[name.given[0], name.surname].append((record, chain))
    return [seen[:_MAX_DOCUMENTS] for _, seen in sorted(by_name.items()) if len(seen) > 1]


def evaluate_by_renaming(
    store: Store, settings: Settings, names: int = 20, per_name: int = 4, seed: int = 0
) -> Evaluation:
    """The index is left as it is."""
    keys = defaultdict(list)
    for entity in store.scan_entities():
        if entity.type == "person" and (name := parse_person(entity.name)).is_full:
            keys[name.given[0], name.surname].append(entity)
    repeated = [same for _, same in sorted(keys.items()) if sum(e.documents for e in same) > 1]
    sample = random.Random(seed).sample(repeated, min(len(repeated), 2 * names * per_name))
    ids = {
        id
        for same in sample
        for id in store.ids_mentioning(
            [i for e in same for i in (e.id, *e.members)], _MAX_DOCUMENTS
        )
    }
    people = rare_people(record for _, record in sorted(store.records(ids).items()))
    documents, labels = pseudo_ambiguous(people, names, per_name, seed)
    if not labels:
        raise BadRequest("too few people with an uncommon name occur in two documents; give --gold")
    records = annotate(documents, settings)
    Resolution(None).place(records)
    return evaluate_records({record.id: record for record in records}, labels)
