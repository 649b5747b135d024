"""Which entries a chain's spellings could mean, and what the names alone say of each."""

from collections.abc import Sequence
from math import log, log1p

import numpy as np
from msgspec import Struct
from rapidfuzz.distance import Indel, Prefix

from namesakes.indexer.linking.digests import Digest, Digests, term
from namesakes.indexer.linking.tags import tag_key
from namesakes.indexer.linking.vectors import WordVectors, unit
from namesakes.kb import KnowledgeBase, Meanings
from namesakes.text.bags import Array
from namesakes.text.folding import name_key
from namesakes.text.names import acronyms, core_words
from namesakes.text.nicknames import formal_names
from namesakes.text.person_names import Match, PersonName, match_names, parse_person

_USUAL = 16  # kept by count alone; beyond them, those that are nearly as common or bear the name
_NAMESAKES = 40
_MOST_BY_SURNAME = 8
_CACHED = 60_000  # candidates, of about 2 kB each


class Found(Struct, gc=False):
    """How an entry came to be a candidate."""

    count: int
    prior: float
    rank: int
    spelling: int  # the fullest that leads to it; 0 is the chain's own name
    is_name: bool
    is_alias: bool = True  # otherwise a person whose name only agrees: "Bill" for "William"
    votes: int = 0  # how many spellings lead to it


class Options(Struct, gc=False):
    """A name's candidates. The arrays have a row for each."""

    digests: list[Digest]
    priors: Array
    link_probability: float | None
    features: Array
    vectors: Array  # each entry's, and the same without the words of the name
    properties: Array
    terms: Array  # a row for each term: 2 * candidate (+ 1 if from its text), and the term
    rarities: Array


class Candidates:
    def __init__(self, kb: KnowledgeBase, vectors: WordVectors, digests: Digests) -> None:
        self._kb, self._vectors, self._digests = kb, vectors, digests
        self._known: dict[tuple[tuple[str, ...], bool], Options | None] = {}
        self._size = 0

    def get(self, spellings: tuple[str, ...], is_person: bool) -> Options | None:
        """The fullest spelling comes first; a tag keeps its # or @."""
        if (key := (spellings, is_person)) not in self._known:
            if self._size > _CACHED:
                self._known, self._size = {}, 0
            options = self._known[key] = self._gather(spellings, is_person)
            self._size += 1 + (len(options.digests) if options else 0)
        return self._known[key]

    def _meanings(self, spelling: str) -> Meanings | None:
        if spelling[:1] in ("#", "@"):
            keys = [tag_key(spelling[1:], self._kb, self._vectors.vocabulary) or ""]
        else:
            key, core = name_key(spelling), " ".join(core_words(spelling))
            spaced = " ".join(key) if spelling.isupper() and len(key) <= 4 else key
            keys = [key, core, f"the {key}", spaced]
        return next(iter(self._kb.candidates(keys).values()), None)

    def _gather(self, spellings: tuple[str, ...], is_person: bool) -> Options | None:
        found: dict[str, Found] = {}
        listed = [self._meanings(spelling) for spelling in spellings]
        name = listed[0].key if listed[0] and spellings[0][0] in "#@" else spellings[0]
        for number, meanings in enumerate(listed):
            for each, how in _shortlist(meanings, number):
                found.setdefault(each, how).votes += 1
        person = parse_person(name) if is_person else None
        for digest in self._digests.get(list(found)):
            # "Smith" follows the "John Smith" before it, however famous another Smith is.
            number = found[digest.id].spelling
            if not digest.is_entity or (
                person
                and person.given
                and number
                and not parse_person(spellings[number]).is_full
                and _agreement(person, digest) <= Match.SURNAME
            ):
                del found[digest.id]
        if person and (person.given or not found):
            found = self._people(person, name) | found
        if not found:
            return None
        first = next(filter(None, listed), None)
        return self._describe(name, person, found, len(spellings), first and first.link_probability)

    def _people(self, person: PersonName, name: str) -> dict[str, Found]:
        """Entries under another form of a person's name."""
        last = [word for word in name_key(name).split() if person.surname.endswith(word)][-1:]
        people = [each for group in self._kb.people(last).values() for each in group]
        if person.given:
            formal = formal_names(person.given[0])
            initials = (person.given[0][0], *(given[0] for given in formal))
            people = [
                each
                for each in people
                if (each.key.startswith(initials) or formal & formal_names(each.key.split()[0]))
                and match_names(person, parse_person(each.key)) > Match.SURNAME
            ]
        total = sum(each.count or 1 for each in people)
        return {
            each.id: Found(each.count or 1, (each.count or 1) / total, rank, 0, False, False)
            for rank, each in enumerate(people[: _NAMESAKES if person.given else _MOST_BY_SURNAME])
        }

    def _describe(
        self,
        name: str,
        person: PersonName | None,
        found: dict[str, Found],
        spellings: int,
        link_probability: float | None,
    ) -> Options:
        ids = sorted(found, key=lambda each: (not found[each].is_alias, found[each].spelling))
        digests, hows = self._digests.get(ids), [found[each] for each in ids]
        key = name_key(name)
        words = set(key.split())
        rarities = [self._digests.rarity(word) for word in key.split()] or [0]
        shared = [log(len(ids)), min(len(words), 5), name.isupper(), name.islower()]
        shared += [max(rarities), min(rarities), spellings > 1, log(hows[0].prior)]
        rows, vectors, terms, weights = [], [], [], []
        own_terms = {term(word) for word in words}
        for number, (digest, how) in enumerate(zip(digests, hows, strict=True)):
            rows.append(
                shared
                + _standing(how, hows[0], spellings)
                + _likeness(name, key, person, digest)
                + digest.facts()
            )
            rest = [word for word in digest.words if word not in words]
            same = len(rest) == len(digest.words)
            vectors += [digest.vector, digest.vector if same else self._vectors.of_entry(rest)]
            for side, known in enumerate((digest.name_terms, digest.text_terms)):
                kept = [each for each in known if each not in own_terms]
                terms += [(2 * number + side, each) for each in kept]
                weights += [known[each] for each in kept]
        units, lengths = unit(np.array(vectors))
        return Options(
            digests,
            np.array([how.prior for how in hows]),
            link_probability,
            np.hstack((np.array(rows, np.float32), np.log1p(lengths).reshape(-1, 2))),
            units.reshape(len(ids), 2, -1),
            np.array([digest.properties for digest in digests]),
            np.array(terms, np.int64).reshape(-1, 2),
            np.array(weights, np.float32),
        )


def _shortlist(meanings: Meanings | None, spelling: int) -> Sequence[tuple[str, Found]]:
    kept = []
    rank = 0
    candidates = meanings.candidates if meanings else ()
    for place, each in enumerate(candidates):
        rank = rank if each.count == candidates[rank].count else place
        close = each.count * 5 >= candidates[0].count
        if rank < _USUAL or close or (each.is_name and len(kept) < _NAMESAKES):
            kept.append((each.id, Found(each.count, each.prior, rank, spelling, each.is_name)))
    return kept


def _agreement(person: PersonName, digest: Digest) -> Match:
    return match_names(person, parse_person(digest.name_keys[-1]))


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
    agreement = _agreement(person, digest) if person else Match.SURNAME
    return [
        whole == key,
        plain == key,
        core_words(name) == core_words(plain),
        common / max(len(said), 1),
        common / max(len(written), 1),
        min(len(written), 8),
        plain.startswith(f"{key} "),
        plain.endswith(f" {key}"),
        Indel.normalized_similarity(key, plain),
        Prefix.normalized_similarity(key, plain),
        len(key) < 10 and " " in plain and key.replace(" ", "") in acronyms(plain),
        agreement == Match.CONFLICT,
        agreement > Match.INITIAL,
    ]
