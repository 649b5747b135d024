"""The documents of someone else's Elasticsearch index, as rows for `add`."""

from collections.abc import Iterator, Mapping
from typing import Any

from namesakes.errors import BadRequest
from namesakes.indexer.readers.columns import map_columns, paths_in
from namesakes.indexer.readers.ids import digest
from namesakes.store.elastic.foreign import FIELD, ForeignIndex, Hit, Hits

Row = dict[str, Any]

# A field that happens to be called "id" or "rating" makes no key and no review.
_GUESSED = ("text", "title", "url", "date", "lang")
_ONLY_GIVEN = ("id", "product", "rating")


def choose_fields(site: ForeignIndex, given: Mapping[str, str]) -> dict[str, str]:
    """Theirs for each of ours; "" where there is none."""
    if unknown := given.keys() - {*_GUESSED, *_ONLY_GIVEN}:
        raise BadRequest(
            f"--field: {min(unknown)!r} is not one of {', '.join(_GUESSED + _ONLY_GIVEN)}"
        )
    found = [*site.mapped_fields(), *(path for one in site.sample() for path in paths_in(one))]
    paths = {tuple(".".join(path).split(".")): None for path in found if path[0] != FIELD}
    mapping, _ = map_columns(paths, {**dict.fromkeys((*_ONLY_GIVEN, "mentions"), ""), **given})
    return {ours: ".".join(mapping.get(ours, ())) for ours in _GUESSED + _ONLY_GIVEN}


class SiteRows:
    """Can be gone through more than once. Every row has its own ID."""

    def __init__(self, hits: Hits, fields: Mapping[str, str]) -> None:
        self._hits = hits
        self.fields = {ours: theirs for ours, theirs in fields.items() if theirs}
        # Indices behind an alias may share an ID. The first by name keeps it as it is.
        self._owners: dict[str, tuple[str, str, str]] = {}
        self.with_text = 0
        for hit in hits():
            row, place = self._row(hit), _place(hit)
            self._owners[row["id"]] = min(place, self._owners.get(row["id"], place))
            self.with_text += bool(row["text"].strip())

    def __iter__(self) -> Iterator[tuple[Hit, Row]]:
        for hit in self._hits():
            row, place = self._row(hit), _place(hit)
            if self._owners[row["id"]] != place or not row["id"]:
                row["id"] += f"~{digest(place)}"
            yield hit, row

    def _row(self, hit: Hit) -> Row:
        row: Row = {"title": ""}
        for ours, theirs in self.fields.items():
            values = _values(hit.source, theirs)
            is_text = ours in ("text", "title")
            row[ours] = "\n\n".join(map(str, values)) if is_text else next(values, None)
        return row | {"id": str(hit.id if row.get("id") is None else row["id"]).strip()}


def _place(hit: Hit) -> tuple[str, str, str]:
    return hit.index, hit.routing or "", hit.id


def _values(value: Any, path: str) -> Iterator[Any]:
    """As the server reads it: any level may be a list, and `a.b` may be one key or two."""
    if isinstance(value, list):
        for item in value:
            yield from _values(item, path)
    elif isinstance(value, dict):
        for key, item in value.items():
            if f"{path}.".startswith(f"{key}."):
                yield from _values(item, path[len(key) + 1 :])
    elif value is not None and not path:
        yield value
