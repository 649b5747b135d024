"""Every JSON endpoint: what it takes, what it calls and what it returns."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import msgspec
from flask import Response, request

from namesakes.api.clauses import Rewrite, with_clauses
from namesakes.api.grouping import MOST_RESULTS, Grouping, Listing, group
from namesakes.api.index import Index
from namesakes.errors import BadRequest
from namesakes.records import Judgement
from namesakes.search import results
from namesakes.search.reviews.results import Summary
from namesakes.web import csrf, responses
from namesakes.web.actions import Action, perform
from namesakes.web.api import searxng
from namesakes.web.parameters import (
    CHOOSE,
    ENTITY,
    FILTERS,
    ID,
    LIMIT,
    PAGE,
    QUERY,
    SEARCH,
    Parameter,
    known_entities,
    read,
)
from namesakes.web.site import Site

LARGEST_BODY = 4 * 1024 * 1024  # bytes


class Token(msgspec.Struct):
    csrf_token: str


class Listings(msgspec.Struct):
    """Another engine's results for a name."""

    name: str
    results: list[Listing]


class Endpoint(NamedTuple):
    name: str
    summary: str
    call: Callable[..., Any]  # takes the site, the body if there is one, and the parameters
    returns: Any
    parameters: Sequence[Parameter] = ()
    body: Any = None
    restricted: bool = False  # to those who may make corrections

    @property
    def path(self) -> str:
        return f"/api/{self.name}"

    @property
    def method(self) -> str:
        return "POST" if self.body else "GET"

    def respond(self, site: Site) -> Response:
        if self.restricted:
            site.require_writable()
            if self.body:
                csrf.check()
        arguments = read(self.parameters)
        if self.body:
            return responses.json(self.call(site, _decoded(self.body), **arguments))
        if ENTITY not in self.parameters:
            return responses.json(self.call(site, **arguments))
        with known_entities():
            return responses.json(self.call(site, **arguments))


def _decoded(type: Any) -> Any:
    # Another site's form cannot send this type, so it cannot make a visitor's browser call us.
    if not request.is_json:
        raise BadRequest("Content-Type must be application/json")
    try:
        return msgspec.json.decode(request.get_data(), type=type)
    except (msgspec.DecodeError, UnicodeError) as error:
        raise BadRequest(f"body: {error}") from None
    except RecursionError:
        raise BadRequest("body: nested too deeply") from None


def _index(method: Callable[..., Any]) -> Callable[..., Any]:
    return lambda site, **arguments: method(site.index, **arguments)


def _expand(site: Site, query: str = "", field: Sequence[str] = (), **rest: Any) -> Rewrite:
    return with_clauses(site.index.expand(query, **rest), field)


def _info(site: Site) -> results.Info:
    return msgspec.structs.replace(site.index.info(), location="")


ENDPOINTS = (
    Endpoint(
        "search",
        "Documents, and whom the query's names could mean.",
        _index(Index.search),
        results.Result,
        (*SEARCH, Parameter("offers", "flag", "Fill `filters` with the values to filter by.")),
    ),
    Endpoint(
        "suggest",
        "Who the end of an unfinished query could be.",
        lambda site, query="", **rest: site.index.suggest(query, **rest),
        list[results.Suggestion],
        (QUERY, LIMIT),
    ),
    Endpoint(
        "reviews",
        "The pros and cons in the reviews that a query finds.",
        _index(Index.reviews),
        Summary,
        (
            QUERY,
            ENTITY,
            LIMIT._replace(description="How many aspects."),
            Parameter("quotes", "number", "How many sentences on each side of an aspect."),
            Parameter(
                "polarity", "text", "Rank and quote one side.", choices=("positive", "negative")
            ),
            Parameter("most", "number", "How many of the newest matches to read."),
            *FILTERS,
        ),
    ),
    Endpoint(
        "entity",
        "An entity's spellings, properties, topics, timeline, namesakes and relations.",
        _index(Index.entity),
        results.Profile,
        (ID,),
    ),
    Endpoint(
        "document",
        "A document, the entity that each of its names has, and why.",
        _index(Index.document),
        results.DocumentView,
        (ID,),
    ),
    Endpoint(
        "browse",
        "The most mentioned entities and the most ambiguous names.",
        _index(Index.overview),
        results.Overview,
        (LIMIT,),
    ),
    Endpoint("info", "What the index holds. `location` is left empty.", _info, results.Info),
    Endpoint(
        "expand",
        "A query's choices, and a query-DSL clause for Elasticsearch or OpenSearch.",
        _expand,
        Rewrite,
        (QUERY, ENTITY, CHOOSE, Parameter("field", "list", "A text field of yours: title^2.")),
    ),
    Endpoint(
        "group",
        f"Up to {MOST_RESULTS} results of any engine, grouped by whom they are about.",
        lambda site, body: group(body.name, body.results),
        Grouping,
        body=Listings,
    ),
    Endpoint(
        "searxng",
        "Hits and choices in the shape that SearXNG's json_engine reads.",
        searxng.answer,
        searxng.Answer,
        (QUERY, PAGE),
    ),
    Endpoint(
        "doubtful",
        "The decisions most worth checking.",
        _index(Index.doubtful),
        list[results.Doubt],
        (LIMIT, Parameter("offset", "number", "How many to skip.")),
        restricted=True,
    ),
    Endpoint(
        "corrections",
        "The corrections that stand, oldest first.",
        _index(Index.corrections),
        list[Judgement],
        restricted=True,
    ),
    Endpoint(
        "csrf",
        f"A token for the {csrf.HEADER} header, and the cookie that must go with it.",
        lambda site: Token(csrf.token()),
        Token,
    ),
    Endpoint(
        "correct", "Make or undo a correction.", perform, Judgement, body=Action, restricted=True
    ),
)
