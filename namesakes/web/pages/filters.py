"""The menus that narrow a result list."""

from collections.abc import Callable
from typing import NamedTuple

from namesakes.search.request import ORDERS
from namesakes.search.results import Offer, Result
from namesakes.web import wording
from namesakes.web.links import SearchLinks
from namesakes.web.parameters import FACET_PREFIX, facet_parameter

# In the order shown. The collection's own facets follow.
_TITLES = {
    "type": "Type",
    "profession": "Profession",
    "year": "Date",
    "lang": "Language",
    "site": "Site",
    "product": "Product",
    "aspect": "Aspect",
    "stars": "Stars",
    "polarity": "Verdict",
}
_WORDS: dict[str, Callable[[str], str]] = {
    "type": lambda type: wording.kind(type, many=True).capitalize(),
    "lang": wording.language,
    "stars": lambda stars: f"{stars} star{'' if stars == '1' else 's'}",
}
_SINGLE = ("type", "profession")


class Option(NamedTuple):
    text: str
    documents: int | None
    url: str
    is_set: bool


class Menu(NamedTuple):
    name: str
    title: str
    options: list[Option]
    setting: str  # in words; empty if it is not set
    clear: str  # the URL without it


def menus(result: Result, search: SearchLinks) -> list[Menu]:
    """Those that are set or could make a difference."""
    own = [n.removeprefix(FACET_PREFIX) for n in search.values if n.startswith(FACET_PREFIX)]
    found = []
    for facet in dict.fromkeys([*_TITLES, *result.filters, *own]):
        offers = result.filters.get(facet, [])
        menu = _dates(offers, search) if facet == "year" else _menu(facet, offers, search)
        alone = len(offers) == 1 and (facet == "type" or offers[0].count >= result.total)
        if menu.setting or (offers and not alone):
            found.append(menu)
    if result.total > 1 and "year" in result.filters:
        found.append(_orders(search))
    return found


def _menu(facet: str, offers: list[Offer], search: SearchLinks) -> Menu:
    name = facet if facet in _SINGLE else facet_parameter(facet)
    words = _WORDS.get(facet, str)
    if facet == "stars":
        offers = sorted(offers, key=lambda offer: offer.value, reverse=True)
    options = [
        Option(
            words(offer.value),
            offer.count,
            search.but(**{name: offer.value}),
            search.has(name, offer.value),
        )
        for offer in offers
    ]
    setting = ", ".join(map(words, search.values.get(name, ())))
    return Menu(name, _TITLES.get(facet, facet), options, setting, search.but(**{name: None}))


def _dates(years: list[Offer], search: SearchLinks) -> Menu:
    since, until = (wording.date(search.values.get(end, [""])[-1]) for end in ("since", "until"))
    if since and until:
        setting = since if since == until else f"{since} – {until}"
    else:
        setting = f"from {since}" if since else until and f"until {until}"
    options = [
        Option(y.value, y.count, search.but(since=y.value, until=y.value), y.value == setting)
        for y in years
    ]
    return Menu("date", _TITLES["year"], options, setting, search.but(since=None, until=None))


def _orders(search: SearchLinks) -> Menu:
    order = search.values.get("order", ORDERS)[0]
    options = [Option(o.capitalize(), None, search.but(order=o), o == order) for o in ORDERS]
    setting = "" if order == ORDERS[0] else f"{order} first"
    return Menu("order", "Order", options, setting, search.but(order=None))
