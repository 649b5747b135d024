"""What a knowledge base says of one entity, and the keys that it is found under."""

import re

from msgspec import Struct

from namesakes.records import EntityType, Weights
from namesakes.text.folding import name_key
from namesakes.text.person_names import natural_order

_QUALIFIER = re.compile(r"\s+\([^()]*\)$")
_LIFE_DATES = re.compile(r",[^,\d]{0,12}\d.*")  # "Smith, John, 1580-1631" in authority files
_SEARCHED_ALIASES, _TAGS = 500, 10
_SUFFIXES = frozenset({"jr", "sr", "ii", "iii", "iv", "phd", "md"})


class Alias(Struct, omit_defaults=True, gc=False):
    text: str
    count: int = 0  # how often this text means the entry; 0 if unknown
    link_probability: float | None = None  # how often this text is a link at all


class Entry(Struct, omit_defaults=True):
    id: str
    name: str
    type: EntityType | None = None
    description: str = ""
    text: str = ""
    url: str | None = None
    aliases: list[Alias] = []
    links: list[str] = []  # the IDs that it links to; `KnowledgeBase.in_links` has the reverse
    properties: dict[str, list[str]] = {}
    keyphrases: Weights = {}  # between 0 and 1: the rarer among entries, the higher
    categories: list[str] = []

    def name_keys(self) -> list[str]:
        """The keys of its own name, the natural form last."""
        plain = without_qualifier(self.name)
        forms = [self.name] if plain == self.name else [self.name, plain]
        if "," in plain and self.type in ("person", None):
            forms.append(natural_order(without_qualifier(_LIFE_DATES.sub("", plain))))
        return [key for key in map(name_key, forms) if key]

    def search_keys(self) -> list[str]:
        """The keys by which a query finds it: the commonest, and the first of them as hashtags."""
        aliases = sorted(self.aliases, key=lambda alias: -alias.count)[:_SEARCHED_ALIASES]
        keys = [*self.name_keys(), *(name_key(alias.text) for alias in aliases)]
        return list(dict.fromkeys((*keys, *(key.replace(" ", "") for key in keys[:_TAGS]))))


def without_qualifier(name: str) -> str:
    """ "Mercury (planet)" is "Mercury"."""
    return _QUALIFIER.sub("", name) if name.endswith(")") else name


def surname_of(key: str) -> str:
    """The last word of a name key that is not Jr or the like."""
    words = key.split(" ")
    while len(words) > 1 and words[-1] in _SUFFIXES:
        words.pop()
    return words[-1]
