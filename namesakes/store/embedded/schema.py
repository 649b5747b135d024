"""Records and queries in Tantivy's terms."""

from functools import cache, lru_cache

import msgspec
import tantivy
from tantivy import FieldType, Occur

from namesakes.records import Record
from namesakes.store import derived
from namesakes.store.analysis import analyser, readings
from namesakes.store.query import AllOf, AnyOf, Dated, Facet, Mentions, Query, Text

# Tantivy would index a value that looks like a date as one.
VALUE_MARK = "="
# Wide enough that no phrase with a little slop bridges it.
_TEXT_BREAK = " | | | "
_FEW_VALUES = 4


@cache
def schema() -> tantivy.Schema:
    builder = tantivy.SchemaBuilder()
    builder.add_unsigned_field("n", indexed=True, fast=True)
    builder.add_text_field("id", stored=True, fast=True, tokenizer_name="raw", index_option="basic")
    builder.add_text_field("text", tokenizer_name="whitespace")
    builder.add_text_field("names", tokenizer_name="raw", index_option="basic")
    builder.add_json_field("facets", fast=True, tokenizer_name="raw", index_option="basic")
    builder.add_unsigned_field("day", fast=True)
    builder.add_float_field("confidence", fast=True)
    return builder.build()


def facet_field(name: str) -> str:
    """In hexadecimal, no facet's name can be read as a path."""
    return f"facets.{_facet_key(name)}"


@lru_cache
def _facet_key(name: str) -> str:
    return "f" + name[: derived.LONGEST_VALUE].encode().hex()


def as_json(n: int, record: Record) -> str:
    facets = derived.facets_of(record)
    fields = {
        "n": n,
        "id": record.id,
        "text": _TEXT_BREAK.join(map(analyser(record.lang).spaced, derived.texts_of(record))),
        "names": facets.pop(derived.NAME, []),  # never counted, so spared a column
        "facets": {
            _facet_key(name): [VALUE_MARK + value for value in values]
            for name, values in facets.items()
        },
    }
    if (day := derived.day_of(record)) is not None:
        fields["day"] = day
    if (confidence := derived.confidence_of(record)) is not None:
        fields["confidence"] = float(confidence)
    return msgspec.json.encode(fields).decode()


def translate(query: Query, searcher: tantivy.Searcher) -> tantivy.Query:
    match query:
        case Text():
            return _any(
                [
                    _words(tokens, query.slop)
                    for tokens in readings(query.text)
                    # Leaving out the languages that cannot match spares most queries a union.
                    if all(searcher.doc_freq("text", token) for token in tokens)
                ]
            )
        case Mentions():
            return _facet(Facet(derived.ENTITY, query.entities, query.weight))
        case Facet():
            return _facet(query)
        case Dated():
            days = tantivy.Query.range_query(
                schema(), "day", FieldType.Unsigned, query.first, query.last
            )
            return tantivy.Query.const_score_query(days, 0.0)
        case AnyOf():
            return _any([translate(part, searcher) for part in query.parts])
        case AllOf():
            clauses = [
                (occur, translate(part, searcher))
                for occur, parts in (
                    (Occur.Must, query.parts),
                    (Occur.MustNot, query.without),
                    (Occur.Should, query.prefer),
                )
                for part in parts
            ]
            if not query.parts:
                everything = tantivy.Query.const_score_query(tantivy.Query.all_query(), 0.0)
                clauses.append((Occur.Must, everything))
            return clauses[0][1] if len(clauses) == 1 else tantivy.Query.boolean_query(clauses)


def _words(tokens: list[str], slop: int) -> tantivy.Query:
    if len(tokens) == 1:
        return tantivy.Query.term_query(schema(), "text", tokens[0], "freq")
    if len(set(tokens)) < len(tokens):
        slop = 0  # with any, Tantivy lets one word stand for both of a pair
    return tantivy.Query.phrase_query(schema(), "text", list(tokens), slop)


def _facet(facet: Facet) -> tantivy.Query:
    field, mark = (
        ("names", "") if facet.name == derived.NAME else (facet_field(facet.name), VALUE_MARK)
    )
    values = [mark + value[: derived.LONGEST_VALUE] for value in facet.values]
    if len(values) > _FEW_VALUES:
        found = tantivy.Query.term_set_query(schema(), field, values)
    else:
        found = _any([tantivy.Query.term_query(schema(), field, v, "basic") for v in values])
    return tantivy.Query.const_score_query(found, facet.weight)


def _any(queries: list[tantivy.Query]) -> tantivy.Query:
    if len(queries) < 2:
        return queries[0] if queries else tantivy.Query.empty_query()
    return tantivy.Query.boolean_query([(Occur.Should, query) for query in queries])
