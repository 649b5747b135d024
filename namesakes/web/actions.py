"""The corrections that a form or a JSON body can ask for."""

from msgspec import Struct

from namesakes.api.index import Index
from namesakes.records import Judgement
from namesakes.web.site import Site


class _Action(Struct, tag_field="action"):
    pass


class Merge(_Action, tag="merge"):
    """These are one entity. It keeps the knowledge base's ID if it has one, else the first."""

    ids: list[str]

    def apply(self, index: Index) -> Judgement:
        return index.merge(self.ids)


class Move(_Action, tag="move"):
    """In this document, or its mention `at` an offset, it is someone else: `to`, or someone new."""

    document: str
    entity: str
    to: str | None = None
    at: int | None = None

    def apply(self, index: Index) -> Judgement:
        return index.move(self.document, self.entity, self.to, self.at)


class Confirm(_Action, tag="confirm"):
    """This document is about this entity."""

    document: str
    entity: str

    def apply(self, index: Index) -> Judgement:
        return index.confirm(self.document, self.entity)


class Rename(_Action, tag="rename"):
    entity: str
    label: str = ""
    name: str = ""

    def apply(self, index: Index) -> Judgement:
        return index.rename(self.entity, self.label, self.name)


class NotAName(_Action, tag="not_a_name"):
    """In one document, or everywhere."""

    entity: str
    document: str | None = None

    def apply(self, index: Index) -> Judgement:
        return index.not_a_name(self.entity, self.document)


class Undo(_Action, tag="undo"):
    """The correction of this number, or the latest that stands."""

    number: int | None = None

    def apply(self, index: Index) -> Judgement:
        return index.undo(self.number)


Action = Merge | Move | Confirm | Rename | NotAName | Undo


def perform(site: Site, action: Action) -> Judgement:
    with site.writing:
        return action.apply(site.index)
