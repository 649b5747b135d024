"""Corrects and extends a tagger's names with the knowledge base's aliases."""

from bisect import bisect_right
from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import compress, count

from namesakes.indexer.linking.tags import tag_key
from namesakes.indexer.linking.vectors import WordVectors
from namesakes.kb import KnowledgeBase, Meanings
from namesakes.kb.entry import without_qualifier
from namesakes.records import EntityType
from namesakes.text.folding import folded_words, name_key
from namesakes.text.tagged import Name, Tagged
from namesakes.text.terms import STOP_WORDS

_CHAT_TERMS = frozenset(["rt", "mt", "ht", "dm", "cc", "via", "ff", "icymi", "tbt", "lol", "omg"])
_CALENDAR = frozenset(
    """monday tuesday wednesday thursday friday saturday sunday january february march april may
    june july august september october november december""".split()
)
_NEVER = _CHAT_TERMS | _CALENDAR
_INSIDE = frozenset(["-", "–", "&", ".", "'", "’", "/"])
_NOUNS = frozenset(["NOUN", "PROPN"])
_LEAST_LINK_PROBABILITY = 0.05
_CONFIDENCE = 0.8
_SHORT_TEXT = 80  # tokens; in a longer one, no name starts with an ordinary word in lower case
_LONGEST_ALIAS = 16  # tokens
_CACHED_TOKENS = 300_000


class _Openers(dict[str, bool]):
    """Whether a name that has its capitals could start with a token."""

    def __init__(self, kb: KnowledgeBase, vectors: WordVectors) -> None:
        self._kb, self._vectors = kb, vectors

    def __missing__(self, token: str) -> bool:
        if len(self) > _CACHED_TOKENS:
            self.clear()
        plain = token.islower() and self._vectors.is_ordinary(token)
        words = [] if plain else folded_words(token)
        opens = self[token] = bool(words) and self._kb.may_open(words[0])
        return opens


@lru_cache(30_000)
def _folded(token: str) -> list[str]:
    return folded_words(token)


class Spotter:
    def __init__(
        self, kb: KnowledgeBase, vectors: WordVectors, type_of: Callable[[str], EntityType]
    ) -> None:
        self._kb, self._vectors, self._type_of = kb, vectors, type_of
        self._openers = _Openers(kb, vectors)
        self._is_name = lru_cache(100_000)(self._written_as_name)
        self._tag = lru_cache(20_000)(self._read_tag)

    def spot(self, tagged: Tagged) -> list[Name]:
        names = [rest for name in tagged.names if (rest := _without_chat(tagged, name))]
        bearer: list[Name | None] = [None] * (len(tagged.words) + 1)
        for name in names:
            bearer[name.first : name.last] = [name] * (name.last - name.first)
        found = [*self._tags(tagged), *self._aliases(tagged, bearer)]
        if not found:
            return names
        # Of two that overlap, the longer; an alias wins only if it swallows a tagger's name whole.
        taken, kept = bytearray(len(tagged.words)), []
        for name in sorted(names + found, key=lambda name: (name.first - name.last, name.first)):
            if not any(taken[name.first : name.last]):
                taken[name.first : name.last] = b"\1" * (name.last - name.first)
                kept.append(name)
        return sorted(kept, key=lambda name: name.first)

    def _read_tag(self, tag: str) -> EntityType | None:
        meanings = self._kb.meanings(tag_key(tag, self._kb, self._vectors.vocabulary))
        if not meanings or meanings.key in _NEVER:
            return None
        return self._type_of(meanings.candidates[0].id)

    def _tags(self, tagged: Tagged) -> Iterator[Name]:
        if "#" in tagged.text or "@" in tagged.text:
            for token, (word, start) in enumerate(zip(tagged.words, tagged.starts, strict=True)):
                is_tag = word[0] == "@" or (start and tagged.text[start - 1] == "#")
                if is_tag and not word.isdigit() and (kind := self._tag(word.lstrip("@"))):
                    yield Name(token, token + 1, kind, _CONFIDENCE)

    def _aliases(self, tagged: Tagged, bearer: list[Name | None]) -> Iterator[Name]:
        tokens = tagged.words
        stop_words = STOP_WORDS.get(tagged.lang, STOP_WORDS["en"])
        is_short = len(tokens) < _SHORT_TEXT
        openers = map(_folded if is_short else self._openers.__getitem__, tokens)
        for first in compress(count(), openers):
            head = bearer[first]
            if head and head.first < first:
                continue
            following = map(_folded, tokens[first : first + _LONGEST_ALIAS])
            for length, key in self._kb.likely_keys(following):
                last = first + length
                tail = bearer[last - 1]
                if (tail and (tail is head or tail.last > last)) or key in stop_words:
                    continue
                extends = any(bearer[first:last])
                meanings = self._kb.meanings(key)
                if meanings and self._is_plausible(tagged, first, last, meanings, extends):
                    yield Name(first, last, self._type_of(meanings.candidates[0].id), _CONFIDENCE)

    def _is_plausible(
        self, tagged: Tagged, first: int, last: int, meanings: Meanings, extends: bool
    ) -> bool:
        key, tokens, words = meanings.key, tagged.words[first:last], meanings.key.split()
        sentence = bisect_right(tagged.sentences, first)
        chance = meanings.link_probability
        stop_words = STOP_WORDS.get(tagged.lang, STOP_WORDS["en"])
        if (
            (chance is not None and chance < _LEAST_LINK_PROBABILITY)
            or last > tagged.sentences[sentence]
            or len(key) < 3
            or all(word in _NEVER or word in stop_words or word.isdigit() for word in words)
            or (words[0] in stop_words and tokens[0].islower() and extends)
            or (
                _NOUNS.isdisjoint(tagged.pos[first:last])
                and all(map(self._vectors.is_ordinary, words))
            )
            or not (written := self._is_name(key, meanings.candidates[0].id))
            or any(
                not t[-1].isalnum() and len(t) == 1 and t not in written and t not in _INSIDE
                for t in tokens
            )
            or any(
                mark in tagged.text[tagged.starts[first] : tagged.ends[last - 1]]
                for mark in ("\t", "\n\n")
            )
        ):
            return False
        if extends:
            return True
        opening = tagged.sentences[sentence - 1]
        capitals = [token[0].isupper() for token in tokens if token.lower() not in stop_words]
        if all(capitals) and (first > opening or len(capitals) > 1):
            return True
        if tagged.lang == "en" and not all(map(self._vectors.is_ordinary, words)):
            return not _NOUNS.isdisjoint(tagged.pos[first:last]) or len(words) > 1
        if len(words) == 1:
            return tagged.pos[first] == "PROPN"
        # "white house" is a name only from a writer who uses no capitals.
        others = tagged.words[opening + 1 : tagged.sentences[sentence]]
        caseless = not any(word.istitle() and word != "I" for word in others)
        return (
            caseless
            and stop_words.isdisjoint((words[0], words[-1]))
            and len(tagged.words) < _SHORT_TEXT
        )

    def _written_as_name(self, key: str, entry_id: str) -> str:
        """The alias as its likeliest entry writes it; empty if that is how one writes a concept."""
        entry = self._kb.entries([entry_id])[entry_id]
        texts = (without_qualifier(entry.name), *(alias.text for alias in entry.aliases))
        written = next((text for text in texts if name_key(text) == key), key.title())
        concept = written.split()[-1].islower() and entry.name.split()[-1].islower()
        return "" if concept and entry.type in (None, "other") else written


def _without_chat(tagged: Tagged, name: Name) -> Name | None:
    """ "RT" is no part of a name, and no name when a handle follows."""
    if tagged.words[name.first].lower() not in _CHAT_TERMS:
        return name
    following = tagged.words[name.first + 1 : name.first + 2]
    if following and following[0][0] not in "@:" and (name.first or tagged.words[0] != "RT"):
        return name
    rest = Name(name.first + 1, name.last, name.type, name.confidence)
    return rest if rest.first < rest.last else None
