"""A search, from request to result."""

from math import ceil

from msgspec.structs import replace

from namesakes.records import Entity
from namesakes.search.cards import card, spelt
from namesakes.search.hits import hits_of
from namesakes.search.offers import offers
from namesakes.search.planning import long_list, plan
from namesakes.search.plans import Plan
from namesakes.search.ranking import ranked
from namesakes.search.request import LONGEST_QUERY, Request
from namesakes.search.results import Card, Name, Result
from namesakes.search.spelling import corrected_query
from namesakes.search.spotting import MOST_CHOICES, Spot
from namesakes.store.protocol import DEEPEST, Store
from namesakes.store.query import Text
from namesakes.text.folding import folded_words

_FEW_HITS = 2
_WORDS_CHECKED = 12


def answer(store: Store, request: Request) -> Result:
    made = plan(store, request)
    offset = (request.page - 1) * request.limit
    matches = ranked(made, request.limit, offset)
    names = [_name(made, spot) for spot in made.names]
    selections = [entity.id for entity in made.selections]
    per_page = max(request.limit, 1)
    result = Result(
        request.query,
        matches.total,
        selections[0] if selections else None,
        selections,
        store.count(made.unassigned) if names else 0,
        _all_choices(names) if names else [card(entity) for entity in made.selections],
        hits_of(made, matches.scores),
        request.page,
        max(1, min(ceil(matches.total / per_page), DEEPEST // per_page)),
        names,
        [card(entity) for entity in made.selections],
    )
    if request.offers:
        result.filters, result.estimated = offers(made, matches.total)
    if matches.total <= _FEW_HITS and not request.unassigned and not selections:
        _add_help(made, result)
    return result


def _name(made: Plan, spot: Spot) -> Name:
    entities = made.narrowed.get(spot.key, spot.entities)
    total = len(entities) if spot.key in made.narrowed else spot.total
    if (wanted := folded_words(made.request.which)) and not spot.selected:
        if spot.key not in made.narrowed:
            entities = long_list(made.store, spot)
        entities = [entity for entity in entities if _fits(entity, wanted)]
        total = len(entities)
    listed = entities[:MOST_CHOICES]
    if unlisted := [entity for entity in spot.selected if entity not in listed]:
        listed = listed[: MOST_CHOICES - len(unlisted)] + unlisted
    start, end = spot.terms[0].start, spot.terms[-1].end
    return Name(
        made.request.query[start:end],
        spelt(spot.key, spot.entities),
        (start, end),
        total,
        [card(entity) for entity in listed],
        spot.selected[0].id if spot.selected else None,
        bool(spot.reason),
        spot.reason,
    )


def _fits(entity: Entity, wanted: list[str]) -> bool:
    about = " ".join([entity.name, entity.label, *entity.terms, *card(entity).professions])
    words = " " + " ".join(folded_words(about))
    return all(f" {start}" in words for start in wanted)


def _all_choices(names: list[Name]) -> list[Card]:
    """Each name gets its turn, so that a common one cannot crowd out the other."""
    in_turn = sorted(
        ((choice.id != name.selected, rank, at), choice)
        for at, name in enumerate(names)
        for rank, choice in enumerate(name.choices)
    )
    choices = list({choice.id: choice for _, choice in in_turn}.values())[:MOST_CHOICES]
    return sorted(choices, key=lambda choice: (-choice.documents, choice.id))


def _add_help(made: Plan, result: Result) -> None:
    store = made.store
    words = [] if result.total else made.words[:_WORDS_CHECKED]
    absent = [term for term in words if not store.count(Text(term.text))]
    result.absent_words = [term.text for term in absent]
    corrected = corrected_query(made, absent)
    if corrected and len(corrected) <= LONGEST_QUERY:
        found = store.count(plan(store, replace(made.request, query=corrected)).query)
        if found > 3 * result.total:
            result.did_you_mean = corrected
