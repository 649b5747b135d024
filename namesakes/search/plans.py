"""A query once it is understood, and the store queries that follow from it."""

from itertools import islice

from msgspec import Struct
from msgspec.structs import replace

from namesakes.records import Entity
from namesakes.search.cards import stored_ids
from namesakes.search.outlines import Outline, outlines
from namesakes.search.parsing import Term
from namesakes.search.request import Request
from namesakes.search.spotting import Spot
from namesakes.store import derived
from namesakes.store.protocol import Store
from namesakes.store.query import AllOf, AnyOf, Dated, Facet, Matches, Mentions, Order, Query, Text

NOTHING = AnyOf(())
BEST = 20  # matches that are read in order to choose
_VERY_COMMON = 10_000  # documents
_LAST_DAY = 99_99_99_99


class Plan(Struct):
    store: Store
    request: Request
    names: list[Spot]
    words: list[Term]  # what is neither a name nor excluded
    excluded: list[Term]
    selections: list[Entity]
    narrowed: dict[str, list[Entity]] = {}  # by key: the choices left by a type or profession
    words_optional: bool = False
    _records: dict[str, Outline] = {}
    _best: dict[tuple[Query, ...], Matches] = {}

    @property
    def query(self) -> Query:
        """What the hits match."""
        return self.unassigned if self.request.unassigned else self.assigned

    @property
    def order(self) -> Order:
        has_words = self.names or self.words or self.selections
        return (
            "newest" if self.request.order == "relevance" and not has_words else self.request.order
        )

    @property
    def stop_words(self) -> list[Term]:
        """The words that say nothing in some language, unless they are all there is."""
        slight = [term for term in self.words if term.stop_word_in]
        return slight if self.names or len(slight) < len(self.words) else []

    @property
    def assigned(self) -> Query:
        return self._assigned([self._meaning(name) for name in self.names])

    def meaning(self, name: Spot, meaning: Query) -> Query:
        """`assigned`, if this name meant that."""
        return self._assigned([meaning if n is name else self._meaning(n) for n in self.names])

    def _assigned(self, meanings: list[Query]) -> Query:
        if self.request.query.strip() and not (self.names or self.words or self.excluded):
            return NOTHING
        # How often a document names someone says how much it is about them.
        prefer = [name.last_word for name in self.names if name.selected]
        if not self.names and not self.words:
            prefer = [Text(entity.name.rpartition(" ")[2]) for entity in self.selections]
        return self._with_the_rest(meanings, prefer)

    @property
    def unassigned(self) -> Query:
        """The documents that hold a name of the query, but have no entity that answers to it."""
        if not self.names:
            return NOTHING
        strays = [_stray(name) for name in self.names]
        if len(strays) == 1:
            return self._with_the_rest(strays, [])
        each = [
            AnyOf((self._meaning(n), stray)) for n, stray in zip(self.names, strays, strict=True)
        ]
        return self._with_the_rest([*each, AnyOf(tuple(strays))], [])

    def find(self, limit: int, offset: int = 0) -> Matches:
        """By relevance. Choosing and answering often ask the same, and it is looked up once."""
        tiers = self._tiers()
        if offset + limit > BEST:
            return _find_in_turn(self.store, tiers, limit, offset)
        if tiers not in self._best:
            self._best[tiers] = _find_in_turn(self.store, tiers, BEST, 0)
        best = self._best[tiers]
        return Matches(best.total, dict(islice(best.scores.items(), offset, offset + limit)))

    def _tiers(self) -> tuple[Query, ...]:
        """`query` in parts that do not overlap, the better first.

        Scoring the three ways in which a very common name matches, all in one, takes twice as long.
        """
        for name in () if self.request.unassigned else self.names:
            if name.documents >= _VERY_COMMON and self._is_expanded(name):
                by_id, by_key = name.recognised
                both = replace(by_key, weight=by_key.weight + by_id.weight)
                others = (AllOf((one,), without=(by_key,)) for one in (name.plain, by_id))
                tiers = AllOf((both,), prefer=(name.last_word,)), AnyOf(tuple(others))
                return tuple(self.meaning(name, tier) for tier in tiers)
        return (self.query,)

    def records(self, ids: list[str]) -> list[Outline]:
        """Those that still exist. Choosing and previewing mostly read the same ones."""
        if unread := [id for id in ids if id not in self._records]:
            self._records.update(outlines(self.store, unread))
        return [self._records[id] for id in ids if id in self._records]

    def _is_expanded(self, name: Spot) -> bool:
        is_open = not name.selected and name.key not in self.narrowed
        return is_open and name.usual and not name.terms[0].quoted

    def _meaning(self, name: Spot) -> Query:
        if self._is_expanded(name):
            return AnyOf((name.plain, *name.recognised))
        if name.selected:
            each = [Mentions(stored_ids([entity])) for entity in name.selected]
            return each[0] if len(each) == 1 else AllOf(tuple(each))
        if name.key in self.narrowed:
            return AllOf((Mentions(stored_ids(self.narrowed[name.key])),), prefer=name.plain.parts)
        return name.plain

    def _with_the_rest(self, parts: list[Query], prefer: list[Text]) -> Query:
        named = {entity.id for name in self.names for entity in name.selected}
        parts = parts + [Mentions(stored_ids([e])) for e in self.selections if e.id not in named]
        texts = [Text(term.text) for term in self.words]
        without: list[Query] = [Text(term.text) for term in self.excluded]
        if self.words_optional:
            prefer = prefer + texts
        elif self.request.any_word and texts:
            parts.append(AnyOf(tuple(texts)))
        else:
            slight = self.stop_words
            parts += [Text(term.text) for term in self.words if term not in slight]
            without += map(_lacking, slight)
            prefer = prefer + [Text(term.text) for term in slight]
        parts += self._filters()
        return AllOf(*(tuple(dict.fromkeys(some)) for some in (parts, without, prefer)))

    def _filters(self) -> list[Query]:
        request = self.request
        filters: list[Query] = [Facet(name, tuple(v)) for name, v in request.facets.items()]
        if request.since or request.until:
            first = derived.day_number(request.since or "") or 0
            last = derived.day_number(request.until or "", unknown=99) or _LAST_DAY
            filters.append(Dated(first, last))
        if not self.names:
            wanted = {derived.TYPE: request.type, derived.PROFESSION: request.profession}
            filters += [Facet(name, (value,)) for name, value in wanted.items() if value]
        return filters


def _find_in_turn(store: Store, tiers: tuple[Query, ...], limit: int, offset: int) -> Matches:
    found = Matches(0, {})
    for tier in tiers:
        if wanted := limit - len(found.scores):
            more = store.find(tier, wanted, max(0, offset - found.total))
            found = Matches(found.total + more.total, found.scores | more.scores)
        else:
            found.total += store.count(tier)
    return found


def _lacking(stop_word: Term) -> Query:
    """Where it is missed: "door" need not occur in a Dutch document, but must in an English one."""
    return AllOf(without=(Facet("lang", stop_word.stop_word_in), Text(stop_word.text)))


def _stray(name: Spot) -> Query:
    # Ruling out the key first, in each branch, leaves few documents in which to check word order.
    by_id, by_key = name.recognised
    unrecognised = AllOf((name.last_word,), without=(by_key,))
    written = AnyOf(tuple(AllOf((unrecognised, form)) for form in name.written))
    return AllOf((written,), without=(by_id, Mentions(stored_ids(name.selected))))
