"""Places people's chains: full names first, then initials and bare surnames among them."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator

from msgspec.structs import replace

from namesakes.indexer.annotation.evidence import person_key
from namesakes.indexer.clues import phrase_id, term_id
from namesakes.indexer.lexicon import may_be_name
from namesakes.indexer.resolution.blocks import person_block, reading_in
from namesakes.indexer.resolution.clustering import Placement
from namesakes.indexer.resolution.ledger import Ledger, spellings_of
from namesakes.indexer.resolution.similarity import Group, Item
from namesakes.records import Chain, Entity, Record
from namesakes.text.folding import name_key
from namesakes.text.person_names import PersonName, parse_person, shorter_readings
from namesakes.text.terms import stem

Placed = tuple[Record, Chain]
Clusterer = Callable[[Iterable[list[Group]]], Iterable[list[list[Placement]]]]

# These bounds keep the work for each chain constant, however common its name.
MAX_CANDIDATES = 150
_MAX_BY_SURNAME = 12
_MAX_CHAINS = 150
_PAIRS_PER_JOB = 60_000


def item_of(record: Record, chain: Chain, block: str = "") -> Item:
    name = reading_in(block, chain.name)
    name = replace(name, gender=chain.gender) if chain.gender else name
    return Item(record.clues + chain.clues, name, chain.born, sketch=record.sketch)


def own_terms(names: Iterable[PersonName]) -> list[int]:
    terms: set[int] = set()
    for name in names:
        for lang in ("en", "nl"):
            words = [term_id(stem(word, lang)) for word in (*name.given[:1], name.surname)]
            terms.update(words, [phrase_id(words[0], words[-1])])
        terms.update(map(term_id, (f"={person_key(name)}", f"={name.surname}")))
    return sorted(terms)


def place_people(
    chains: list[Placed], ledger: Ledger, recent: list[Entity], clusterer: Clusterer
) -> None:
    """`recent` are the people whom this change has given chains before the store knows of it."""
    options = [_possible_blocks(record, chain) for record, chain in chains]
    wanted = {block for blocks in options for block in blocks if " " in block}
    candidates = ledger.in_blocks(wanted, MAX_CANDIDATES)
    for entity in recent:
        candidates[person_block(parse_person(entity.name))].append(entity)
    full: dict[str, list[Placed]] = defaultdict(list)
    partial: dict[str, list[Placed]] = defaultdict(list)
    for block, placed in zip(_choose_blocks(chains, options, candidates), chains, strict=True):
        (full if " " in block else partial)[block].append(placed)

    short_blocks = {block: block.partition(" ")[0] for block in full}
    known_by_surname = ledger.in_blocks({*short_blocks.values(), *partial}, _MAX_BY_SURNAME)
    for block, short_block in short_blocks.items():
        candidates[block] += known_by_surname.get(short_block, [])
    recent = recent + _place(full, candidates, ledger, clusterer)

    bearers = ledger.named([block.removeprefix("p:") for block in partial], _MAX_BY_SURNAME)
    for entity in recent:
        bearers[parse_person(entity.name).surname].append(entity)
    for block in partial:
        people = [e for e in bearers[block.removeprefix("p:")] if e.type == "person"]
        known_by_surname[block] += _largest(people, _MAX_BY_SURNAME)
    _place(partial, known_by_surname, ledger, clusterer)


def _possible_blocks(record: Record, chain: Chain) -> list[str]:
    """The block of the whole name, then those of its shorter readings."""
    whole = parse_person(chain.name)
    readings = shorter_readings(chain.name)
    if (
        readings
        and may_be_name(whole.surname)
        and whole.surname in map(name_key, spellings_of(record, chain))
    ):
        readings = tuple(one for one in readings if one.surname == whole.surname)
    return [person_block(name) for name in (whole, *readings)]


def _choose_blocks(
    chains: list[Placed], options: list[list[str]], stored: dict[str, list[Entity]]
) -> list[str]:
    """A long name goes where most documents spell a name otherwise: it may be one of theirs."""
    usage: dict[str, Counter[str]] = defaultdict(Counter)
    for block in {block for blocks in options if len(blocks) > 1 for block in blocks}:
        for entity in stored.get(block, ()):
            usage[block][entity.name] += entity.documents
    for (_, chain), blocks in zip(chains, options, strict=True):
        if len(blocks) == 1:
            usage[blocks[0]][chain.name] += 1
    totals = {block: names.total() for block, names in usage.items()}
    return [
        max(blocks, key=lambda block: totals.get(block, 0) - usage[block][chain.name])
        if len(blocks) > 1
        else blocks[0]
        for (_, chain), blocks in zip(chains, options, strict=True)
    ]


def _largest(entities: list[Entity], limit: int) -> list[Entity]:
    distinct = {e.id: e for e in entities if e.documents and not e.in_kb and not e.redirect}
    return sorted(distinct.values(), key=lambda entity: (-entity.documents, entity.id))[:limit]


def _place(
    blocks: dict[str, list[Placed]],
    candidates: dict[str, list[Entity]],
    ledger: Ledger,
    clusterer: Clusterer,
) -> list[Entity]:
    """Returns the entities that were founded or joined."""
    placed = []
    for start in range(0, max(map(len, blocks.values()), default=0), _MAX_CHAINS):
        turn = [
            (
                block,
                chains[start : start + _MAX_CHAINS],
                _largest(candidates[block], MAX_CANDIDATES),
            )
            for block, chains in blocks.items()
            if len(chains) > start
        ]
        ledger.sum_clues(entity.id for _, _, entities in turn for entity in entities)
        groups = [
            _group(block, chains, entities, ledger)
            for block, chains, entities in turn
            if len(chains) + len(entities) > 1
        ]
        results = (placements for job in clusterer(_jobs(groups)) for placements in job)
        alone = [Placement(0, 0.99, "")]
        outcomes = [
            next(results) if len(chains) + len(entities) > 1 else alone
            for _, chains, entities in turn
        ]
        founders = [
            chains[number - len(entities)]
            for (_, chains, entities), placements in zip(turn, outcomes, strict=True)
            for number, placement in enumerate(placements)
            if placement.cluster == number >= len(entities)
        ]
        founded = iter(ledger.found(founders))
        for (block, chains, entities), placements in zip(turn, outcomes, strict=True):
            homes = dict(enumerate(entities))
            for (record, chain), placement in zip(chains, placements[len(entities) :], strict=True):
                if placement.cluster not in homes:
                    homes[placement.cluster] = next(founded)
                    candidates[block].append(homes[placement.cluster])
                entity = homes[placement.cluster]
                reason = _reason(chain, placement, ledger.profile(entity).terms, len(placements))
                ledger.attach(record, chain, entity.id, placement.confidence, reason)
                placed.append(entity)
    return placed


def _group(block: str, chains: list[Placed], entities: list[Entity], ledger: Ledger) -> Group:
    profiles = map(ledger.profile, entities)
    items = [Item(one.clues, one.person(block), one.born(), max(1, one.size)) for one in profiles]
    items += [item_of(record, chain, block) for record, chain in chains]
    return Group(items, len(entities), own_terms({item.name for item in items}))


def _jobs(groups: list[Group]) -> Iterator[list[Group]]:
    """Cut by size alone, so that the result does not depend on the number of workers."""
    job: list[Group] = []
    work = 0
    for group in groups:
        job.append(group)
        work += len(group.items) * (20 + (len(group.items) - group.entities) // 2)
        if work >= _PAIRS_PER_JOB:
            yield job
            job, work = [], 0
    if job:
        yield job


def _reason(chain: Chain, placement: Placement, terms: dict[str, int], rivals: int) -> str:
    if not placement.reason:
        return "the first with this name" if rivals == 1 else "unlike the others with this name"
    shared = ", ".join([term for term in chain.terms if term in terms][:3])
    return f"a matching name and {placement.reason}" + (
        f"; both mention {shared}" if shared else ""
    )
