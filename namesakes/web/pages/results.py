"""The results page."""

from typing import Any, NamedTuple

from flask import redirect, request
from werkzeug import Response

from namesakes.errors import BadRequest
from namesakes.search.request import MOST_SELECTIONS
from namesakes.search.results import Card, Hit, Name, Result
from namesakes.store.protocol import DEEPEST
from namesakes.web import parameters
from namesakes.web.links import Links, SearchLinks
from namesakes.web.pages import browsing
from namesakes.web.pages.filters import menus
from namesakes.web.pages.reviews import review_chart
from namesakes.web.responses import page
from namesakes.web.site import Site

_LONGEST_PAGE = 100
_CARDS = 6
_LEAST_CARDS = 3
_SWAPS = 4
_PAGES_AROUND = 2
_KEEP = parameters.Parameter("keep", "list", "Entities to go on with, if the query names them.")


class Choice(NamedTuple):
    """A name that is still open, with its cards in sight and those folded away."""

    name: Name
    shown: list[Card]
    folded: list[Card]


class Chip(NamedTuple):
    entity: Card
    reason: str  # for an automatic choice
    undo: str
    others: list[tuple[Card, str]]  # its first namesakes, each with the URL that swaps to it
    others_total: int


def results(site: Site) -> Response:
    options = parameters.read(parameters.SEARCH)
    links = Links(site.name)
    if kept := parameters.read([_KEEP]).get("keep"):
        return redirect(links("results", **_refined(site, options, kept)))
    search = SearchLinks(links, request.args.to_dict(flat=False))
    if not search.values and "page" not in options:
        return browsing.start(site)
    if not 1 <= options.get("limit", 1) <= _LONGEST_PAGE:
        raise BadRequest(f"limit must be from 1 to {_LONGEST_PAGE}")
    with parameters.known_entities():
        result = site.index.search(**options, offers=True)
    automatic = {name.selected: name.reason for name in result.names if name.automatic}
    # By their canonical IDs, so that a link from before a merge can still be undone.
    search.values["entity"] = [id for id in result.selections if id not in automatic]
    # With no hits, every card would lead to none as well.
    open_names = [name for name in result.names if not name.selected and result.total]
    return page(
        site,
        "results",
        result=result,
        search=search,
        which=options.get("which", ""),
        options=options,
        chips=[_chip(entity, result, search, automatic) for entity in result.chosen],
        choices=[_choice(n, options) for n in open_names],
        menus=menus(result, search),
        chart=review_chart(site.index, result, options),
        groups=folded(result.hits),
        pages=_page_numbers(result),
        deepest=DEEPEST,
    )


def folded(hits: list[Hit]) -> list[tuple[Hit, list[Hit]]]:
    """Each hit with its near-duplicates."""
    groups: dict[str, list[Hit]] = {}
    for hit in hits:
        groups.setdefault(hit.duplicate_of or hit.id, []).append(hit)
    return [(first, copies) for first, *copies in groups.values()]


def _refined(site: Site, options: dict[str, Any], kept: list[str]) -> dict[str, Any]:
    """Adding a word to a query keeps whom one chose; asking for someone else does not."""
    query, picked = options.get("query", ""), options.get("entity", [])
    wanted = [*picked, *kept][:MOST_SELECTIONS]
    known = site.index.cards(wanted)
    names = site.index.expand(query, [id for id in wanted if id in known], choose=False).names
    ids = [*picked, *(name.selected for name in names if name.selected)]
    return {"q": query, "entity": list(dict.fromkeys(ids))}


def _chip(
    entity: Card, result: Result, search: SearchLinks, automatic: dict[str | None, str]
) -> Chip:
    others = [id for id in result.selections if id != entity.id]
    has_other_words = len(result.query.split()) > sum(len(n.text.split()) for n in result.names)
    may_be_chosen_again = result.names and (has_other_words or len(result.names) > 1)
    undo = search.but(entity=others, choose=0 if may_be_chosen_again else None, unassigned=None)
    name = next((name for name in result.names if name.selected == entity.id), None)
    namesakes = [card for card in name.choices if card.id != entity.id] if name else []
    swaps = [
        (card, search.but(entity=[*others, card.id], unassigned=None))
        for card in namesakes[:_SWAPS]
    ]
    return Chip(entity, automatic.get(entity.id, ""), undo, swaps, name.total - 1 if name else 0)


def _choice(name: Name, options: dict[str, Any]) -> Choice:
    cards = name.choices
    if "which" in options:
        return Choice(name, [], cards)
    shown = min(_CARDS, sum(card.documents > 1 for card in cards))
    # Whole rows; and folding away a card or two would save no room.
    shown = _LEAST_CARDS if shown <= _LEAST_CARDS and len(cards) > _CARDS else _CARDS
    return Choice(name, cards[:shown], cards[shown:])


def _page_numbers(result: Result) -> list[int]:
    first = max(1, min(result.page - _PAGES_AROUND, result.pages - 2 * _PAGES_AROUND))
    return list(range(first, min(first + 2 * _PAGES_AROUND, result.pages) + 1))
