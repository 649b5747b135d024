"""Joins the names in one document that mean the same entity (after Versloot, ch. 6)."""

from collections import defaultdict
from dataclasses import dataclass, field

from msgspec.structs import replace
from rapidfuzz.distance import JaroWinkler

from namesakes.indexer.annotation.lifetimes import birth_year
from namesakes.indexer.annotation.occurrences import Occurrence
from namesakes.records import GIVEN, EntityType
from namesakes.text.countries import country_of
from namesakes.text.names import acronyms, core_words, display_name, is_acronym, is_only_initials
from namesakes.text.person_names import (
    PersonName,
    combine_names,
    match_names,
    parse_person,
    title_gender,
)
from namesakes.text.tagged import Tagged

SURE_TYPE = 0.9
_JUST_NOW = 2  # sentences
_MAX_RIVALS = 30  # keeps a telephone directory's ten thousand Smiths linear
# "Sony Music" is not what "Sony" is short for.
_DIVISIONS = frozenset(
    """research labs online music records pictures studios games news sport sports press north
    south east west mobile capital foundation school library""".split()
)
_OF = frozenset(["of", "van"])
_MISSPELLING = 0.94


@dataclass(slots=True, eq=False)
class Draft:
    """A chain while its document is being read."""

    name: str
    type: EntityType
    occurrences: list[Occurrence]
    confidence: float
    person: PersonName | None = None
    born: int = 0
    description: str = ""
    # Sentences that refer to it by a description, and by a pronoun.
    described: list[int] = field(default_factory=list)
    pronouns: list[int] = field(default_factory=list)


def build_chains(tagged: Tagged, occurrences: list[Occurrence]) -> list[Draft]:
    """Chains in the order of their first mentions."""
    spellings = _by_spelling(tagged, occurrences)
    people = [
        part for draft in spellings if draft.type == "person" for part in _read(tagged, draft)
    ]
    others = [draft for draft in spellings if draft.type != "person"]
    if len(people) + len(others) > 1:
        people = _join_people(people)
        others = _join_others(others)
        people, others = _settle_short_names(people, others)
    chains = people + others
    for chain in chains:
        if len(chain.occurrences) > 1:
            chain.occurrences.sort(key=lambda occurrence: occurrence.start)
    return sorted(chains, key=lambda chain: chain.occurrences[0].start)


def _by_spelling(tagged: Tagged, occurrences: list[Occurrence]) -> list[Draft]:
    """One draft for each spelling, of the type that its occurrences vote for."""
    text = tagged.text
    alike = defaultdict(list)
    for each in occurrences:
        alike[text[each.start : each.end], each.confidence == GIVEN and each.type].append(each)
    drafts = []
    for (spelling, _), group in alike.items():
        kind, confidence = group[0].type, group[0].confidence
        if len(group) > 1:
            votes: dict[EntityType, float] = defaultdict(float)
            for each in group:
                votes[each.type] += each.confidence
            kind = max(votes, key=votes.__getitem__)
            confidence = votes[kind] / len(group)
        if kind == "person" and confidence < GIVEN and _is_abbreviation(spelling):
            kind, confidence = "organization", 0.0
        drafts.append(Draft(display_name(spelling, kind), kind, group, confidence))
    return drafts


def _is_abbreviation(spelling: str) -> bool:
    """Initials alone, unlike a surname in capitals, do not name a person to a stranger."""
    return is_only_initials(spelling) and ("." in spelling or len(spelling) <= 3)


def _read(tagged: Tagged, draft: Draft) -> list[Draft]:
    """Parse a person's name. Mr and Mrs, or two years of birth, make two people of it."""
    first = draft.occurrences[0]
    person = parse_person(tagged.text[first.start : first.end][:200])
    words = tagged.words
    parts = defaultdict(list)
    for each in draft.occurrences:
        before = each.first - 1 - (each.first > 1 and words[each.first - 1] == ".")
        title = words[before] if before >= 0 else ""
        # "MS" is a state, a degree or an illness, and a title stands on its name's line.
        polite = (title[:1].isupper() and title != "MS") or title in ("mevrouw", "meneer", "heer")
        polite = polite and not tagged.text[tagged.ends[before] : each.start].strip(". \xa0")
        gender = title_gender(title.lower().rstrip(".")) if polite else ""
        parts[gender or person.gender, birth_year(tagged.text, each.end)].append(each)
    return [
        Draft(draft.name, "person", group, draft.confidence, replace(person, gender=gender), born)
        for (gender, born), group in parts.items()
    ]


def _absorb(chain: Draft, draft: Draft) -> None:
    chain.occurrences += draft.occurrences
    chain.born = chain.born or draft.born


def _nearest(rivals: list[Draft], occurrence: Occurrence) -> Draft:
    """The chain that was last named before this place, else the first to come.

    The text's subject, named in its first sentence, yields only to someone named just now.
    """

    def distance(chain: Draft) -> tuple[bool, int, int]:
        return min(
            (other.start > occurrence.start, abs(occurrence.start - other.start), other.sentence)
            for other in chain.occurrences[:_MAX_RIVALS]
        )

    nearest = min(rivals, key=distance)
    subjects = [chain for chain in rivals if chain.occurrences[0].sentence == 0]
    if len(subjects) == 1 and occurrence.sentence - distance(nearest)[2] > _JUST_NOW:
        return subjects[0]
    return nearest


def _join_people(drafts: list[Draft]) -> list[Draft]:
    chains: list[Draft] = []
    by_word: dict[str, list[Draft]] = defaultdict(list)
    parsed = [(draft.person, draft) for draft in drafts if draft.person]
    parsed.sort(key=lambda pair: (pair[0].fullness, pair[1].born > 0), reverse=True)
    for person, draft in parsed:
        same_surname = list(dict.fromkeys(by_word[person.surname][-_MAX_RIVALS:]))
        rivals = [
            chain
            for chain in same_surname
            if chain.person
            and match_names(chain.person, person)
            and (not chain.born or not draft.born or chain.born == draft.born)
        ]
        if len(rivals) == 1 and rivals[0].person:
            rivals[0].person = combine_names(rivals[0].person, person)
        elif not rivals:
            near = same_surname + (by_word[person.given[0]][-_MAX_RIVALS:] if person.given else [])
            rivals = [
                chain
                for chain in dict.fromkeys(near)
                if chain.person and _loosely(chain.person, person)
            ]
            if len(rivals) == 1 and _is_usual_form(draft, rivals[0]):
                rivals[0].name, rivals[0].person = draft.name, person
                by_word[person.surname].append(rivals[0])
        if len(rivals) == 1:
            _absorb(rivals[0], draft)
        elif rivals:
            # "Mrs Ruiz" goes to the one whom the text has not called "Mr Ruiz".
            for each, chain in [(each, _nearest(rivals, each)) for each in draft.occurrences]:
                chain.occurrences.append(each)
                if chain.person and person.gender and not chain.person.gender:
                    chain.person = replace(chain.person, gender=person.gender)
        else:
            chains.append(draft)
            for word in dict.fromkeys((*person.given, person.surname)):
                by_word[word].append(draft)
    return chains


def _is_usual_form(draft: Draft, chain: Draft) -> bool:
    """A longer or misspelt name gives way to a full name that the text uses more often."""
    is_full = draft.person is not None and draft.person.is_full
    return is_full and len(draft.occurrences) > len(chain.occurrences)


def _loosely(full: PersonName, short: PersonName) -> bool:
    """A given name alone, one of two surnames, the parts swapped, or a slip of the pen."""
    if short.gender and full.gender and short.gender != full.gender:
        return False
    if not short.given:
        return short.surname in full.given and len(short.surname) > 1
    if full.surname == short.surname:
        return short.given == full.given[1:] and short.is_full
    if full.given[:1] == short.given[:1]:
        return short.surname in full.given[1:] or (
            short.is_full and JaroWinkler.similarity(full.surname, short.surname) >= _MISSPELLING
        )
    return (short.surname, *short.given) == (*full.given[:1], full.surname)


def _join_others(drafts: list[Draft]) -> list[Draft]:
    chains: list[Draft] = []
    by_core: dict[tuple[str, ...], Draft] = {}
    by_short_form: dict[tuple[str, ...], list[Draft]] = defaultdict(list)
    by_acronym: dict[str, Draft] = {}
    for draft in sorted(drafts, key=lambda draft: (-len(core_words(draft.name)), len(draft.name))):
        core = core_words(draft.name)
        chain = by_core.get(core)
        if chain is None and is_acronym(draft.name):
            chain = by_acronym.get(core[0])
        if chain is None and core[-1].endswith("s"):
            chain = by_core.get((*core[:-1], core[-1][:-1]))
        if chain is None and len(longer := by_short_form.get(core, [])) == 1:
            chain = longer[0] if _is_short_for(draft, longer[0]) else None
        if chain and (
            chain.type == draft.type or GIVEN not in (chain.confidence, draft.confidence)
        ):
            _absorb(chain, draft)
            by_core[core] = chain
            continue
        chains.append(draft)
        by_core[core] = draft
        if len(core) > 1:
            for acronym in acronyms(draft.name):
                by_acronym.setdefault(acronym, draft)
            for short_form in _short_forms(core, draft.type):
                by_short_form[short_form].append(draft)
    return chains


def _short_forms(core: tuple[str, ...], kind: EntityType) -> set[tuple[str, ...]]:
    """ "Harvard" for Harvard University, "Navy" for Royal Navy, "Mustang" for Ford Mustang."""
    if kind == "place" or len(core) > 6:
        return set()
    # The Bank of England is not "England".
    joined = next((at for at, word in enumerate(core) if word in _OF), len(core))
    forms = {core[start:] for start in range(1, joined)}
    if models := [(word,) for word in core if not word.isalpha()]:
        return forms.union(models)
    if kind == "organization":
        forms.update(
            core[:length]
            for length in range(1, len(core))
            if core[length] not in _DIVISIONS and not country_of(core[length])
        )
    return forms


def _is_short_for(short: Draft, long: Draft) -> bool:
    """Writers give the long form first, except in a headline."""
    core, whole = core_words(short.name), core_words(long.name)
    if (short.type == "place" and short.confidence > 0.7) or country_of(" ".join(core)):
        return False
    if not all(word.isalpha() for word in whole):
        return True
    introduced = long.occurrences[0].start
    return short.type == long.type and not any(
        each.start < introduced and each.sentence for each in short.occurrences
    )


def _settle_short_names(
    people: list[Draft], others: list[Draft]
) -> tuple[list[Draft], list[Draft]]:
    """A lone word is easily given the wrong type; a fuller name in the document knows better."""
    surnames = {one.person.surname: one for one in people if one.person and one.person.given}
    companies = {core_words(one.name)[0]: one for one in others if one.type == "organization"}
    kept_others = []
    for draft in others:
        core = core_words(draft.name)
        bare = len(core) == 1 and " " not in draft.name
        if bare and core[0] in surnames and draft.confidence < SURE_TYPE:
            _absorb(surnames[core[0]], draft)
        else:
            kept_others.append(draft)
    kept_people = []
    for draft in people:
        person = draft.person
        bare = bool(person and not (person.given or person.gender) and draft.confidence < GIVEN)
        if person and bare and person.surname in companies and person.surname not in surnames:
            _absorb(companies[person.surname], draft)
        else:
            kept_people.append(draft)
    return kept_people, kept_others
