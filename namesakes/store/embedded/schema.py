"""Records in Tantivy's terms."""

from functools import cache, lru_cache

import msgspec
import tantivy

from namesakes.records import Record
from namesakes.store import derived
from namesakes.store.analysis import analyser

# Tantivy would index a value that looks like a date as one.
VALUE_MARK = "="
# Wide enough that no phrase with a little slop bridges it.
_TEXT_BREAK = " | | | "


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
