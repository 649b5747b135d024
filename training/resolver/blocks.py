"""Pseudo-ambiguous names: the mentions of several people, treated as if they shared a name."""

import math
import random
from bisect import bisect_left
from collections import defaultdict

from msgspec.structs import replace

from namesakes.indexer.resolution.people import own_terms
from namesakes.indexer.resolution.similarity import Group
from namesakes.text.person_names import PersonName
from training.resolver.people import People, Sighting

_SAME_FIELD = 0.1  # the share of namesakes who are drawn from one topic
_SHARED_NAME = PersonName(("given",), "surname")


def cluster_sizes(documents: int, chance: random.Random) -> list[int]:
    """A Pitman-Yor draw: from a name with one bearer to a name where nearly all are strangers."""
    strength = math.exp(chance.uniform(math.log(0.02), math.log(25)))
    discount = chance.uniform(0, 0.7) if strength > 0.15 else 0
    sizes = [1]
    for seen in range(1, documents):
        if chance.random() < (strength + discount * len(sizes)) / (strength + seen):
            sizes.append(1)
        else:
            sizes[chance.choices(range(len(sizes)), [size - discount for size in sizes])[0]] += 1
    return sizes


class Namesakes:
    def __init__(self, people: People, chance: random.Random) -> None:
        self._chance = chance
        self._everyone = sorted(people.values(), key=len)
        self._by_topic = defaultdict(list)
        for sightings in self._everyone:
            self._by_topic[sightings[0].topic].append(sightings)

    def _someone(self, documents: int, pool: list[list[Sighting]]) -> list[Sighting]:
        first = min(bisect_left(pool, documents, key=len), max(0, len(pool) - 8))
        return self._chance.choice(pool[first:])

    def draw(self, most: int) -> tuple[Group, list[int]]:
        """A group, and who each of its items really is."""
        chance = self._chance
        documents = round(math.exp(chance.uniform(math.log(2), math.log(most))))
        chosen: dict[str, tuple[Sighting, int]] = {}
        field = self._by_topic[chance.choice(self._everyone)[0].topic]
        for size in cluster_sizes(documents, chance):
            same_field = size <= len(field[-1]) and chance.random() < _SAME_FIELD
            person = self._someone(size, field if same_field else self._everyone)
            for sighting in chance.sample(person, min(size, len(person))):
                chosen.setdefault(sighting.document, (sighting, id(person)))
        items = [sighting.item for sighting, _ in chosen.values()]
        renamed = [replace(item, name=_SHARED_NAME, born=0) for item in items]
        group = Group(renamed, 0, own_terms({item.name for item in items}))
        return group, [person for _, person in chosen.values()]
