"""Searching and looking around."""

from collections.abc import Collection, Sequence
from typing import Any

from namesakes.api.handle import Handle
from namesakes.search import browsing, decisions, profiles
from namesakes.search.answering import answer
from namesakes.search.cards import canonical, card, required
from namesakes.search.expansion import expansion
from namesakes.search.planning import plan
from namesakes.search.request import Request, check_range, checked_text, encodable
from namesakes.search.results import (
    Card,
    DocumentView,
    Doubt,
    Expansion,
    Info,
    Overview,
    Profile,
    Result,
    Suggestion,
)
from namesakes.search.suggestions import suggest

_LONGEST_LIST = 100
_DEEPEST_DOUBT = 1000

EntityIds = str | Sequence[str] | None


class Searching(Handle):
    def search(
        self,
        query: str = "",
        entity: EntityIds = (),
        limit: int = 10,
        page: int = 1,
        **options: Any,
    ) -> Result:
        """Documents, and whom the query's names could mean. `options` are `Request`'s fields."""
        request = Request(query=query, entities=_listed(entity), limit=limit, page=page, **options)
        return answer(self.store, request)

    def expand(self, query: str, entity: EntityIds = (), choose: bool = True) -> Expansion:
        """A query's names, their entities' IDs and spellings, and its other words."""
        request = Request(query=query, entities=_listed(entity), choose=choose)
        return expansion(plan(self.store, request))

    def suggest(self, typed: str, limit: int = 8) -> list[Suggestion]:
        """Who the end of an unfinished query could be."""
        check_range("limit", limit, 1, _LONGEST_LIST)
        return suggest(self.store, checked_text("query", typed), limit)

    def entity(self, id: str) -> Profile:
        """One entity's profile. The ID of one that was merged leads to the whole."""
        return profiles.profile(self.store, required(self.store, [encodable(id)])[0])

    def who(self, name_or_id: str, limit: int = 10) -> list[Profile]:
        """The profile for an ID, or those of a name's entities, most documents first."""
        check_range("limit", limit, 1, _LONGEST_LIST)
        entities = profiles.entities_called(self.store, checked_text("name", name_or_id), limit)
        return [profiles.profile(self.store, entity) for entity in entities]

    def cards(self, ids: Collection[str]) -> dict[str, Card]:
        """The canonical entity of each ID that is known."""
        found = canonical(self.store, [encodable(id) for id in ids])
        return {id: card(entity) for id, entity in found.items()}

    def document(self, id: str, name_or_id: str = "") -> DocumentView:
        """A document, the entity that each of its names (or the one given) has, and why."""
        return decisions.document_view(self.store, encodable(id), checked_text("name", name_or_id))

    def doubtful(self, limit: int = 20, offset: int = 0) -> list[Doubt]:
        """The decisions most worth checking."""
        check_range("limit", limit, 1, _LONGEST_LIST)
        check_range("offset", offset, 0, _DEEPEST_DOUBT)
        return decisions.doubtful(self.store, limit, offset)

    def overview(self, limit: int = 10) -> Overview:
        """The most mentioned entities and the most ambiguous names."""
        check_range("limit", limit, 1, _LONGEST_LIST)
        return browsing.overview(self.store, limit)

    def info(self) -> Info:
        """What the index holds."""
        return browsing.info(self.store)


def _listed(entity: EntityIds) -> list[str]:
    return [entity] if isinstance(entity, str) and entity else list(entity or ())
