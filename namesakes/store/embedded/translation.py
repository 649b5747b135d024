"""Queries in Tantivy's terms."""

from collections.abc import Iterator

import tantivy
from tantivy import FieldType, Occur

from namesakes.store import derived
from namesakes.store.analysis import readings
from namesakes.store.embedded.schema import VALUE_MARK, facet_field, schema
from namesakes.store.query import AllOf, AnyOf, Dated, Facet, Mentions, Query, Text

_FEW_VALUES = 4
_LONG_PHRASE = 12  # words
_SELECTIVE = 0.1  # of all documents


def translate(
    query: Query, searcher: tantivy.Searcher, within: tantivy.Query | None = None
) -> tantivy.Query:
    """`within` is a filter that the caller applies anyway.

    Tantivy reads every match of a union's parts, however few the rest of the query lets through.
    Repeating the filter in each part lets it skip.
    """
    match query:
        case Text():
            forms = _readings(query, searcher)
            return _any([_words(tokens, query.slop, searcher) for tokens in forms])
        case Mentions() | Facet():
            return tantivy.Query.const_score_query(_values(query), query.weight)
        case Dated():
            return _unscored(
                tantivy.Query.range_query(
                    schema(), "day", FieldType.Unsigned, query.first, query.last
                )
            )
        case AnyOf():
            parts = [translate(part, searcher, within) for part in query.parts]
            if within is not None and len(parts) > 1:
                parts = [part.and_must_match(within) for part in parts]
            return _any(parts)
        case AllOf():
            if within is None and _reads_widely(query):
                within = _narrowest(query, searcher)
            clauses = [(Occur.Must, translate(part, searcher, within)) for part in query.parts]
            clauses = clauses or [(Occur.Must, within or _unscored(tantivy.Query.all_query()))]
            clauses += [
                (Occur.MustNot, translate(part, searcher, within if _is_open(part) else None))
                for part in query.without
            ]
            clauses += [(Occur.Should, translate(part, searcher)) for part in query.prefer]
            return clauses[0][1] if len(clauses) == 1 else tantivy.Query.boolean_query(clauses)


def _is_open(query: Query) -> bool:
    """Whether it only says what must be missing, and so starts from every document."""
    return isinstance(query, AllOf) and not query.parts


def _reads_widely(query: AllOf) -> bool:
    has_union = any(isinstance(part, AnyOf) for part in _required(query))
    return has_union or any(map(_is_open, query.without))


def _required(query: Query) -> Iterator[Query]:
    if isinstance(query, AllOf):
        for part in query.parts:
            yield from _required(part)
    else:
        yield query


def _narrowest(query: AllOf, searcher: tantivy.Searcher) -> tantivy.Query | None:
    """A required part that few documents match, and that is cheap to read again."""
    least, narrowest = _SELECTIVE * searcher.num_docs, None
    for part in _required(query):
        if isinstance(part, Text):
            forms = _readings(part, searcher)
            tokens = [min(form, key=lambda t: searcher.doc_freq("text", t)) for form in forms]
            field, values = "text", tokens
        elif isinstance(part, Mentions | Facet):
            field, values = _terms(part)
        else:
            continue
        if len(values) <= _FEW_VALUES:
            size = sum(searcher.doc_freq(field, value) for value in values)
            if size < least:
                least, narrowest = size, _unscored(_any_term(field, values))
    return narrowest


def _readings(text: Text, searcher: tantivy.Searcher) -> list[list[str]]:
    """Leaving out the languages that cannot match spares most queries a union."""
    return [
        tokens
        for tokens in readings(text.text)
        if all(searcher.doc_freq("text", token) for token in tokens)
    ]


def _words(tokens: list[str], slop: int, searcher: tantivy.Searcher) -> tantivy.Query:
    if len(tokens) == 1:
        return tantivy.Query.term_query(schema(), "text", tokens[0], "freq")
    if len(set(tokens)) < len(tokens):
        slop = 0  # with any, Tantivy lets one word stand for both of a pair
    # Tantivy checks each word's place in every document that has them all: slow for "a a a …".
    if len(tokens) > _LONG_PHRASE:
        opening = _words(tokens[:_LONG_PHRASE], slop, searcher)
        if not searcher.search(opening, 1, False).hits:
            return tantivy.Query.empty_query()
    return tantivy.Query.phrase_query(schema(), "text", list(tokens), slop)


def _terms(query: Mentions | Facet) -> tuple[str, list[str]]:
    name, values = (
        (query.name, query.values) if isinstance(query, Facet) else (derived.ENTITY, query.entities)
    )
    field, mark = ("names", "") if name == derived.NAME else (facet_field(name), VALUE_MARK)
    return field, [mark + value[: derived.LONGEST_VALUE] for value in values]


def _values(query: Mentions | Facet) -> tantivy.Query:
    return _any_term(*_terms(query))


def _any_term(field: str, values: list[str]) -> tantivy.Query:
    if len(values) > _FEW_VALUES:
        return tantivy.Query.term_set_query(schema(), field, values)
    return _any([tantivy.Query.term_query(schema(), field, value, "basic") for value in values])


def _unscored(query: tantivy.Query) -> tantivy.Query:
    return tantivy.Query.const_score_query(query, 0.0)


def _any(queries: list[tantivy.Query]) -> tantivy.Query:
    if len(queries) < 2:
        return queries[0] if queries else tantivy.Query.empty_query()
    return tantivy.Query.boolean_query([(Occur.Should, query) for query in queries])
