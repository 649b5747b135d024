"""Did you mean: the known name nearest to a misspelt one."""

from string import ascii_lowercase

lazy from rapidfuzz.distance import OSA

from namesakes.records import Entity
from namesakes.search.cards import spelt
from namesakes.search.parsing import Term
from namesakes.search.plans import Plan
from namesakes.store.protocol import Store

_LONGEST_QUERY = 6  # words
_LENGTHS = range(4, 40)  # characters of a name worth correcting
_TWO_SLIPS_FROM = 8
_NEIGHBOURS = 50


def corrected_query(plan: Plan, absent: list[Term]) -> str | None:
    """The query with one name put right. One word alone is changed only if it occurs nowhere."""
    named = [term for name in plan.names for term in name.terms]
    terms = sorted(plan.words + named, key=lambda term: term.start)
    if len(terms) > _LONGEST_QUERY:
        return None
    sound = {term for name in plan.names if len(name.terms) > 1 for term in name.terms}
    for length in (3, 2, 1):
        for first in range(len(terms) - length + 1):
            run = terms[first : first + length]
            doubted = any(term in absent for term in run)
            if sound.intersection(run) or (not doubted and (absent or length != 2)):
                continue
            if name := nearest_name(plan.store, " ".join(term.key for term in run), doubted):
                query = plan.request.query
                return query[: run[0].start] + name + query[run[-1].end :]
    return None


def nearest_name(store: Store, typed: str, far: bool) -> str | None:
    """The best-known name one slip from this key or, with `far`, two."""
    if len(typed) not in _LENGTHS:
        return None
    words = typed.split()
    # One slip leaves the other word whole.
    if not far and not store.count_named(words) and not store.starting(f"{words[0]} ", 1):
        return None
    forms = {typed, " ".join(words[1:] + words[:1])}
    slips = {slip for form in forms for slip in _one_slip_from(form)} - forms
    found = store.named(store.count_named(slips), 1)
    if not found and far and len(typed) >= _TWO_SLIPS_FROM:
        found = _two_slips_from(store, typed)
    if not found:
        return None
    key = min(found, key=lambda key: (-found[key][0].documents, key))
    return spelt(key, found[key])


def _one_slip_from(typed: str) -> set[str]:
    letters = {*ascii_lowercase, *typed}
    splits = [(typed[:at], typed[at:]) for at in range(len(typed) + 1)]
    slips = {head + tail[1:] for head, tail in splits}
    slips |= {head + tail[1:2] + tail[:1] + tail[2:] for head, tail in splits}
    slips |= {h + letter + t[skip:] for h, t in splits for letter in letters for skip in (0, 1)}
    return slips


def _two_slips_from(store: Store, typed: str) -> dict[str, list[Entity]]:
    """Among the entities that share its opening letters or one of its words."""
    sharing = store.named(typed.split(), _NEIGHBOURS).values()
    entities = [*store.starting(typed[:3], _NEIGHBOURS), *(e for some in sharing for e in some)]
    return {
        key: [entity]
        for entity in sorted(entities, key=lambda entity: entity.documents)
        for key in entity.keys
        if 0 < OSA.distance(typed, key, score_cutoff=2) <= 2
    }
