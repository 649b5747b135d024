"""What the linker keeps of a knowledge-base entry, worked out once."""

import re
from collections.abc import Sequence
from math import log, log1p
from zlib import crc32

import numpy as np
from msgspec import Struct

from namesakes.indexer.linking.vectors import ENTRY_WORDS, WordVectors
from namesakes.kb import Entry, KnowledgeBase, link_number
from namesakes.records import EntityType
from namesakes.text.bags import Array
from namesakes.text.folding import folded_words, name_key
from namesakes.text.profiles import Profiles, property_key

NO_PROPERTY = -1
_VALUES_A_KIND = 3
_DEFINING_WORDS = 24  # later ones tell of other people: "… a song by a Dutch singer"
_FUNCTION_WORDS = 40  # the commonest of the vocabulary
_TERM_LETTERS = 6  # "German" meets "Germany", and "cricket" "cricketer", in any language
_MOST_TERMS = 96
_MOST_LINKS = 1000
_CACHED = 30_000
# Pages about a name, which lists drawn from Wikipedia and Wikidata hold among their entries.
_ABOUT_A_NAME = re.compile(
    r"\b(?:may|can|might|commonly|usually|often) (?:also )?(?:refers? to|stand for|mean)\b"
    r"|\bdisambiguation\b|(?:^|\bis an? )(?:[\w-]+ ){0,3}(?:surname|family name|given name)\b"
)
_NO_LINKS = np.zeros(0, np.uint32)


def term(word: str) -> int:
    return crc32(word[:_TERM_LETTERS].encode())


def _is_about_a_name(entry: Entry) -> bool:
    return bool(_ABOUT_A_NAME.search(f"{entry.description[:100]} {entry.name[-16:]}"))


class Digest(Struct, gc=False):
    id: str
    name: str
    type: EntityType | None
    description: str
    url: str | None
    is_entity: bool
    name_keys: list[str]
    count: int  # over all its aliases
    words: list[str]  # those of its vector
    vector: Array
    name_terms: dict[int, float]  # with their rarity
    text_terms: dict[int, float]
    properties: Array  # for each kind, columns of the profiles or NO_PROPERTY
    number: int
    in_links: Array
    out_links: Array

    def facts(self) -> list[float]:
        """Features that hold whatever the entry is called."""
        return [
            log1p(self.count),
            log1p(len(self.in_links)),
            log1p(len(self.out_links)),
            log1p(len(self.text_terms)),
            self.type is not None,
            self.name.endswith(")"),
            "," in self.name,
        ]


class Digests:
    def __init__(self, kb: KnowledgeBase, vectors: WordVectors, profiles: Profiles) -> None:
        self._kb, self._vectors, self._profiles = kb, vectors, profiles
        self._known: dict[str, Digest] = {}
        self._terms: dict[str, tuple[int, float]] = {}

    def get(self, ids: Sequence[str]) -> list[Digest]:
        if len(self._known) > _CACHED:
            self._known, self._terms = {}, {}
        if missing := [each for each in ids if each not in self._known]:
            in_links = self._kb.in_links(missing)
            for each, entry in self._kb.entries(missing).items():
                self._known[each] = self._digest(entry, in_links.get(each, _NO_LINKS))
        return [self._known[each] for each in ids]

    def rarity(self, word: str) -> float:
        """From 0 for a function word to 1 for one that the vocabulary lacks."""
        vocabulary = self._vectors.vocabulary
        rank = vocabulary.rows.get(word, len(vocabulary.words))
        return log(max(rank / _FUNCTION_WORDS, 1)) / log(len(vocabulary.words) / _FUNCTION_WORDS)

    def _weigh(self, words: list[str]) -> dict[int, float]:
        known = self._terms
        for word in words:
            if word not in known:
                known[word] = term(word), self.rarity(word)
        return {key: rarity for key, rarity in map(known.__getitem__, words) if rarity}

    def _digest(self, entry: Entry, in_links: Array) -> Digest:
        values = [value for values in entry.properties.values() for value in values]
        phrases = sorted(entry.keyphrases, key=lambda phrase: -entry.keyphrases[phrase])
        parts = (entry.description, *values[:12], entry.text[:500], *entry.categories, *phrases)
        told = folded_words(" ".join(parts)[:1000])
        named = folded_words(entry.name)
        keys = entry.name_keys() or [""]
        own = set(keys[-1].split())
        # What a person's name suggests holds for every namesake too.
        lead = [word for word in named if word not in own] if entry.type == "person" else named
        words = (lead + told)[:ENTRY_WORDS]
        name_terms = self._weigh(named)
        text_terms = self._weigh([word for word in told[:_MOST_TERMS] if word not in own])
        defining = [word for word in lead + told[:_DEFINING_WORDS] if word not in own]
        return Digest(
            entry.id,
            entry.name,
            entry.type,
            entry.description,
            entry.url,
            bool(entry.type) and entry.type != "other" or not _is_about_a_name(entry),
            keys,
            sum(alias.count for alias in entry.aliases),
            words,
            self._vectors.of_entry(words),
            name_terms,
            text_terms,
            self._properties(entry, defining),
            link_number(entry.id),
            in_links,
            np.array([link_number(each) for each in entry.links[:_MOST_LINKS]], np.uint32),
        )

    def _properties(self, entry: Entry, defining: list[str]) -> Array:
        """Those that are stated; for the other kinds, those that the description names."""
        profiles = self._profiles
        stated: list[int] = []
        for kind, values in entry.properties.items():
            for value in values[:_VALUES_A_KIND]:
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
