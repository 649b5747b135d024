"""Which entries a chain's spellings could mean, and what the names alone say of each."""

from collections.abc import Iterable, Iterator
from itertools import batched
from math import log, log1p
from typing import NamedTuple

import numpy as np
from msgspec import Struct
from rapidfuzz.distance import Indel, Prefix

from namesakes.indexer.linking.digests import Digest, Digests
from namesakes.indexer.linking.tags import tag_key
from namesakes.indexer.linking.vectors import WordVectors
from namesakes.kb import KnowledgeBase, Meanings
from namesakes.text.bags import Array
from namesakes.text.folding import name_key
from namesakes.text.names import acronyms, core_words
from namesakes.text.nicknames import name_family
from namesakes.text.person_names import Match, PersonName, match_names, parse_person

_USUAL = 16  # kept by count alone; beyond them, those that are nearly as common or bear the name
_LEAST_PRIOR = 0.002
_NAMESAKES = 40
_MOST_BY_SURNAME = 8
_AT_ONCE = 500  # names
_CACHED = 60_000  # candidates, of about 200 bytes each


class Found(Struct, gc=False):
    """How an entry came to be a candidate."""

    count: int
    prior: float
    rank: int
    spelling: int  # the fullest that leads to it; 0 is the chain's own name
    is_name: bool
    is_alias: bool = True  # otherwise a person whose name only agrees: "Bill" for "William"
    votes: int = 0  # how many spellings lead to it


class Wanted(NamedTuple):
    spellings: tuple[str, ...]  # the fullest first; a tag keeps its # or @
    is_person: bool


class _Search(NamedTuple):
    name: str
    person: PersonName | None
    found: dict[str, Found]
    spellings: int
    link_probability: float | None


class Options(Struct, gc=False):
    """A name's candidates. The arrays have a row for each."""

    key: str
    digests: list[Digest]
    link_probability: float | None
    priors: Array
    features: Array


class Candidates:
    def __init__(self, kb: KnowledgeBase, vectors: WordVectors, digests: Digests) -> None:
        self._kb, self._vectors, self._digests = kb, vectors, digests
        self._known: dict[Wanted, Options | None] = {}
        self._size = 0

    def get(self, names: Iterable[Wanted]) -> dict[Wanted, Options | None]:
        """The result may hold other names too."""
        if self._size > _CACHED:
            self._known, self._size = {}, 0
        missing = [each for each in dict.fromkeys(names) if each not in self._known]
        for some in batched(missing, _AT_ONCE, strict=False):
            searches = {each: self._search(*each) for each in some}
            digests = self._digests.get([id for each in searches.values() for id in each.found])
            for wanted, search in searches.items():
                options = self._known[wanted] = self._options(search, digests)
                self._size += 1 + (len(options.digests) if options else 0)
        return self._known

    def _meanings(self, spelling: str) -> Meanings | None:
        if spelling[:1] in ("#", "@"):
            return self._kb.meanings(tag_key(spelling[1:], self._kb, self._vectors.vocabulary))
        return next(filter(None, map(self._kb.meanings, _keys(spelling))), None)

    def _search(self, spellings: tuple[str, ...], is_person: bool) -> _Search:
        name, first = spellings[0], self._meanings(spellings[0])
        if first and name[0] in "#@":
            name = first.key.title()
        person = parse_person(name) if is_person else None
        others = self._people(person, name) if person and person.given else {}
        found: dict[str, Found] = {}
        for number, spelling in enumerate(spellings):
            # "Smith" follows the "John Smith" before it, however famous another Smith is.
            follows = number and person and person.given and not parse_person(spelling).is_full
            if follows and not (found or others):
                continue
            meanings = self._meanings(spelling) if number else first
            first = first or meanings
            for each, how in _shortlist(meanings, number):
                if not follows or each in found or each in others:
                    found.setdefault(each, how).votes += 1
        if person and not (person.given or found):
            others = self._people(person, name)
        probability = first.link_probability if first else None
        return _Search(name, person, others | found, len(spellings), probability)

    def _people(self, person: PersonName, name: str) -> dict[str, Found]:
        """Entries under another form of a person's name."""
        last = [word for word in name_key(name).split() if person.surname.endswith(word)][-1:]
        people = [each for group in self._kb.people(last).values() for each in group]
        if people and person.given:
            given = person.given[0]
            family = name_family(given)
            people = [
                each
                for each in people
                if (each.key[0] == given[0] or name_family(each.key.partition(" ")[0]) == family)
                and match_names(person, parse_person(each.key)) > Match.SURNAME
            ]
        total = sum(each.count or 1 for each in people)
        return {
            each.id: Found(each.count or 1, (each.count or 1) / total, rank, 0, False, False)
            for rank, each in enumerate(people[: _NAMESAKES if person.given else _MOST_BY_SURNAME])
        }

    def _options(self, search: _Search, digests: dict[str, Digest]) -> Options | None:
        name, person, found, spellings, link_probability = search
        pairs = [(how, digests[each]) for each, how in found.items() if digests[each].is_entity]
        if found and not pairs and person and not person.given:
            found = self._people(person, name)
            digests = self._digests.get(list(found))
            pairs = [(how, digests[each]) for each, how in found.items() if digests[each].is_entity]
        if not pairs:
            return None
        pairs.sort(key=lambda pair: (not pair[0].is_alias, pair[0].spelling))
        key, first = name_key(name), pairs[0][0]
        words = key.split()
        rarities = list(map(self._vectors.rarity, words)) or [0]
        likeness = [_likeness(name, key, person, digest) for _, digest in pairs]
        shared = [log(len(pairs)), min(len(words), 5), name.isupper(), name.islower()]
        shared += [max(rarities), min(rarities), spellings > 1, log(first.prior)]
        shared += [all(map(self._vectors.is_ordinary, words)), *likeness[0][:5]]
        rows = [
            shared + _standing(how, first, spellings) + alike + digest.facts()
            for (how, digest), alike in zip(pairs, likeness, strict=True)
        ]
        return Options(
            key,
            [digest for _, digest in pairs],
            link_probability,
            np.array([how.prior for how, _ in pairs]),
            np.array(rows, np.float32),
        )


def _keys(spelling: str) -> Iterator[str]:
    yield (key := name_key(spelling))
    if (core := " ".join(core_words(spelling))) != key:
        yield core
    yield f"the {key}"
    if spelling.isupper() and len(key) <= 4:
        yield " ".join(key)


def _shortlist(meanings: Meanings | None, spelling: int) -> list[tuple[str, Found]]:
    kept: list[tuple[str, Found]] = []
    rank = 0
    candidates = meanings.candidates if meanings else ()
    for place, each in enumerate(candidates):
        rank = rank if each.count == candidates[rank].count else place
        close = each.count * 5 >= candidates[0].count
        if (
            (rank < _USUAL and each.prior >= _LEAST_PRIOR)
            or close
            or (each.is_name and len(kept) < _NAMESAKES)
        ):
            kept.append((each.id, Found(each.count, each.prior, rank, spelling, each.is_name)))
    return kept


def _standing(how: Found, first: Found, spellings: int) -> list[float]:
    return [
        how.prior,
        log(how.prior),
        log(how.count),
        log1p(how.rank),
        log(how.count / first.count),
        first.count > 1,
        how.spelling > 0,
        how.is_name,
        how.is_alias,
        how.votes / spellings,
    ]


def _likeness(name: str, key: str, person: PersonName | None, digest: Digest) -> list[float]:
    whole, plain = digest.name_keys[0], digest.name_keys[-1]
    if "," in digest.name and plain != key:
        plain = name_key(digest.name.partition(",")[0])
    said, written = set(key.split()), set(plain.split())
    common = len(said & written)
    agreement = match_names(person, parse_person(digest.name_keys[-1])) if person else Match.SURNAME
    return [
        whole == key,
        plain == key,
        core_words(name) == core_words(plain),
        common / max(len(said), 1),
        common / max(len(written), 1),
        Indel.normalized_similarity(key, plain),
        Prefix.normalized_similarity(key, plain),
        len(key) < 10 and " " in plain and key.replace(" ", "") in acronyms(plain),
        agreement == Match.CONFLICT,
        agreement > Match.INITIAL,
    ]
