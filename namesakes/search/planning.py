"""From a request to a plan: parse, spot names, narrow their choices, and choose."""

from namesakes.records import Entity
from namesakes.search.cards import required
from namesakes.search.choosing import choose
from namesakes.search.parsing import parse
from namesakes.search.plans import Plan
from namesakes.search.request import Request
from namesakes.search.spotting import Spot, spot_names
from namesakes.store.derived import professions
from namesakes.store.protocol import Store

MOST_FILTERED = 2000  # how many of a name's entities a filter looks at


def plan(store: Store, request: Request) -> Plan:
    terms = parse(request.query)
    selections = required(store, request.entities)
    names = spot_names(store, terms, selections)
    named = {term for name in names for term in name.terms}
    words = [term for term in terms if not term.excluded and term not in named]
    excluded = [term for term in terms if term.excluded]
    made = Plan(store, request, names, words, excluded, selections)
    if request.type or request.profession:
        made.narrowed = _narrowed(store, request, names)
    if request.choose and not request.unassigned:
        choose(made)
    return made


def long_list(store: Store, name: Spot) -> list[Entity]:
    """A name's entities past the first hundred too."""
    if name.total <= len(name.entities):
        return name.entities
    return store.named([name.key], MOST_FILTERED).get(name.key, [])


def _narrowed(store: Store, request: Request, names: list[Spot]) -> dict[str, list[Entity]]:
    fitting = {
        name.key: [
            entity
            for entity in long_list(store, name)
            if request.type in (None, "", entity.type)
            and request.profession in (None, "", *professions(entity.properties))
        ]
        for name in names
    }
    # In "john smith paris", asking for a dentist says nothing about Paris.
    return {key: entities for key, entities in fitting.items() if entities} or fitting
