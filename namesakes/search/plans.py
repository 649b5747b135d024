"""A query once it is understood, and the store queries that follow from it."""

from itertools import islice

from msgspec import Struct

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
    _best: dict[Query, Matches] = {}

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
        if self.request.query.strip() and not (self.names or self.words or self.excluded):
            return NOTHING
        parts = [part for name in self.names for part in self._meaning(name)]
        # How often a document names someone says how much it is about them.
        prefer = [Text(term.text) for name in self.names if name.selected for term in name.terms]
        if not self.names and not self.words:
            prefer = [Text(entity.name.rpartition(" ")[2]) for entity in self.selections]
        return self._with_the_rest(parts, prefer)

    @property
    def unassigned(self) -> Query:
        """The documents that hold a name of the query, but have no entity that answers to it."""
        if not self.names:
            return NOTHING
        strays = [_stray(name) for name in self.names]
        if len(strays) == 1:
            return self._with_the_rest(strays, [])
        each = [
            AnyOf((*self._meaning(n), stray)) for n, stray in zip(self.names, strays, strict=True)
        ]
        return self._with_the_rest([*each, AnyOf(tuple(strays))], [])

    def find(self, query: Query, limit: int, offset: int = 0) -> Matches:
        """By relevance. Choosing and answering often ask the same, and it is looked up once."""
        if offset + limit > BEST:
            return self.store.find(query, limit, offset)
        if query not in self._best:
            self._best[query] = self.store.find(query, BEST)
        best = self._best[query]
        return Matches(best.total, dict(islice(best.scores.items(), offset, offset + limit)))

    def records(self, ids: list[str]) -> list[Outline]:
        """Those that still exist. Choosing and previewing mostly read the same ones."""
        if unread := [id for id in ids if id not in self._records]:
            self._records.update(outlines(self.store, unread))
        return [self._records[id] for id in ids if id in self._records]

    def _meaning(self, name: Spot) -> list[Query]:
        if name.selected:
            each = [Mentions(stored_ids([entity])) for entity in name.selected]
            return [each[0] if len(each) == 1 else AllOf(tuple(each))]
        plain = AllOf(tuple(Text(term.text) for term in name.terms))
        if name.key in self.narrowed:
            return [AllOf((Mentions(stored_ids(self.narrowed[name.key])),), prefer=plain.parts)]
        if name.terms[0].quoted or not name.usual:
            return [plain]
        return [AnyOf((plain, *name.recognised))]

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


def _lacking(stop_word: Term) -> Query:
    """Where it is missed: "door" need not occur in a Dutch document, but must in an English one."""
    return AllOf(without=(Facet("lang", stop_word.stop_word_in), Text(stop_word.text)))


def _stray(name: Spot) -> Query:
    # Ruling out the recognised first leaves few documents in which to check the words' order.
    unrecognised = AllOf(tuple(map(Text, name.key.split())), without=name.recognised)
    selected = Mentions(stored_ids(name.selected))
    return AllOf((unrecognised, name.written), without=(selected,))
