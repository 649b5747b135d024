"""Records inside records: {"data": [...]}, or a product with its reviews."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from namesakes.indexer.readers import columns
from namesakes.records import Problem
from namesakes.text.tables import Row, column_key

_MOST_INHERITED = 20_000  # characters a field: every inner record gets a copy
_LIKE_AN_ID = re.compile(r"[\d/]")
_is_text = lru_cache(maxsize=4096)(columns.is_text_heading)


def unnest(rows: Iterator[Row | Problem], text_column: str | None) -> Iterator[Row | Problem]:
    """Put a list of records in place of the row that only wraps it."""
    for item in rows:
        if isinstance(item, Problem):
            yield item
            continue
        position, row = item
        if table := _as_table(row, text_column):
            yield from ((f"{position}, row {n}", record) for n, record in enumerate(table, 1))
        elif found := _inner_records(row, text_column):
            path, records = found
            around = _context(row, path)
            for number, record in enumerate(records, 1):
                yield f"{position}, {path[-1]} {number}", around | record
        else:
            yield item


def _as_table(row: dict[str, Any], text_column: str | None) -> list[dict[str, Any]]:
    """A whole table in one object: as pandas writes it, or as records under their IDs."""
    names, data = row.get("columns"), row.get("data")
    if type(names) is list and type(data) is list and all(type(cells) is list for cells in data):
        return [dict(zip(map(str, names), cells, strict=False)) for cells in data]
    first = next(iter(row.values()), None)
    if type(first) is not dict or not all(type(value) is dict for value in row.values()):
        return []
    if all(map(str.isdigit, first)) and all(one.keys() == first.keys() for one in row.values()):
        return [{name: column[key] for name, column in row.items()} for key in first]
    if all(map(_LIKE_AN_ID.search, row)) and not _has_text(row, text_column):
        return [{"id": key} | record for key, record in row.items()]
    return []


def _inner_records(
    row: dict[str, Any], text_column: str | None, depth: int = 0
) -> tuple[columns.Path, list[dict[str, Any]]] | None:
    if (text_column or "text") in row:
        return None
    for key, value in row.items():
        if type(value) is dict and depth < 2:
            found = _inner_records(value, text_column, depth + 1)
            if found and not _has_text(row, text_column):
                return (key, *found[0]), found[1]
        elif type(value) is list and all(type(record) is dict for record in value):
            if column_key(key) == "reviews":
                return (key,), value
            holds_text = any(_has_text(record, text_column) for record in value[:20])
            if holds_text and not _has_text(row, text_column):
                return (key,), value
            # The only long list in a file: its columns are the ones to show the user.
            if len(value) > 1 and not text_column and len(row) == 1:
                return (key,), value
    return None


def _has_text(row: dict[str, Any], text_column: str | None) -> bool:
    names = (
        ".".join(path)
        for path in columns.paths_in(row)
        if isinstance(columns.value_at(row, path), str)
    )
    return text_column in names if text_column else any(map(_is_text, names))


def _context(row: dict[str, Any], path: columns.Path) -> dict[str, Any]:
    """What each inner record inherits. A wrapper's paging and status fields are left behind."""
    if "review" not in column_key(path[-1]) and "product" not in row:
        return {}
    rest = dict(row)
    columns.without(rest, path)
    rest = {key: value for key, value in rest.items() if len(str(value)) <= _MOST_INHERITED}
    context = {key: value for key, value in rest.items() if type(value) is dict}
    plain = {key: value for key, value in rest.items() if key not in context}
    return context | {columns.PARENT: plain} if plain else context
