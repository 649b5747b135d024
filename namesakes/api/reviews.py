"""Summing up reviews."""

from collections.abc import Mapping, Sequence

from namesakes.api.handle import Handle
from namesakes.errors import BadRequest
from namesakes.records import Polarity
from namesakes.search.request import Request, check_range, checked_text
from namesakes.search.reviews.results import Summary
from namesakes.search.reviews.summary import summarise
from namesakes.store.protocol import DEEPEST
from namesakes.text.aspects import aspect_names

_SIDES: dict[str | None, Polarity | None] = {
    None: None,
    "": None,
    "positive": "positive",
    "negative": "negative",
}
_MOST_ASPECTS = 200
_MOST_QUOTES = 50

Values = str | int | Sequence[str | int] | None


class Reviewing(Handle):
    def reviews(
        self,
        query: str = "",
        entity: Values = (),
        *,
        aspect: Values = (),
        polarity: str | None = None,
        stars: Values = (),
        since: str | None = None,
        until: str | None = None,
        facets: Mapping[str, Values] | None = None,
        limit: int = 10,
        quotes: int = 2,
        most: int = DEEPEST,
    ) -> Summary:
        """The pros and cons of a product, or of the reviews that any query finds.

        `aspect` takes any synonym. `polarity` ranks and quotes one side only: the complaints,
        whatever the stars of the review they are in. `limit` counts aspects, `quotes` the
        sentences on each side of one. Only the newest `most` matches are read.
        """
        check_range("limit", limit, 0, _MOST_ASPECTS)
        check_range("quotes", quotes, 0, _MOST_QUOTES)
        check_range("most", most, 1, DEEPEST)
        if polarity not in _SIDES:
            raise BadRequest("polarity must be positive or negative")
        filters = {name: _listed(values) for name, values in (facets or {}).items()}
        filters["stars"] = filters.get("stars", []) + _listed(stars)
        if not set(filters["stars"]) <= set("12345"):
            raise BadRequest("stars must be a whole number from 1 to 5")
        asked = [checked_text("aspect", a) for a in filters.get("aspect", []) + _listed(aspect)]
        filters["aspect"] = [name for typed in asked for name in aspect_names(typed)]
        request = Request(
            query=query,
            entities=_listed(entity),
            since=since,
            until=until,
            facets=filters,
            # A summary narrowed to one model by a guess would mislead; `products` asks instead.
            choose=False,
        )
        return summarise(self.store, request, _SIDES[polarity], limit, quotes, most)


def _listed(values: Values) -> list[str]:
    several = [values] if isinstance(values, str | int) else values or ()
    return [str(value) for value in several if value != ""]
