"""One change to an index's entities: documents leave, documents arrive, and a `Change` results."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import partial

from namesakes.indexer.annotation.chains import SURE_TYPE
from namesakes.indexer.clues import unpack
from namesakes.indexer.resolution.clustering import cluster
from namesakes.indexer.resolution.ledger import Ledger, spellings_of
from namesakes.indexer.resolution.people import Clusterer, Placed, place_people
from namesakes.indexer.resolution.profile import Caption
from namesakes.indexer.resolution.rules import CORRECTED, Rules
from namesakes.indexer.resolution.things import Things
from namesakes.kb import KnowledgeBase
from namesakes.records import Chain, Entity, Record
from namesakes.store.protocol import Change, Store
from namesakes.text.folding import name_key
from namesakes.text.names import is_acronym
from namesakes.text.person_names import parse_person

_UNCHANGED_SHARE = 0.4  # of its clues, for a chain in an edited document to keep its entity


class Resolution:
    def __init__(
        self,
        store: Store | None,
        rules: Rules | None = None,
        clusterer: Clusterer | None = None,
        kb: KnowledgeBase | None = None,
    ) -> None:
        self.ledger = Ledger(store)
        self.rules = rules or Rules()
        self._clusterer = clusterer or partial(map, cluster)
        self._kb = kb
        self._records: list[Record] = []

    def withdraw(self, records: Iterable[Record]) -> None:
        records = list(records)
        self.ledger.load(chain.entity for record in records for chain in record.chains)
        for record in records:
            self.ledger.detach(record)

    def replace(self, records: Sequence[Record], previous: dict[str, Record]) -> None:
        """Place freshly annotated records, which keep the IDs of their older versions."""
        self.ledger.load(chain.entity for old in previous.values() for chain in old.chains)
        heirs = [
            pair
            for record in records
            if record.id in previous
            for pair in self._inherit(record, previous[record.id])
        ]
        adoptions = self._adoptions(heirs)
        self.withdraw(previous.values())
        linked = [chain for record in records for chain in record.chains if chain.link]
        self.ledger.load(chain.link.id for chain in linked if chain.link)
        for chain, old in heirs:
            chain.entity, chain.confidence, chain.reason = old.entity, old.confidence, old.reason
        self._link(linked, heirs)
        for id, target in adoptions:
            self._adopt(id, target)
        self.place(records)

    def place(self, records: Sequence[Record]) -> None:
        """Count the chains that have an entity, and find one for each of the rest."""
        self._records += records
        for record in records:
            for chain, judgement in self.rules.apply(record):
                # The redirect of a merge went with the entity's last document.
                if judgement.kind == "same" and not self.ledger.stored(chain.entity):
                    chain.entity = judgement.entities[-1]
        placed = [(record, chain) for record in records for chain in record.chains]
        self.ledger.load(chain.entity for _, chain in placed if chain.entity)
        settled = [pair for pair in placed if pair[1].entity]
        people = [pair for pair in placed if not pair[1].entity and pair[1].type == "person"]
        others = [pair for pair in placed if not pair[1].entity and pair[1].type != "person"]
        doubtful = [pair for pair in people if _may_be_a_thing(pair[1])]
        things = Things(others + doubtful, self.ledger)
        recent = self._attach_settled(settled, things)
        others.sort(key=lambda pair: (not pair[1].reviewed, is_acronym(pair[1].name)))
        for pair in others:
            things.place(pair)
        for record, chain in doubtful:
            if found := things.same_name(chain):
                chain.type = found[0].type
                self.ledger.attach(record, chain, found[0].id, 0.7, found[2])
        people = [pair for pair in people if not pair[1].entity]
        place_people(people, self.ledger, recent, self._clusterer)

    def change(self) -> Change:
        renamed: dict[str, Caption] = {}
        self.ledger.load(judgement.entities[-1] for judgement in self.rules.renamings)
        for judgement in self.rules.renamings:
            if entity := self.ledger.get(judgement.entities[-1]):
                earlier = renamed.get(entity.id, Caption())
                name, label = judgement.name or earlier.name, judgement.label or earlier.label
                renamed[entity.id] = Caption(name, label)
        entities, dropped = self.ledger.close(renamed)
        records = sorted(self._records, key=lambda record: record.id)
        return Change(records=records, entities=entities, dropped=dropped)

    def _attach_settled(self, settled: list[Placed], things: Things) -> list[Entity]:
        people = []
        for record, chain in settled:
            self.ledger.attach(record, chain, chain.entity, chain.confidence, chain.reason)
            entity = self.ledger.get(chain.entity)
            if entity and chain.link and chain.link.id == entity.id:
                self._describe_from_link(entity, chain)
            elif entity and not entity.in_kb:
                if chain.type == "person":
                    people.append(entity)
                else:
                    things.remember(entity, chain, spellings_of(record, chain))
        return people

    def _inherit(self, record: Record, previous: Record) -> list[tuple[Chain, Chain]]:
        """Each chain with the older one that it continues."""
        by_name = {(name_key(old.name), old.reviewed): old for old in reversed(previous.chains)}
        by_end = {}
        if unchanged := record.document.content == previous.document.content:
            by_end = {end: old for old in previous.chains for _, end in old.mentions}
        heirs = []
        for chain in record.chains:
            places = (by_end[end] for _, end in chain.mentions if end in by_end)
            old = next(places, None) or by_name.get((name_key(chain.name), chain.reviewed))
            entity = old and self.ledger.get(old.entity)
            if old and entity and (unchanged or entity.documents == 1 or _resembles(chain, old)):
                heirs.append((chain, old))
        return heirs

    def _adoptions(self, heirs: list[tuple[Chain, Chain]]) -> list[tuple[str, str]]:
        """Our entities most of whose chains now link to one entry, with that entry."""
        votes: Counter[tuple[str, str]] = Counter()
        voters: Counter[str] = Counter()
        for chain, old in heirs:
            if (entity := self.ledger.get(old.entity)) and not entity.in_kb:
                voters[entity.id] += 1
                if chain.link and not old.link:
                    votes[entity.id, chain.link.id] += 1
        winners: dict[str, str] = {}
        for (id, entry), count in votes.most_common():
            if 2 * count >= voters[id]:
                winners.setdefault(id, entry)
        return list(winners.items())

    def _link(self, linked: list[Chain], heirs: list[tuple[Chain, Chain]]) -> None:
        links = {chain.link.id: chain for chain in linked if chain.link}
        lost = {old.link.id for chain, old in heirs if old.link and not chain.link}
        for chain, old in heirs:
            entity = self.ledger.get(old.entity)
            orphaned = entity and entity.id in lost and entity.id not in links
            if (old.link or orphaned) and old.reason != CORRECTED:
                chain.entity = ""
        for chain in linked:
            if chain.link:
                chain.entity, chain.confidence = chain.link.id, chain.link.confidence
                chain.reason = chain.link.reason
        entries = self._kb.entries(links) if self._kb else {}
        for id, chain in links.items():
            entity = self.ledger.stored(id) or self.ledger.create(id, chain)
            if not entity.redirect and (entry := entries.get(id)):
                aliases = entry.search_keys()
                properties = {
                    f"{name}:{value}".lower().replace(".", ""): 1.0
                    for name, values in entry.properties.items()
                    for value in values[:5]
                }
                caption = Caption(entry.name, entry.description, aliases, properties)
                self.ledger.profile(entity).entry = caption
                entity.in_kb = True
                self.ledger.touch(entity)

    def _describe_from_link(self, entity: Entity, chain: Chain) -> None:
        if link := chain.link:
            entity.in_kb, entity.url, entity.type = True, link.url, link.type or entity.type
            profile = self.ledger.profile(entity)
            profile.entry = profile.entry or Caption(link.name, link.description)

    def _adopt(self, id: str, entry: str) -> None:
        ours, theirs = self.ledger.get(id), self.ledger.get(entry)
        if not ours or not theirs or ours is theirs:
            return
        for pair in self.rules.kept_apart:
            if {one.id for one in map(self.ledger.get, pair) if one} == {ours.id, theirs.id}:
                return
        self.ledger.redirect(ours, theirs)


def _may_be_a_thing(chain: Chain) -> bool:
    """A lone word taken for a person, which other documents may know as a firm or a place."""
    name = parse_person(chain.name)
    return (
        not (name.given or chain.gender or chain.description) and chain.type_confidence < SURE_TYPE
    )


def _resembles(chain: Chain, old: Chain) -> bool:
    if not chain.clues or not old.clues:
        return True
    ours, theirs = (set(unpack([each.clues])[1].tolist()) for each in (chain, old))
    return len(ours & theirs) >= _UNCHANGED_SHARE * min(len(ours), len(theirs))
