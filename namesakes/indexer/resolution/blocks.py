"""The keys under which the resolver files an entity, to find it again for later documents."""

from collections.abc import Collection, Iterable
from functools import lru_cache

from namesakes.indexer.lexicon import may_be_name
from namesakes.records import Entity
from namesakes.text.countries import country_of
from namesakes.text.names import acronyms, bare_model, core_words
from namesakes.text.nicknames import name_family
from namesakes.text.person_names import PersonName, parse_person, shorter_readings
from namesakes.text.products import product_block


@lru_cache(maxsize=40_000)
def person_block(name: PersonName) -> str:
    """Full names that could match share a block; so do a surname's partial names."""
    return f"p:{name.surname} {name_family(name.given[0])}" if name.is_full else f"p:{name.surname}"


def reading_in(block: str, name: str) -> PersonName:
    """A name as the others in a block would have it."""
    whole = parse_person(name)
    readings = (whole, *shorter_readings(name, may_be_name))
    return next((one for one in readings if person_block(one) == block), whole)


@lru_cache(maxsize=40_000)
def name_block(name: str) -> str:
    """All of a country's names, and the adjectives for it, share one."""
    core = " ".join(core_words(name))
    return f"n:{(country_of(core) or core).replace(' ', '')}"


def name_blocks(spellings: Collection[str]) -> list[str]:
    return [name_block(name) for name in (*spellings, *filter(None, map(bare_model, spellings)))]


def acronym_block(letters: str) -> str:
    return f"a:{letters}"


def reviewed_block(name: str) -> str:
    return f"r:{product_block(name)}"


def blocks_of(entity: Entity, names: Collection[str], reviewed: Iterable[str]) -> list[str]:
    if entity.type == "person":
        people = [parse_person(name) for name in names]
        full = [person for person in people if person.is_full]
        shorter = [reading for name in names for reading in shorter_readings(name)]
        return list(dict.fromkeys(map(person_block, (full or people) + shorter)))
    blocks = name_blocks([*names, *entity.spellings])
    blocks += map(reviewed_block, reviewed)
    if entity.type in ("organization", "place"):
        blocks += map(acronym_block, acronyms(entity.name)[:3])
    return list(dict.fromkeys(blocks))
