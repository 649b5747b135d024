"""Letting the rest of a query choose among namesakes, when it clearly points at one."""

from collections import Counter
from math import sqrt

from namesakes.records import Entity
from namesakes.search.cards import canonical, stored_ids
from namesakes.search.highlighting import Highlighter
from namesakes.search.outlines import ChainOutline, Outline
from namesakes.search.plans import BEST, Plan
from namesakes.search.spotting import Spot
from namesakes.search.topics import cosine, topic_model
from namesakes.store.derived import GOOD_EVIDENCE
from namesakes.store.query import AllOf, Mentions
from namesakes.text.folding import fold
from namesakes.text.names import lookup_keys
from namesakes.text.terms import content_stems

_CLEAR = 0.8  # of all the evidence
_LEAST_KEPT = 1 / 3  # of the matches: a choice by words alone may not hide more
_ELSEWHERE = 0.4  # the worth of words in the document but outside the entity's r-context
_DESCRIBED = 4.0  # how much more it counts when they are in its label
_LEAST_TOPIC_FIT = 0.3
_TOPIC_LEAD = 2.5


def choose(plan: Plan) -> None:
    """Select an entity for each name that the other words single out."""
    for name in plan.names:
        candidates = plan.narrowed.get(name.key, name.entities)
        others = [term for other in plan.names if other is not name for term in other.terms]
        rest = [term for term in plan.words + others if not term.stop_word_in]
        if name.selected or not name.usual or len(candidates) < 2 or not rest:
            continue
        words = " ".join(term.text for term in sorted(rest, key=lambda term: term.start))
        matches = plan.find(BEST)
        if matches.total:
            records = plan.records(list(matches.scores))
            choice = _by_documents(plan, name, words, records, matches.total)
        elif others or _is_filtered_out(plan) or any(term.quoted for term in rest):
            choice = None
        else:
            choice = _by_description(candidates, words) or _by_topics(plan, candidates, words)
            plan.words_optional = choice is not None
        if choice:
            entity, name.reason = choice
            name.selected = [entity]
            plan.selections.append(entity)


def _is_filtered_out(plan: Plan) -> bool:
    """Finding nothing says nothing about the words when it may be a filter's doing."""
    request = plan.request
    return bool(
        plan.excluded or plan.selections or request.facets or request.since or request.until
    )


def _by_documents(
    plan: Plan, name: Spot, words: str, records: list[Outline], total: int
) -> tuple[Entity, str] | None:
    entities = entities_in(plan, name, records)
    found: Counter[str] = Counter()
    evidence: dict[str, float] = {}
    for record in records:
        highlighter = Highlighter([words], record.lang)
        chains = {entities[c.entity].id: c for c in record.chains if c.entity in entities}
        for id, chain in chains.items():
            found[id] += 1
            worth = 1.0 if _in_context(highlighter, record, chain) else _ELSEWHERE
            evidence[id] = evidence.get(id, 0.0) + worth
    by_id = {entity.id: entity for entity in entities.values()}
    for id, entity in by_id.items():
        # Four documents out of four point at someone; four out of five hundred hardly do.
        rate = min(1.0, found[id] * total / max(len(records), 1) / (entity.documents + 1))
        evidence[id] *= sqrt(rate) * (_DESCRIBED if _describes(entity, words) else 1.0)
    if not evidence:
        return None
    best = by_id[max(sorted(evidence), key=evidence.__getitem__)]
    if evidence[best.id] < _CLEAR * sum(evidence.values()):
        return None
    kept = found[best.id]
    if total > len(records):
        own = Mentions(stored_ids([best]))
        meaning = AllOf((own, name.plain)) if name.terms[0].quoted else own
        kept = min(total, plan.store.count(plan.meaning(name, meaning)))
    # One word, such as "brown", may be in the other matches for good reasons of its own.
    if kept < total * (_LEAST_KEPT if " " in name.key else _CLEAR):
        return None
    if kept == total or (len(found) == 1 and total == len(records)):
        return best, f"only this one's documents match “{words}”"
    return best, f"this one has {kept:,} of the {total:,} documents that match “{words}”"


def entities_in(plan: Plan, name: Spot, records: list[Outline]) -> dict[str, Entity]:
    """By stored ID, the name's entities in these records, be they past the first hundred."""
    listed = plan.narrowed.get(name.key, name.entities)
    known = {id: entity for entity in listed for id in stored_ids([entity])}
    chains = [chain for record in records for chain in record.chains]
    entities = {chain.entity: known[chain.entity] for chain in chains if chain.entity in known}
    if name.total > len(name.entities) and name.key not in plan.narrowed:
        entities |= _unlisted(plan, name, [c for c in chains if c.entity not in known])
    return entities


def _unlisted(plan: Plan, name: Spot, chains: list[ChainOutline]) -> dict[str, Entity]:
    last_word = name.key.rpartition(" ")[2]
    likely = {
        chain.entity
        for chain in chains
        if last_word in fold(chain.name).replace("'", "")
        and name.key in lookup_keys(chain.name, chain.type)
    }
    return {id: e for id, e in canonical(plan.store, likely).items() if name.key in e.keys}


def _in_context(highlighter: Highlighter, record: Outline, chain: ChainOutline) -> bool:
    content = record.document.content
    return any(any(highlighter.scan(content, *span)) for span in chain.context[:20])


def _describes(entity: Entity, words: str) -> bool:
    """Whether its label and good properties hold every one of the words."""
    values = [
        name.partition(":")[2]
        for name, weight in entity.properties.items()
        if weight >= GOOD_EVIDENCE
    ]
    wanted = set(content_stems(words))
    return bool(wanted) and wanted <= set(content_stems(" ".join([entity.label, *values])))


def _by_description(candidates: list[Entity], words: str) -> tuple[Entity, str] | None:
    described = [entity for entity in candidates if _describes(entity, words)]
    return (described[0], f"“{words}” describes only this one") if len(described) == 1 else None


def _by_topics(plan: Plan, candidates: list[Entity], words: str) -> tuple[Entity, str] | None:
    if sum(bool(entity.topics) for entity in candidates) < 2:
        return None
    model = topic_model(plan.store)
    asked = model.vector(words) if model else {}
    fits = sorted(((cosine(asked, e.topics), at) for at, e in enumerate(candidates)), reverse=True)
    (best, at), (second, _) = fits[:2]
    if best < max(_LEAST_TOPIC_FIT, _TOPIC_LEAD * second):
        return None
    return candidates[at], f"no document matches “{words}”, but this one's topics fit it best"
