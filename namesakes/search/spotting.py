"""Finding the names in a query, and telling them from ordinary words."""

from collections.abc import Iterator, Sequence

from msgspec import Struct

from namesakes.records import Entity
from namesakes.search.cards import stored_ids
from namesakes.search.parsing import Term
from namesakes.store.derived import NAME
from namesakes.store.protocol import Store
from namesakes.store.query import AllOf, Facet, Mentions, Text
from namesakes.text.folding import name_key
from namesakes.text.names import core_words
from namesakes.text.nicknames import formal_names
from namesakes.text.person_names import TITLES

MOST_CHOICES = 100
_LONGEST_NAME = 8  # words
_LONGEST_TURNED = 4
_MOST_NAMES = 4
_MOST_TRIED = 12
_BEARERS = 5
_ENTITY_WEIGHT = 8.0  # lifts a recognised name above a chance meeting of its words
# Of the documents that hold the words, the share that must use them as this name …
_USUAL = 0.5  # … for it to steer the search
_NOTICEABLE = 0.1  # … for choices to be offered, when it is capitalised or the whole query
_ESTABLISHED = 2000  # documents from which several words are a name without that check


class Spot(Struct):
    """A name in the query."""

    terms: list[Term]
    key: str
    total: int
    entities: list[Entity] = []  # those with most documents
    usual: bool = True  # else the words mostly mean something else, and rank as plain words
    selected: list[Entity] = []
    reason: str = ""  # only for an automatic choice

    @property
    def text(self) -> str:
        return " ".join(term.text for term in self.terms)

    @property
    def documents(self) -> int:
        """Roughly: each entity past the listed ones counts for one."""
        return self.total + sum(entity.documents - 1 for entity in self.entities)

    @property
    def last_word(self) -> Text:
        """Of a person's name, the surname."""
        return Text(self.key.split()[-1])

    @property
    def plain(self) -> AllOf:
        """Matches where its words occur, together or not."""
        return AllOf(tuple(Text(term.text) for term in self.terms))

    @property
    def recognised(self) -> tuple[Mentions, Facet]:
        """Between them, these match the documents of everyone it could mean.

        The IDs reach the other spellings of the best known; the key reaches the thousands more.
        """
        return (
            Mentions(stored_ids(self.entities), _ENTITY_WEIGHT),
            Facet(NAME, (self.key,), _ENTITY_WEIGHT),
        )

    @property
    def written(self) -> list[Text]:
        """One of these matches where the name stands in a text, be it recognised or not."""
        *first, last = self.key.split()
        if len(first) > 1:
            return [Text(self.key, slop=1), Text(" ".join([last, *first]))]
        # A phrase of its own for "smith john" would be looked for in all of John Smith's documents.
        return [Text(self.key, slop=2 if first else 0)]


class _Cover(Struct):
    """Names that do not overlap."""

    words: int
    end: int
    spots: list[Spot]

    def worth(self) -> tuple[int, int]:
        return self.words, -len(self.spots)


def spot_names(store: Store, terms: list[Term], selected: Sequence[Entity] = ()) -> list[Spot]:
    """The names in order of appearance. Longer ones, and those of a selected entity, go first."""
    runs = [(run, list(_keys(run))) for run in _runs(terms)]
    counts = store.count_named({key for _, keys in runs for key in keys}) if runs else {}
    wanted = {key for entity in selected for key in entity.keys}
    found = []
    for run, keys in runs:
        known = sorted((key for key in keys if key in counts), key=lambda key: key not in wanted)
        if known:
            found.append(Spot(run, known[0], counts[known[0]]))
    cover = set(map(id, _fullest_cover(found)))
    found.sort(key=lambda s: (s.key not in wanted, id(s) not in cover, -len(s.terms), -len(s.key)))

    spots: list[Spot] = []
    taken: set[Term] = set()
    searched = sum(not term.excluded for term in terms)
    tries = 0
    for spot in found:
        if taken.intersection(spot.terms) or any(spot.key == other.key for other in spots):
            continue
        whole = len(spot.terms) == searched
        if spot.key not in wanted and not whole and _has_a_loose_end(spot):
            continue
        spot.entities = store.named([spot.key], MOST_CHOICES).get(spot.key, [])
        spot.selected = [entity for entity in selected if spot.key in entity.keys]
        if spot.selected or (
            not _is_part_of_a_stranger(store, spot, [t for t in terms if t not in taken])
            and _is_meant_as_name(store, spot, whole)
        ):
            spots.append(spot)
            taken.update(spot.terms)
        tries += 1
        if len(spots) == _MOST_NAMES or tries == _MOST_TRIED:
            break
    return sorted(spots, key=lambda spot: spot.terms[0].start)


def key_of_name(store: Store, terms: list[Term]) -> str | None:
    """The key that these words are, taken together, a way of typing."""
    keys = list(_keys(terms))
    counts = store.count_named(keys)
    return next((key for key in keys if key in counts), None)


def _runs(terms: list[Term]) -> Iterator[list[Term]]:
    for first, term in enumerate(terms):
        if term.quoted and not term.excluded:
            yield [term]
        for last in range(first, min(first + _LONGEST_NAME, len(terms))):
            if terms[last].quoted or terms[last].excluded:
                break
            yield terms[first : last + 1]


def _keys(run: list[Term]) -> Iterator[str]:
    """What these words could be a way of typing, the likeliest first."""
    keys = [term.key for term in run]
    words = " ".join(keys).split()
    yield " ".join(words)
    # A possessive may be part of the name: McDonald's.
    yield name_key(" ".join(term.text for term in run))
    if not 1 < len(words) <= _LONGEST_NAME:
        return
    if len(words) <= _LONGEST_TURNED:
        for turn in range(1, len(words)):
            yield " ".join(words[turn:] + words[:turn])
    yield " ".join(core_words(" ".join(term.text for term in run)))
    if len(words) > 2 and words[0] in TITLES:
        yield " ".join(words[1:])
    if len(words) == 3 and len(words[1]) == 1:
        yield f"{words[0]} {words[2]}"
    if len(words) == 2:
        yield from (f"{formal} {words[1]}" for formal in sorted(formal_names(words[0])))


def _fullest_cover(found: list[Spot]) -> list[Spot]:
    """The names of several words that together take up most of the query, the fewer the better.

    In "george clinton new york" they are two, even if something is called "Clinton, New York".
    """
    covers = [_Cover(0, 0, [])]
    for spot in sorted(found, key=lambda spot: spot.terms[-1].end):
        if len(spot.terms) > 1 and not _has_a_loose_end(spot):
            fitting = (cover for cover in covers if cover.end <= spot.terms[0].start)
            best = max(fitting, key=_Cover.worth)
            words = best.words + len(spot.terms)
            covers.append(_Cover(words, spot.terms[-1].end, [*best.spots, spot]))
    return max(covers, key=_Cover.worth).spots


def _is_part_of_a_stranger(store: Store, spot: Spot, free: list[Term]) -> bool:
    """Where no one is called John Smith, the other Smiths are no answer to "john smith"."""
    if " " in spot.key or any(entity.type != "person" for entity in spot.entities[:1]):
        return False
    own = spot.terms[0]
    before = [term for term in free if 0 < own.start - term.end <= len(" ")]
    after_a_comma = [term for term in free if term.start - own.end == len(", ")]
    return any(
        _is_a_given_name(store, term.key)
        for term in before + after_a_comma
        if not (term.excluded or term.quoted or term.stop_word_in or term.key in TITLES)
    )


def _is_a_given_name(store: Store, word: str) -> bool:
    """Whether the best-known names that start with it are mostly people's."""
    bearers = store.starting(f"{word} ", _BEARERS)
    people = [e for e in bearers if e.type == "person" and name_key(e.name).startswith(f"{word} ")]
    return 2 * len(people) > max(len(bearers), 2)


def _has_a_loose_end(spot: Spot) -> bool:
    """The "a brown" of "a brown fox" is not A. Brown."""
    return any(
        term.stop_word_in
        and term.text.islower()
        and term.text.isalpha()
        and (len(term.text) == 1 or len(spot.terms) == 1)
        for term in (spot.terms[0], spot.terms[-1])
    )


def _is_meant_as_name(store: Store, spot: Spot, whole: bool) -> bool:
    share = _share_as_name(store, spot)
    spot.usual = share >= _USUAL
    capitalised = not spot.text.islower()
    if whole and (capitalised or len(spot.terms) > 1):
        return True
    return share >= (_NOTICEABLE if whole or capitalised else _USUAL)


def _share_as_name(store: Store, spot: Spot) -> float:
    """The collection itself tells whether "brown" is mostly Mr Brown or mostly a colour."""
    documents = spot.documents
    if " " in spot.key and documents >= _ESTABLISHED:
        return 1.0
    words = Text(spot.text)
    holding = store.count(words)
    if not holding:
        return 1.0
    if documents < holding * _NOTICEABLE:
        return documents / holding
    return 1 - store.count(AllOf((words,), without=spot.recognised[::-1])) / holding
