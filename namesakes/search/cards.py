"""Canonical entities, and their short form."""

from collections.abc import Collection, Iterable

from namesakes.errors import NotFound
from namesakes.records import Entity
from namesakes.search.results import Card
from namesakes.store.derived import professions
from namesakes.store.protocol import Store
from namesakes.text.folding import name_key

_TERMS = 8


def canonical(store: Store, ids: Collection[str]) -> dict[str, Entity]:
    """What each ID stands for now."""
    found = store.entities(ids) if ids else {}
    wanted = {entity.redirect for entity in found.values() if entity.redirect}
    targets = store.entities(wanted) if wanted else {}
    return {
        id: target
        for id, entity in found.items()
        if (target := targets.get(entity.redirect) if entity.redirect else entity)
    }


def required(store: Store, ids: Collection[str]) -> list[Entity]:
    """The canonical entities of these IDs, in order and each once."""
    found = canonical(store, ids)
    for id in ids:
        if id not in found:
            raise NotFound(f"no entity has the ID {id!r}")
    return list({found[id].id: found[id] for id in ids}.values())


def stored_ids(entities: Iterable[Entity]) -> tuple[str, ...]:
    """Every ID that their documents may be stored under."""
    return tuple(id for entity in entities for id in (entity.id, *entity.members))


def card(entity: Entity) -> Card:
    return Card(
        entity.id,
        entity.name,
        entity.type,
        entity.label,
        entity.documents,
        entity.terms[:_TERMS],
        professions(entity.properties),
        entity.first_date,
        entity.last_date,
        entity.url,
    )


def spelt(key: str, entities: list[Entity]) -> str:
    """A key as these entities' documents write it: "mcdonald" as "McDonald"."""
    for entity in entities[:5]:
        for spelling in (entity.name, *entity.spellings):
            words = [word for word in spelling.split() if f" {name_key(word)} " in f" {key} "]
            if name_key(written := " ".join(words)) == key:
                return written.rstrip(",")
    return key.title()
