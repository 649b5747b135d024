"""The parameters of a URL: read here, and described from here in the OpenAPI document."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any, Literal, NamedTuple

from flask import request

from namesakes.errors import BadRequest, NotFound
from namesakes.records import ENTITY_TYPES
from namesakes.search.request import MOST_FILTER_VALUES, ORDERS, checked_text

FACET_PREFIX = "facet."
_FLAGS = {"1": True, "true": True, "on": True, "0": False, "false": False, "off": False}
_WHOLE_NUMBER = re.compile(r"-?[0-9]{1,12}")


class Parameter(NamedTuple):
    name: str
    kind: Literal["text", "id", "list", "facet", "number", "flag"]
    description: str
    argument: str = ""  # its name in the Python API, where that differs
    required: bool = False
    choices: tuple[str, ...] = ()  # if any, it takes no other value


QUERY = Parameter("q", "text", 'Names, words, "a phrase" and -excluded words.', "query")
ENTITY = Parameter("entity", "list", "An entity's ID. If repeated, all must occur.")
CHOOSE = Parameter("choose", "flag", "0 stops the rest of the query choosing among namesakes.")
LIMIT = Parameter("limit", "number", "How many to list.")
PAGE = Parameter("page", "number", "Counts from 1.")
ID = Parameter("id", "id", "Its ID.", required=True)
FILTERS = (
    Parameter("since", "text", "YYYY, YYYY-MM or YYYY-MM-DD, included."),
    Parameter("until", "text", "Likewise."),
    Parameter("lang", "facet", "A language code."),
    Parameter("site", "facet", "A host name, less www."),
    Parameter("product", "facet", "A review's product, as its source spells it."),
    Parameter("stars", "facet", "A review's stars.", choices=tuple("12345")),
    Parameter("aspect", "facet", "Something that a review judges."),
)
SEARCH = (
    QUERY,
    ENTITY,
    LIMIT,
    PAGE,
    CHOOSE,
    Parameter("unassigned", "flag", "List the documents that hold the name but no entity for it."),
    Parameter("any_word", "flag", "One of the words is enough."),
    Parameter("which", "text", "Offer only the choices that these words describe."),
    Parameter("type", "text", "Keep the name's entities of this type.", choices=ENTITY_TYPES),
    Parameter("profession", "text", "Likewise; `filters` lists the values."),
    Parameter("order", "text", "Of the hits.", choices=ORDERS),
    *FILTERS,
    Parameter(
        "polarity", "facet", "A review's verdict.", choices=("positive", "mixed", "negative")
    ),
)
_NAMED_FACETS = {parameter.name for parameter in SEARCH if parameter.kind == "facet"}


def facet_parameter(facet: str) -> str:
    return facet if facet in _NAMED_FACETS else FACET_PREFIX + facet


def read(parameters: Iterable[Parameter]) -> dict[str, Any]:
    """The request's values as keyword arguments. An empty value, as forms send, is not given."""
    arguments: dict[str, Any] = {}
    for parameter in parameters:
        values = _given(parameter.name)
        if parameter.choices and not set(values) <= set(parameter.choices):
            raise BadRequest(f"{parameter.name} must be one of {', '.join(parameter.choices)}")
        if parameter.kind == "facet":
            facets = arguments["facets"] = arguments.get("facets") or _own_facets()
            if values:
                facets[parameter.name] = values
        elif values:
            arguments[parameter.argument or parameter.name] = _converted(parameter, values)
        elif parameter.required:
            raise BadRequest(f"{parameter.name} is missing")
    return arguments


@contextmanager
def known_entities() -> Iterator[None]:
    """An unknown ID among a search's choices is a bad parameter, not a missing page."""
    try:
        yield
    except NotFound as error:
        raise BadRequest(f"entity: {error}") from None


def _given(name: str) -> list[str]:
    values = [value for value in request.args.getlist(name) if value]
    if len(values) > MOST_FILTER_VALUES:
        raise BadRequest(f"{name} is given more than {MOST_FILTER_VALUES} times")
    return values


def _own_facets() -> dict[str, list[str]]:
    names = [name for name in request.args if name.startswith(FACET_PREFIX) and _given(name)]
    return {name.removeprefix(FACET_PREFIX): _given(name) for name in names}


def _converted(parameter: Parameter, values: list[str]) -> Any:
    name, value = parameter.name, values[-1]
    match parameter.kind:
        case "list":
            return values
        case "text":
            return checked_text(name, value)
        case "number":
            if not _WHOLE_NUMBER.fullmatch(value):
                raise BadRequest(f"{name} must be a whole number of at most 12 digits")
            return int(value)
        case "flag":
            if value.lower() not in _FLAGS:
                raise BadRequest(f"{name} must be 1 or 0")
            return _FLAGS[value.lower()]
    return value
