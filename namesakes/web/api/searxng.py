"""A search as SearXNG's json_engine wants it: flat, and with a URL and a title for every hit."""

import re
from urllib.parse import urljoin

from flask import request
from msgspec import Struct

from namesakes.search.results import Result
from namesakes.web import wording
from namesakes.web.links import Links, web_address
from namesakes.web.site import Site

_CHOICES = 8
_PICKED = re.compile(r"(.+) \(([^()]+)\)")  # "John Smith (dentist)"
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
    """A click on a suggestion searches for its text, so that alone has to make the choice."""
    entity = None
    if picked := _PICKED.fullmatch(query):
        entity = _choices(site.index.search(picked[1], limit=0)).get(picked[2])
    result = site.index.search(picked[1] if picked and entity else query, entity, page=page)
    link = Links(site.name)
    items = [
        Item(
            web_address(hit.url) or urljoin(request.host_url, link("document", id=hit.id)),
            wording.title(hit.title, hit.product or hit.id),
            " — ".join([*map(wording.who, hit.about), hit.snippet.text]),
        )
        for hit in result.hits
    ]
    offered = {} if entity else _choices(result)
    return Answer(items, [Choice(f"{query} ({words})") for words in offered])


def _choices(result: Result) -> dict[str, str]:
    """The IDs for the first open name, each under words of its own."""
    name = next((name for name in result.names if not name.selected and name.total > 1), None)
    if not name:
        return {}
    choices: dict[str, str] = {}
    for card in name.choices[:_CHOICES]:
        words = " ".join(_WORD.findall(wording.headings(card, name.name)[0]))
        if not words or words in choices:
            words = f"{words} {len(choices) + 1}".strip()
        choices[words] = card.id
    return choices
