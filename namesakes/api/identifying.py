"""Entity IDs as plain data, for another engine or pipeline to keep."""

from collections.abc import Collection, Sequence

from msgspec import Struct

from namesakes.api.writing import Writing
from namesakes.errors import BadRequest
from namesakes.records import Document, EntityType, Mention
from namesakes.search.cards import canonical
from namesakes.search.request import encodable
lazy from namesakes.api.knowledge import remembered_kb
lazy from namesakes.indexer.annotation.annotator import annotate_batch
lazy from namesakes.indexer.resolution.resolver import Resolution
lazy from namesakes.indexer.resolution.rules import Rules
lazy from namesakes.indexer.settings import KbVersion


class Identified(Struct):
    start: int
    end: int
    type: EntityType
    entity: str | None  # None for someone whom neither the index nor its knowledge base knows


class Identifying(Writing):
    def entity_ids(self, ids: str | Collection[str]) -> dict[str, list[str]]:
        """The entities in each of these documents that the index holds."""
        records = self.store.records([ids] if isinstance(ids, str) else ids)
        found = canonical(self.store, {c.entity for one in records.values() for c in one.chains})
        return {
            id: sorted({found[c.entity].id for c in record.chains if c.entity in found})
            for id, record in records.items()
        }

    def identify(
        self, text: str, mentions: Sequence[Mention] | None = None, lang: str | None = None
    ) -> list[Identified]:
        """Whom the names in a text would mean if it were added. Nothing is stored."""
        for one in mentions or ():
            if one.field != "text" or not 0 <= one.start < one.end <= len(text):
                raise BadRequest(f"the mention {one.start} to {one.end} is not a span of the text")
        given = None if mentions is None else list(mentions)
        document = Document("", encodable(text), lang=lang, mentions=given)
        kb = remembered_kb(self.store)
        version = KbVersion(str(kb.folder), kb.fingerprint) if kb else None
        (record,) = annotate_batch(self.settings(), version, "", [document])
        Resolution(self.store, Rules(self.store.judgements()), kb=kb).replace([record], {})
        known = canonical(self.store, {chain.entity for chain in record.chains})
        found = [
            Identified(*span, chain.type, known[chain.entity].id if chain.entity in known else link)
            for chain in record.chains
            for link in [chain.link.id if chain.link else None]
            for span in chain.mentions
        ]
        return sorted(found, key=lambda one: (one.start, one.end))
