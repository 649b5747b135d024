"""Completing what is being typed with who it could be."""

from namesakes.records import Entity
from namesakes.search.cards import card, spelt
from namesakes.search.parsing import parse
from namesakes.search.results import Suggestion
from namesakes.store.derived import full_keys
from namesakes.store.protocol import Store

_LONGEST_NAME = 5  # words
_SURNAME_HOLDERS = 200
_SHARED_NAMES = 2


def suggest(store: Store, typed: str, limit: int) -> list[Suggestion]:
    """For the longest end of the text that starts a name. Shared names come before entities."""
    terms = parse(typed)[-_LONGEST_NAME:]
    for first, term in enumerate(terms):
        if any(later.excluded for later in terms[first:]):
            continue
        prefix = " ".join(later.key for later in terms[first:])
        entities = store.starting(prefix, limit) or _surname_first(store, prefix)[:limit]
        if entities:
            lead = typed[: term.start]
            suggestions = [Suggestion(lead + entity.name, card(entity)) for entity in entities]
            return (_shared(store, entities, prefix, lead) + suggestions)[:limit]
    return []


def _surname_first(store: Store, prefix: str) -> list[Entity]:
    """For "smith, jo"."""
    surname, _, given = prefix.rpartition(" ")
    holders = store.named([surname], _SURNAME_HOLDERS).get(surname, []) if surname else []
    return [
        entity
        for entity in holders
        if any(key.startswith(given) and key.endswith(f" {surname}") for key in entity.keys)
    ]


def _shared(store: Store, entities: list[Entity], prefix: str, lead: str) -> list[Suggestion]:
    holders: dict[str, list[Entity]] = {}
    for entity in entities:
        for key in sorted(full_keys(entity)):
            if f" {prefix}" in f" {key}":
                holders.setdefault(key, []).append(entity)
    keys = [key for key, some in holders.items() if len(some) > 1][:_SHARED_NAMES]
    counts = store.count_named(keys) if keys else {}
    return [Suggestion(lead + spelt(key, holders[key]), None, counts.get(key, 0)) for key in keys]
