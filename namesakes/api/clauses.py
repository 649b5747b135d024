"""A query's meaning in the query DSL of Elasticsearch and OpenSearch."""

from collections.abc import Iterable, Sequence
from typing import Any

from namesakes.search.results import ExpandedName, Expansion, Meaning

Clause = dict[str, Any]
ENTITIES_FIELD = "namesakes.entities"


class Rewrite(Expansion):
    """An expansion, with the clauses that search by it."""

    choices: list[Meaning]  # those of the first name that is still open, else of the first name
    clause: Clause  # the whole query
    filter: Clause  # the selected entities alone, to go with one's own query for `rest`


def with_clauses(expansion: Expansion, fields: Sequence[str] = ()) -> Rewrite:
    """Words are sought in `fields` ("title^2", "body"), by default in the index's default ones."""

    def words(text: str, **how: str) -> Clause:
        where = {"fields": [fields] if isinstance(fields, str) else list(fields)} if fields else {}
        # Lenient, so that a number or date among the fields does not fail the query.
        return {"multi_match": {"query": text, **where, **how, "lenient": True}}

    def anyone_called(name: ExpandedName) -> Clause:
        written = words(name.text, type="cross_fields", operator="and")
        return {"bool": {"should": [written, _mentions(name.choices)], "minimum_should_match": 1}}

    selected = [_mentions([meaning]) for meaning in expansion.selections]
    rest = [words(phrase, type="phrase") for phrase in expansion.phrases]
    if expansion.words:
        # One clause for all: alone, a stop word that the field drops would match nothing.
        operator = "or" if expansion.words_optional else "and"
        rest.append(words(" ".join(expansion.words), type="cross_fields", operator=operator))
    required = [anyone_called(name) for name in expansion.names if not name.selected]
    preferred = [words(name.text) for name in expansion.names if name.selected]
    (preferred if expansion.words_optional else required).extend(rest)
    parts = {
        "filter": selected,
        "must": required,
        "should": preferred,
        "must_not": [words(text, type="phrase") for text in expansion.excluded],
    }
    clause: Clause = {"bool": {occur: some for occur, some in parts.items() if some}}
    if not clause["bool"]:
        clause = {"match_none" if expansion.query.strip() else "match_all": {}}
    return Rewrite(
        **{name: getattr(expansion, name) for name in expansion.__struct_fields__},
        choices=min(expansion.names, key=_is_settled).choices if expansion.names else [],
        clause=clause,
        filter={"bool": {"filter": selected}} if selected else {"match_all": {}},
    )


def _is_settled(name: ExpandedName) -> bool:
    return bool(name.selected) or len(name.choices) < 2


def _mentions(meanings: Iterable[Meaning]) -> Clause:
    return {"terms": {ENTITIES_FIELD: [id for meaning in meanings for id in meaning.ids]}}
