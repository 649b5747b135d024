"""What the linker keeps of a knowledge-base entry, worked out once."""

import re
from collections.abc import Container, Sequence
from functools import lru_cache
from itertools import chain, pairwise
from math import log1p

import numpy as np
from msgspec import Struct

from namesakes.indexer.linking.vectors import WordVectors
from namesakes.indexer.linking.words import TERM, VECTOR, WordCodes
from namesakes.kb import Entry, KnowledgeBase, link_number
from namesakes.records import EntityType
from namesakes.text.bags import UNKNOWN, Array
from namesakes.text.folding import folded_words, name_key
from namesakes.text.profiles import property_key
from namesakes.text.topics import TopicModel, load_topics

NO_PROPERTY = -1
_VALUES_A_KIND = 3
_DEFINING_WORDS = 24  # later ones tell of other people: "… a song by a Dutch singer"
_MOST_WORDS, _MOST_CHARACTERS = 96, 700
_MOST_LINKS = 1000
_CACHED = 25_000
# Pages about a name, which lists drawn from Wikipedia and Wikidata hold among their entries.
_ABOUT_A_NAME = re.compile(
    r"\b(?:may|can|might|commonly|usually|often) (?:also )?(?:refers? to|stand for|mean)\b"
    r"|\bdisambiguation\b|(?:^|\bis an? )(?:[\w-]+ ){0,3}(?:surname|family name|given name)\b"
)
_LIFE_DATES = re.compile(r"[^()]{0,80}\([^()]*?(?:\bborn\b|\d{4} ?[–-] ?\w+ \w+,? \d{4}\))")
_NO_WORDS = re.compile(r"[@\d]|://")  # an address, number or date says nothing of a subject
_STAFF_COLUMNS = frozenset(
    "department dept afdeling division unit faculty job functie role office email mail".split()
)
_BRIEF = 4  # words
_NOTHING = np.zeros(0, np.uint32)


class Digest(Struct, gc=False):
    id: str
    name: str
    type: EntityType | None
    likely_type: EntityType | None  # as stated, or a person by the description
    description: str
    url: str | None
    is_entity: bool
    is_staff: bool
    name_keys: list[str]
    count: int  # over all its aliases
    vector: Array
    words: Array  # rows of: term, vector's row, emphasis, rarity in the name, rarity in the text
    properties: Array  # for each kind, columns of the profiles or NO_PROPERTY
    number: int
    in_links: Array
    out_links: Array

    def facts(self) -> list[float]:
        """Features that hold whatever the entry is called."""
        return [log1p(len(self.in_links)), log1p(len(self.out_links)), self.type is not None]


def _is_entity(entry: Entry) -> bool:
    return entry.type not in (None, "other") or not (
        entry.name.endswith("(disambiguation)") or _ABOUT_A_NAME.search(entry.description[:100])
    )


def _is_staff(entry: Entry) -> bool:
    """Wikidata gives affiliations too, but to people from everywhere."""
    kinds = {word for kind in entry.properties for word in kind.split()}
    return not _STAFF_COLUMNS.isdisjoint(kinds) or ("affiliation" in kinds and not entry.url)


def told_of(entry: Entry, profiled: Container[str] = ()) -> str:
    """What it says of its subject, less the `profiled` properties."""
    values = [
        value
        for kind, values in entry.properties.items()
        for value in values
        if not _NO_WORDS.search(value) and not (profiled and property_key(kind, value) in profiled)
    ]
    phrases = sorted(entry.keyphrases, key=lambda phrase: -entry.keyphrases[phrase])
    parts = (entry.description, *values[:12], entry.text[:500], *entry.categories, *phrases)
    return " ".join(parts)[:_MOST_CHARACTERS]


class Digests:
    def __init__(
        self, kb: KnowledgeBase, vectors: WordVectors, codes: WordCodes, topics: TopicModel
    ) -> None:
        self._kb, self._vectors, self._codes, self._profiles = kb, vectors, codes, topics.profiles
        # Users' own profiles know what their "Unit 7" does; English word vectors would only guess.
        self._own_keys = () if topics.is_shipped else topics.profiles.columns
        self._known: dict[str, Digest] = {}
        self._callings = {each.split()[-1] for each in load_topics().values("profession")}
        self._grid = lru_cache(20_000)(self._property_grid)

    def get(self, ids: Sequence[str]) -> dict[str, Digest]:
        """Many at once cost less than one at a time."""
        if len(self._known) > _CACHED:
            self._known = {}
        if missing := [each for each in ids if each not in self._known]:
            self._digest(list(self._kb.entries(missing).values()))
        return {each: self._known[each] for each in ids}

    def _digest(self, entries: list[Entry]) -> None:
        in_links = self._kb.in_links(entry.id for entry in entries)
        texts, marks, digests = [], [], []
        for entry in entries:
            keys, told = entry.name_keys() or [""], told_of(entry, self._own_keys)
            own = keys[-1].split()
            qualifier = [word for word in keys[0].split() if word not in own]
            rest = qualifier + folded_words(told)[:_MOST_WORDS]
            texts.append(own + rest)
            # What a person's name suggests holds for every namesake too.
            marks.append((len(own) if entry.type == "person" else 0, len(own) + len(qualifier)))
            known = self._profiles.parts
            defining = tuple(w for w in rest[:_DEFINING_WORDS] if w in known and w not in own)
            stated = tuple(
                (kind, value)
                for kind, values in entry.properties.items()
                for value in values[:_VALUES_A_KIND]
            )
            links = entry.links[:_MOST_LINKS]
            digests.append(
                Digest(
                    entry.id,
                    entry.name,
                    entry.type,
                    entry.type or ("person" if self._is_a_life(entry, told, rest) else None),
                    entry.description,
                    entry.url,
                    _is_entity(entry),
                    _is_staff(entry),
                    keys,
                    sum(alias.count for alias in entry.aliases),
                    _NOTHING,
                    _NOTHING,
                    self._grid(stated, defining),
                    link_number(entry.id),
                    in_links.get(entry.id, _NOTHING),
                    np.fromiter(map(link_number, links), np.uint32, len(links)),
                )
            )
        for digest, vector, words in zip(digests, *self._weigh(texts, marks), strict=True):
            digest.vector, digest.words = vector, words
            self._known[digest.id] = digest

    def _is_a_life(self, entry: Entry, told: str, words: list[str]) -> bool:
        """It gives life dates, or is little more than a calling: "Dutch singer"."""
        return bool(
            "profession" in entry.properties
            or _LIFE_DATES.match(told)
            or (0 < len(words) <= _BRIEF and words[-1] in self._callings and "by" not in words)
        )

    def _weigh(
        self, texts: list[list[str]], marks: list[tuple[int, int]]
    ) -> tuple[Array, list[Array]]:
        """`marks` are where each text's vector starts, and where its name ends."""
        lengths = np.array([len(words) for words in texts])
        owners = np.arange(len(texts)).repeat(lengths)
        places = np.arange(len(owners)) - (lengths.cumsum() - lengths)[owners]
        starts, name_ends = np.array(marks)[owners].T
        codes = self._codes.read(list(chain.from_iterable(texts)))
        rows, terms = codes[:, VECTOR], codes[:, TERM]
        counted = np.where(places >= starts, rows, UNKNOWN)
        vectors, emphasis = self._vectors.of_entries(owners, counted, len(texts))
        rarities = self._vectors.rarities[rows]
        is_first = np.zeros(len(rows), bool)
        is_first[np.unique(owners << 32 | terms, return_index=True)[1]] = True
        sides = (rarities * is_first * side for side in (places < name_ends, places >= name_ends))
        kept = rarities > 0
        table = np.stack((terms, rows, emphasis, *sides), axis=1, dtype=np.float32)[kept]
        bounds = owners[kept].searchsorted(np.arange(len(texts) + 1)).tolist()
        return vectors, [table[first:last] for first, last in pairwise(bounds)]

    def _property_grid(
        self, given: tuple[tuple[str, str], ...], defining: tuple[str, ...]
    ) -> Array:
        """The properties that are given; for the other kinds, those that the description names."""
        profiles = self._profiles
        stated: list[int] = []
        for kind, value in given:
            column = profiles.columns.get(property_key(kind, value))
            # "occupation: opera singer" still finds the profile of "profession: singer".
            stated += profiles.named_in(name_key(value).split()) if column is None else [column]
        rows: list[list[int]] = [[] for _ in profiles.kinds]
        for columns in (stated, profiles.named_in(defining)):
            settled = [bool(row) for row in rows]
            for column in columns:
                if not settled[kind_index := profiles.kind_of[column]]:
                    rows[kind_index].append(column)
        padding = [NO_PROPERTY] * _VALUES_A_KIND
        grid = np.array([(row + padding)[:_VALUES_A_KIND] for row in rows], np.int16)
        return grid.reshape(len(rows), _VALUES_A_KIND)
