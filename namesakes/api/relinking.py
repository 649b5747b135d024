"""Which documents a change in the knowledge base concerns."""

from collections.abc import Iterator, Sequence, Set
from itertools import batched

from namesakes.kb.entry import surname_of
from namesakes.store.protocol import DEEPEST, Store
from namesakes.store.query import AnyOf, Text
from namesakes.text.folding import folded_words, name_key
from namesakes.text.nicknames import formal_names
from namesakes.text.terms import STOP_WORDS

_EVERY_ENTITY = 1_000_000
_KEYS_AT_ONCE = 2000
_PHRASES_AT_ONCE = 100  # of up to three clauses each; a server takes 1,024
# With more keys than this for each document, linking them all again is the quicker way.
_KEYS_A_DOCUMENT, _FEW_KEYS = 20, 2000


def documents_concerned(store: Store, keys: Set[str]) -> set[str]:
    """Those that hold one of these names, whether or not it was taken for a name before."""
    sources = store.sources()
    if len(keys) > _FEW_KEYS + _KEYS_A_DOCUMENT * sum(sources.values()):
        return {id for source in sources for id in store.ids_from(source)}
    documents: set[str] = set()
    too_common: set[str] = set()
    for batch in batched(keys, _KEYS_AT_ONCE, strict=False):
        if entities := _entities_named(store, batch):
            documents.update(store.ids_mentioning(entities))
        for phrases in batched(_phrases(batch), _PHRASES_AT_ONCE, strict=False):
            matches = store.find(AnyOf(tuple(map(Text, phrases))), DEEPEST)
            documents.update(matches.scores)
            if matches.total > len(matches.scores):
                too_common.update(phrases)
    return documents.union(_read_for(store, too_common))


def _entities_named(store: Store, keys: Sequence[str]) -> set[str]:
    """Bill Okafor concerns William Okafor, and those known only as Okafor or B. Okafor."""
    full = set(keys)
    short: set[str] = set()
    for key in keys:
        given, _, rest = key.partition(" ")
        if rest:
            full.update(f"{formal} {rest}" for formal in formal_names(given))
            short.update((surname_of(rest), f"{given[0]} {surname_of(rest)}"))
    return {
        id
        for key, entities in store.named(full | short, _EVERY_ENTITY).items()
        for entity in entities
        if key in full or (entity.type == "person" and name_key(entity.name) == key)
        for id in (entity.id, *entity.members)
    }


def _phrases(keys: Sequence[str]) -> Iterator[str]:
    """Each as it is written in a sentence, and in a hashtag."""
    for key in keys:
        if len(key) > 1 and not any(key in words for words in STOP_WORDS.values()):
            yield from dict.fromkeys((key, key.replace(" ", "")))


def _read_for(store: Store, phrases: set[str]) -> Iterator[str]:
    """The documents with any of the phrases, where a search would not list them all."""
    firsts = {phrase.partition(" ")[0] for phrase in phrases}
    lengths = {phrase.count(" ") + 1 for phrase in phrases}
    for record in store.scan() if phrases else ():
        words = folded_words(record.document.content)
        starts = (at for at, word in enumerate(words) if word in firsts)
        if any(" ".join(words[at : at + n]) in phrases for at in starts for n in lengths):
            yield record.id
