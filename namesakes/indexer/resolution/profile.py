"""An entity's evidence as capped tallies, and the public record that follows from them.

Every tally can be counted down again, so removing a document never means reading the others.
"""

from functools import reduce
from heapq import nlargest
from typing import cast

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from namesakes.indexer.resolution.blocks import blocks_of, person_block, reading_in
from namesakes.indexer.resolution.labels import choose_label, choose_name, rank_terms
from namesakes.records import Chain, Entity, EntityType, Weights
from namesakes.text.countries import country_of
from namesakes.text.folding import name_key
from namesakes.text.names import lookup_keys
from namesakes.text.person_names import Gender, PersonName, combine_names, match_names
from namesakes.text.products import product_keys

Tally = dict[str, int]
_CAP = 24


class Caption(Struct, omit_defaults=True):
    """What a knowledge base or a person says of an entity. It outranks what the documents say."""

    name: str = ""
    label: str = ""
    aliases: list[str] = []
    properties: Weights = {}


class Profile(Struct, omit_defaults=True):
    size: int = 0  # documents in `clues`, near-duplicates counted once
    clues: bytes = b""
    sketches: Tally = {}
    names: Tally = {}
    types: Tally = {}
    genders: Tally = {}
    births: Tally = {}
    descriptions: Tally = {}
    terms: Tally = {}
    months: Tally = {}
    topics: Weights = {}
    properties: Weights = {}
    reviewed: Tally = {}  # the names under which reviews list it as their product
    entry: Caption | None = None

    def count(self, chain: Chain, date: str | None, sign: int) -> None:
        tally(self.names, chain.name, sign)
        tally(self.types, chain.type, sign)
        for term in chain.terms:
            tally(self.terms, term, sign)
        if chain.description:
            tally(self.descriptions, chain.description, sign)
        if chain.gender:
            tally(self.genders, chain.gender, sign)
        if chain.born:
            tally(self.births, str(chain.born), sign)
        if date:
            tally(self.months, date[:7], sign)
        if chain.reviewed:
            tally(self.reviewed, chain.name, sign)
        _add_weights(self.topics, chain.topics, sign)
        _add_weights(self.properties, chain.properties, sign)

    def absorb(self, other: Profile) -> None:
        """Add another's tallies; its clues are added by the ledger."""
        for field in self.__struct_fields__:
            if isinstance(theirs := getattr(other, field), dict):
                _add_weights(getattr(self, field), theirs, 1)
        self.size += other.size

    def person(self, block: str = "") -> PersonName:
        """All that its compatible spellings say of a person's name, the commonest deciding."""
        names = [
            reading_in(block, name)
            for name in sorted(self.names, key=self.names.__getitem__, reverse=True)
        ]
        names.sort(key=lambda name: person_block(name) != block)
        name = reduce(lambda a, b: combine_names(a, b) if match_names(a, b) else a, names)
        return replace(name, gender=cast(Gender, _commonest(self.genders)))

    def born(self) -> int:
        return int(_commonest(self.births) or 0)


_NO_CAPTION = Caption()
_decoder = msgspec.msgpack.Decoder(Profile)


def read_profile(entity: Entity) -> Profile:
    return _decoder.decode(entity.profile) if entity.profile else Profile()


def tally(counts: Tally, key: str, sign: int) -> None:
    total = counts.get(key, 0) + sign
    if total > 0:
        counts[key] = total
    else:
        counts.pop(key, None)


def _add_weights(totals: Weights, weights: Weights, sign: int) -> None:
    if sign > 0 and not totals:
        totals.update(weights)
        return
    for key, weight in weights.items():
        total = totals.get(key, 0) + sign * weight
        if total > 1e-6:
            totals[key] = total
        else:
            totals.pop(key, None)


def _commonest(counts: Tally) -> str:
    return max(counts, key=counts.__getitem__, default="")


def _capped(counts: Tally, cap: int = _CAP) -> Tally:
    if len(counts) <= cap:
        return counts
    # Among equals the newest stay, or a full tally could never learn anything.
    return {key: counts[key] for key in nlargest(cap, reversed(counts), key=counts.__getitem__)}


def _mean(totals: Weights, count: int, kept: int) -> Weights:
    if count == 1 and len(totals) <= kept:
        return totals
    best = nlargest(kept, totals, key=totals.__getitem__)
    return {key: share for key in best if (share := round(totals[key] / count, 3))}


def publish(entity: Entity, profile: Profile, renamed: Caption | None) -> None:
    """Bring an entity's public fields in line with its profile."""
    entity.spellings = _capped(entity.spellings, 2 * _CAP)
    profile.names, profile.sketches = _capped(profile.names), _capped(profile.sketches)
    profile.descriptions = _capped(profile.descriptions)
    profile.terms = _capped(profile.terms, 2 * _CAP)
    # Counting down a capped tally can empty it while documents remain.
    profile.names = profile.names or {entity.name: 1}
    if profile.reviewed:
        entity.type = "product"
    elif "place" in profile.types and country_of(name_key(entity.name)):
        entity.type = "place"
    elif not entity.in_kb:
        entity.type = cast(EntityType, _commonest(profile.types) or entity.type)
    entry, renamed = profile.entry or _NO_CAPTION, renamed or _NO_CAPTION
    names = profile.reviewed or profile.names
    entity.name = renamed.name or entry.name or choose_name(names, entity.type)
    entity.terms = rank_terms(profile.terms, entity.name)
    entity.label = renamed.label or entry.label or choose_label(entity, profile.descriptions)
    chains = sum(profile.types.values()) or 1
    entity.topics = _mean(profile.topics, chains, 10)
    entity.properties = _mean(profile.properties, chains, 6) | entry.properties
    entity.first_date = min(profile.months, default=None)
    entity.last_date = max(profile.months, default=None)
    keys = [
        key for name in (entity.name, *entity.spellings) for key in lookup_keys(name, entity.type)
    ]
    keys += filter(None, map(name_key, entry.aliases))
    keys += [key for name in profile.reviewed for key in product_keys(name)]
    entity.keys = list(dict.fromkeys(keys))
    entity.blocks = [] if entity.in_kb else blocks_of(entity, profile.names, profile.reviewed)
    entity.profile = msgspec.msgpack.encode(profile)
