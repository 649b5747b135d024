"""What can be asked of a search."""

from typing import get_args

from msgspec import Struct

from namesakes.errors import BadRequest
from namesakes.records import ENTITY_TYPES
from namesakes.store.derived import day_number
from namesakes.store.protocol import DEEPEST
from namesakes.store.query import Order

LONGEST_QUERY = 2000  # characters
MOST_SELECTIONS = 20
MOST_FILTER_VALUES = 200
ORDERS = tuple(order for order in get_args(Order) if order != "doubt")


class Request(Struct, kw_only=True):
    query: str = ""
    entities: list[str] = []  # all must occur
    limit: int = 10
    page: int = 1
    choose: bool = True  # may the rest of the query choose among namesakes?
    unassigned: bool = False  # show the documents that hold the name but have no entity for it
    any_word: bool = False  # one of the words is enough
    which: str = ""  # offer only the choices that these words describe
    type: str | None = None
    profession: str | None = None
    since: str | None = None  # YYYY, YYYY-MM or YYYY-MM-DD, included
    until: str | None = None
    facets: dict[str, list[str]] = {}  # for each facet, any of the values
    order: Order = "relevance"
    offers: bool = False  # also count the values that the hits can be filtered by

    def __post_init__(self) -> None:
        self.query = checked_text("query", self.query)
        self.which = checked_text("which", self.which)
        self.profession = self.profession and checked_text("profession", self.profession)
        self.entities = [encodable(id) for id in self.entities]
        self.facets = {
            encodable(name): [encodable(value) for value in values]
            for name, values in self.facets.items()
            if values
        }
        check_range("limit", self.limit, 0, DEEPEST)
        check_range("page", self.page, 1, DEEPEST // max(self.limit, 1))
        if len(self.entities) > MOST_SELECTIONS:
            raise BadRequest(f"entity: at most {MOST_SELECTIONS} can be chosen at once")
        if sum(map(len, self.facets.values())) > MOST_FILTER_VALUES:
            raise BadRequest(f"facets: at most {MOST_FILTER_VALUES} values can be given")
        if self.type and self.type not in ENTITY_TYPES:
            raise BadRequest(f"type must be one of {', '.join(ENTITY_TYPES)}")
        if self.order not in ORDERS:
            raise BadRequest(f"order must be one of {', '.join(ORDERS)}")
        for name, date in (("since", self.since), ("until", self.until)):
            if date and not _is_date(date):
                raise BadRequest(f"{name} must be a date: YYYY, YYYY-MM or YYYY-MM-DD")


def check_range(name: str, value: int, least: int, most: int) -> None:
    if not least <= value <= most:
        raise BadRequest(f"{name} must be from {least} to {most:,}")


def checked_text(name: str, text: str) -> str:
    if len(text) > LONGEST_QUERY:
        raise BadRequest(f"{name} is longer than the limit of {LONGEST_QUERY:,} characters")
    return encodable(text)


def encodable(text: str) -> str:
    """Without lone surrogates, which is how Python hands over arguments that are not UTF-8."""
    return text.encode(errors="replace").decode()


def _is_date(text: str) -> bool:
    day = day_number(text, unknown=1)
    return day is not None and 1 <= day // 100 % 100 <= 12 and 1 <= day % 100 <= 31
