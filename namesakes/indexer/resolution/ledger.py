"""The entities that one change touches, loaded once and written back together."""

import hashlib
from collections import defaultdict
from collections.abc import Collection, Iterable

from namesakes.indexer.clues import add_vectors
from namesakes.indexer.resolution.profile import Caption, Profile, publish, read_profile, tally
from namesakes.records import Chain, Entity, Record
from namesakes.store.protocol import Store
from namesakes.text.folding import name_key
from namesakes.text.names import display_name

_PROFILE_GROWTH = 4
_SUMMED_AT_ONCE = 64  # entities, so that the arrays fit the processor's cache


class Ledger:
    """Without a store it starts empty, to resolve documents that belong to no index."""

    def __init__(self, store: Store | None) -> None:
        self._store = store
        self._entities: dict[str, Entity] = {}
        self._absent: set[str] = set()
        self._profiles: dict[str, Profile] = {}
        self._touched: dict[str, Entity] = {}
        self._unsummed: dict[str, list[tuple[bytes, int]]] = defaultdict(list)
        self._counted: set[tuple[str, str, int]] = set()

    def load(self, ids: Iterable[str]) -> None:
        """Fetch entities, and those they redirect to, ahead of their use."""
        wanted = {id for id in ids if id not in self._entities and id not in self._absent}
        if wanted and self._store:
            found = self._store.entities(wanted)
            self._entities.update(found)
            self._absent.update(wanted - found.keys())
            self.load(entity.redirect for entity in found.values() if entity.redirect)

    def stored(self, id: str) -> Entity | None:
        """An entity or a redirect."""
        if id not in self._entities:
            self.load([id])
        return self._entities.get(id)

    def get(self, id: str) -> Entity | None:
        """The canonical entity."""
        entity = self.stored(id)
        return self.stored(entity.redirect) if entity and entity.redirect else entity

    def in_blocks(self, blocks: Collection[str], limit: int) -> dict[str, list[Entity]]:
        return self._adopt(self._store.in_blocks(blocks, limit) if self._store and blocks else {})

    def named(self, keys: Collection[str], limit: int) -> dict[str, list[Entity]]:
        return self._adopt(self._store.named(keys, limit) if self._store and keys else {})

    def _adopt(self, found: dict[str, list[Entity]]) -> dict[str, list[Entity]]:
        """Our own copies of stored entities, less any that this change has emptied."""
        adopted = defaultdict(list)
        for key, entities in found.items():
            ours = (self._entities.setdefault(entity.id, entity) for entity in entities)
            adopted[key] = [one for one in ours if one.documents and not one.redirect]
        return adopted

    def profile(self, entity: Entity) -> Profile:
        if entity.id not in self._profiles:
            self._profiles[entity.id] = read_profile(entity)
        return self._profiles[entity.id]

    def touch(self, entity: Entity) -> None:
        self._touched[entity.id] = entity

    def create(self, id: str, chain: Chain) -> Entity:
        entity = self._entities[id] = Entity(id, chain.name, chain.type)
        self._profiles[id] = Profile()
        self.touch(entity)
        return entity

    def expect(self, founders: Iterable[tuple[Record, Chain]]) -> None:
        """Ask the store about the IDs of likely founders at once, and not one by one."""
        self.load(_mint(record, chain, 0) for record, chain in founders)

    def found(
        self, founders: list[tuple[Record, Chain]], avoid: Collection[str] = ()
    ) -> list[Entity]:
        """A new entity for each chain, under an ID that follows from that chain alone."""
        ids = [_mint(record, chain, 0) for record, chain in founders]
        self.load(ids)
        entities = []
        for id, (record, chain) in zip(ids, founders, strict=True):
            attempt = 0
            while id in avoid or self.stored(id):
                attempt += 1
                id = _mint(record, chain, attempt)
            entities.append(self.create(id, chain))
        return entities

    def attach(self, record: Record, chain: Chain, id: str, confidence: float, reason: str) -> None:
        chain.entity, chain.confidence, chain.reason = id, confidence, reason
        entity = self.get(id) or self.create(id, chain)
        self.count(entity, record, chain, 1)

    def detach(self, record: Record) -> None:
        """Take back what a stored record gave its entities."""
        for chain in record.chains:
            if entity := self.get(chain.entity):
                self.count(entity, record, chain, -1)

    def count(self, entity: Entity, record: Record, chain: Chain, sign: int) -> None:
        self._touched[entity.id] = entity
        profile = self.profile(entity)
        document = record.document
        profile.count(chain, document.date, sign)
        for spelling in spellings_of(record, chain):
            tally(entity.spellings, spelling, sign)
        if (key := (entity.id, document.id, sign)) in self._counted:
            return
        self._counted.add(key)
        entity.documents += sign
        if chain.clues:
            copies = profile.sketches.get(record.sketch, 0)
            tally(profile.sketches, record.sketch, sign)
            if copies == 0 or (copies == 1 and sign < 0):
                profile.size = max(0, profile.size + sign)
                self._unsummed[entity.id].append((record.clues + chain.clues, sign))

    def redirect(self, source: Entity, target: Entity) -> None:
        """Make `source` a member of `target`. It keeps its list of members, for an undo."""
        theirs, ours = self.profile(source), self.profile(target)
        ours.absorb(theirs)
        self._unsummed[target.id] += [(theirs.clues, 1), *self._unsummed.pop(source.id, [])]
        for spelling, count in source.spellings.items():
            tally(target.spellings, spelling, count)
        target.documents += source.documents
        target.members += [source.id, *source.members]
        self.touch(target)
        self.load(source.members)
        for id in (source.id, *source.members):
            old = self._entities[id]
            pointer = Entity(id, old.name, old.type, in_kb=old.in_kb, url=old.url)
            pointer.redirect, pointer.members = target.id, old.members
            self._entities[id] = self._touched[id] = pointer
            self._profiles.pop(id, None)

    def release(self, id: str) -> None:
        """Undo `redirect`, once the records of this member and of its own are detached."""
        pointer, holder = self.stored(id), self.get(id)
        if pointer is None or holder is None or pointer is holder:
            return
        self.load(holder.members)
        leaving = {id, *pointer.members}
        for entity in (holder, *(self._entities[member] for member in holder.members)):
            if entity.id in leaving:
                entity.redirect = None if entity is pointer else id
            else:
                entity.members = [member for member in entity.members if member not in leaving]
            self.touch(entity)

    def sum_clues(self, ids: Iterable[str]) -> None:
        """Bring these entities' clue vectors up to date."""
        due = [id for id in ids if id in self._unsummed]
        for start in range(0, len(due), _SUMMED_AT_ONCE):
            self._sum_clues(due[start : start + _SUMMED_AT_ONCE])

    def _sum_clues(self, ids: list[str]) -> None:
        parts: list[tuple[int, bytes, int]] = []
        profiles: list[Profile] = []
        for id in ids:
            if added := self._unsummed.pop(id, None):
                profile = self.profile(self._entities[id])
                if not profile.clues and len(added) == 1 and added[0][1] > 0:
                    profile.clues = added[0][0]
                    continue
                parts += [(len(profiles), *part) for part in [(profile.clues, 1), *added]]
                profiles.append(profile)
        if parts:
            vectors = add_vectors(parts, len(profiles), _PROFILE_GROWTH)
            for profile, vector in zip(profiles, vectors, strict=True):
                profile.clues = vector

    def close(self, renamed: dict[str, Caption]) -> tuple[list[Entity], list[str]]:
        """The entities to write, and the IDs of those that have no document left."""
        self.sum_clues(list(self._unsummed))
        dropped = [
            id
            for entity in self._touched.values()
            if not entity.redirect and entity.documents <= 0
            for id in (entity.id, *entity.members)
        ]
        for id in dropped:
            self._touched.pop(id, None)
        for entity in self._touched.values():
            if not entity.redirect:
                publish(entity, self.profile(entity), renamed.get(entity.id))
        return list(self._touched.values()), dropped


def spellings_of(record: Record, chain: Chain) -> Collection[str]:
    if len(chain.mentions) <= 1 and not chain.reviewed:
        return (chain.name,)
    written = dict.fromkeys(map(record.document.quote, chain.mentions))
    return dict.fromkeys([chain.name, *(display_name(text, chain.type) for text in written)])


def _mint(record: Record, chain: Chain, attempt: int) -> str:
    origin = f"{record.id}\0{record.digest}\0{chain.name}\0{chain.mentions[:1]}\0{attempt}"
    slug = name_key(chain.name).encode("ascii", "ignore").decode()[:32]
    return "-".join([*slug.split(), hashlib.blake2b(origin.encode(), digest_size=5).hexdigest()])
