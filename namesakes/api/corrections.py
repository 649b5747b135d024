"""Telling the index where it is wrong. Each correction is in force when its call returns."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

import msgspec

from namesakes.api.handle import Handle
from namesakes.errors import BadRequest
from namesakes.records import Judgement
from namesakes.store.protocol import Change
lazy from namesakes.indexer.resolution.corrections import Corrector
lazy from namesakes.indexer.resolution.importing import import_judgement
lazy from namesakes.indexer.resolution.reclustering import Reclustered, recluster
lazy from namesakes.indexer.resolution.rules import active


class Correcting(Handle):
    def merge(self, *ids: str | Iterable[str]) -> Judgement:
        """These are one entity. It keeps the knowledge base's ID if it has one, else the first."""
        flat = [id for given in ids for id in ([given] if isinstance(given, str) else given)]
        return self._correct(lambda corrector: corrector.merge(flat))

    def move(
        self, document: str, from_id: str, to: str | None = None, at: int | None = None
    ) -> Judgement:
        """In this document, or in its one mention at an offset, it is someone else.

        Without `to` it is someone new, whose ID is the last of the result's `entities`.
        """
        return self._correct(lambda corrector: corrector.move(document, from_id, to, at))

    def confirm(self, document: str, id: str) -> Judgement:
        """This document is about this entity, whatever the machine later thinks."""
        return self._correct(lambda corrector: corrector.confirm(document, id))

    def rename(self, id: str, label: str = "", name: str = "") -> Judgement:
        return self._correct(lambda corrector: corrector.rename(id, label, name))

    def not_a_name(self, id: str, document: str | None = None) -> Judgement:
        return self._correct(lambda corrector: corrector.not_a_name(id, document))

    def undo(self, number: int | None = None) -> Judgement:
        """Revoke the latest correction that stands, or the one of this number."""
        return self._correct(lambda corrector: corrector.undo(number))

    def corrections(self) -> list[Judgement]:
        """The corrections that stand, oldest first."""
        return active(self.store.judgements())

    def import_corrections(self, corrections: Iterable[Judgement | Mapping[str, Any]]) -> int:
        """Take over another index's `corrections()`. Returns how many were new here."""
        try:
            judgements = msgspec.convert(msgspec.to_builtins(list(corrections)), list[Judgement])
        except msgspec.ValidationError as error:
            raise BadRequest(f"not a list of corrections: {error}") from None
        if any(one.kind == "undo" or not one.entities for one in judgements):
            raise BadRequest("not a list of corrections: each must name its entities")
        with self.store.writer() as writer:
            known = {(one.time, one.summary) for one in self.store.judgements()}
            new = [one for one in judgements if (one.time, one.summary) not in known]
            for judgement in new:
                writer.commit(import_judgement(self.store, judgement))
        return len(new)

    def resolve(self) -> Reclustered:
        """Cluster all people afresh. Each ID stays with the bulk of its documents."""
        outcome = Reclustered()
        with self.store.writer() as writer:
            for change in recluster(self.store, outcome):
                writer.commit(change)
        return outcome

    def _correct(self, make: Callable[[Corrector], Change]) -> Judgement:
        with self.store.writer() as writer:
            change = make(Corrector(self.store))
            writer.commit(change)
        return change.judgements[0]
