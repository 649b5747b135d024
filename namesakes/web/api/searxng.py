"""A search as SearXNG's json_engine wants it: flat, and with a URL and a title for every hit."""

import re
from urllib.parse import urljoin

from flask import request
from msgspec import Struct

from namesakes.search.request import LONGEST_QUERY
from namesakes.search.results import Card
from namesakes.web import wording
from namesakes.web.links import Links, web_address
from namesakes.web.site import Site

_CHOICES = 5
_WORD = re.compile(r"\w[\w'’.-]*")  # SearXNG reads "!", ":" and "<" as commands


class Item(Struct):
    url: str
    title: str
    content: str


class Choice(Struct):
    suggestion: str  # a query that picks one of the namesakes


class Answer(Struct):
    results: list[Item]
    suggestions: list[Choice]


def answer(site: Site, query: str = "", page: int = 1) -> Answer:
    result, link = site.index.search(query, page=page), Links(site.name)
    items = [
        Item(
            web_address(hit.url) or urljoin(request.host_url, link("document", id=hit.id)),
            hit.title or hit.product or wording.short(hit.snippet.text, 70) or hit.id,
            " — ".join(
                [*(f"{e.name} · {e.label}" for e in hit.about if e.label), hit.snippet.text]
            ),
        )
        for hit in result.hits
    ]
    open_names = [name for name in result.names if not name.selected and name.total > 1]
    cards = open_names[0].choices[:_CHOICES] if open_names else []
    queries = dict.fromkeys(filter(None, (_picking(site, query, card) for card in cards)))
    return Answer(items, [Choice(query) for query in queries])


def _picking(site: Site, query: str, card: Card) -> str | None:
    """A click searches for the suggestion's text, so that alone has to make the choice."""
    for words in (card.label, " ".join(card.terms[:2]), *card.terms[:2]):
        longer = " ".join([query, *_WORD.findall(words)])
        if len(longer) <= LONGEST_QUERY:
            chosen = site.index.expand(longer).selections
            if any(meaning.id == card.id for meaning in chosen):
                return longer
    return None
