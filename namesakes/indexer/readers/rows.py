"""Rows to documents. A first pass settles what only a whole column can tell."""

from collections import Counter
from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any

from namesakes.errors import BadRequest
from namesakes.indexer.readers import columns
from namesakes.indexer.readers.columns import Path, value_at
from namesakes.indexer.readers.dates import order_shown_by, read_date
from namesakes.indexer.readers.fields import as_label, as_language, as_mentions, as_text
from namesakes.indexer.readers.ids import RowIds, digest
from namesakes.indexer.readers.items import (
    MAX_TEXT,
    TOO_LONG,
    Columns,
    Parsed,
    ReadOptions,
    Skipped,
)
from namesakes.indexer.readers.nesting import unnest
from namesakes.indexer.readers.ratings import find_scale, read_rating, stars
from namesakes.records import Document, Problem
from namesakes.text.tables import Row
from namesakes.text.tables.streams import MAX_COLUMNS

Rows = Callable[[], Iterator[Row | Problem]]
_SAMPLE = 500  # rows that give the first idea of the columns


def read_table(
    rows: Rows, file: str, source: str, options: ReadOptions, part: str = ""
) -> Iterator[Parsed | Columns]:
    """`rows` is called more than once. `part` names a sheet. Raises `BadRequest`."""

    def flat() -> Iterator[Row | Problem]:
        return unnest(rows(), options.fields.get("text"))

    paths = _paths(islice((row for row in flat() if not isinstance(row, Problem)), _SAMPLE))
    if not paths:
        yield from (row for row in flat() if isinstance(row, Problem))
        return
    try:
        table = _Table(paths, file + part, source, options)
    except columns.NoTextColumn:  # it may only come later
        paths = _paths(flat())
        table = _Table(paths, file + part, source, options)
    while not table.survey(flat()):
        table = _Table(paths, file + part, source, options)
    yield table.describe()
    for row in flat():
        if isinstance(row, Problem):
            yield row
            continue
        try:
            yield table.document(row[1])
        except ValueError as error:
            yield Problem(file, row[0], str(error))


def _paths(rows: Iterator[Row | Problem]) -> dict[Path, None]:
    paths: dict[Path, None] = {}
    for row in rows:
        if not isinstance(row, Problem) and len(paths) < MAX_COLUMNS:
            paths.update(dict.fromkeys(columns.paths_in(row[1])))
    return paths


class _Table:
    def __init__(self, paths: dict[Path, None], file: str, source: str, options: ReadOptions):
        self.paths, self.file, self.source, self.options = paths, file, source, options
        self.mapping, self.reviews = self._map()
        self.ids = RowIds()
        self.order = options.date_order
        self.scale = options.rating_scale or 5

    def _map(self) -> tuple[dict[str, Path], bool]:
        reviews = bool(self.options.product or self.options.rating_scale)
        return columns.map_columns(self.paths, self.options.fields, reviews=reviews)

    def survey(self, rows: Iterator[Row | Problem]) -> bool:
        """False if later rows brought columns that change the mapping."""
        keys: set[str] = set()
        ratings: Counter[float] = Counter()
        orders: dict[str | None, tuple[str, Any]] = {}
        rating, date = self.mapping.get("rating"), self.mapping.get("date")
        for item in rows:
            if isinstance(item, Problem):
                continue
            position, row = item
            if not keys.issuperset(row) and len(keys) < MAX_COLUMNS:
                keys.update(row)
                self.paths.update(dict.fromkeys(columns.paths_in(row)))
            self.ids.note(*self._identity(row), row)
            if not value_at(row, self.mapping["text"]):
                continue  # such as a row of totals
            if rating and (found := read_rating(value_at(row, rating))) and not found[1]:
                ratings[round(found[0], 1)] += 1
            if date and (order := order_shown_by(written := value_at(row, date))):
                orders.setdefault(order, (position, written))
        if self._map() != (self.mapping, self.reviews):
            return False
        if rating and not self.options.rating_scale:
            self.scale = columns.stated_scale(rating) or find_scale(
                ratings, columns.is_vote(rating)
            )
        if not self.order and len(shown := orders.keys() & {"dmy", "mdy"}) == 1:
            self.order = shown.pop()
        if not self.order and "either" in orders:
            position, written = orders["either"]
            raise BadRequest(
                f"{position}: the date {written} may have the day or the month first; "
                "say which with --date-order dmy or --date-order mdy"
            )
        return True

    def describe(self) -> Columns:
        notes = [f"ratings out of {self.scale:g}"] if self.scale not in (1, 5) else []
        if self.order and "date" in self.mapping:
            notes.append(f"dates with the {'day' if self.order == 'dmy' else 'month'} first")
        mapping = {field: ".".join(path) for field, path in self.mapping.items()}
        return Columns(self.file, mapping, tuple(notes))

    def _identity(self, row: dict[str, Any]) -> tuple[str, tuple[Any, ...]]:
        column = self.mapping.get
        product = as_label(value_at(row, column("product")))
        content = (str(value_at(row, column("text"))), as_label(value_at(row, column("title"))))
        given = as_label(value_at(row, column("id")))
        # A URL outlives edits to the text.
        key = given or digest(self.file, as_label(value_at(row, column("url"))) or content, product)
        return key, (*content, product)

    def document(self, row: dict[str, Any]) -> Document | Skipped:
        """Raises `ValueError`."""
        given = {field: value_at(row, path) for field, path in self.mapping.items()}
        get, options = given.get, self.options
        text, title = as_text(get("text"), "text"), as_text(get("title"), "title")
        if len(title) + len(text) > MAX_TEXT:
            raise ValueError(TOO_LONG)
        product = as_label(get("product")) or options.product
        rated = read_rating(get("rating"))
        is_review = bool(product or rated)
        # A table in our own columns may mix reviews with other documents.
        is_review |= self.reviews and not self.paths.keys() & {("product",), ("rating",)}
        if not text.strip():
            if is_review:
                return Skipped("empty review")
            if self.mapping["text"][0] not in row:
                raise ValueError(f"has no {'.'.join(self.mapping['text'])!r} field")
            if not title.strip():
                return Skipped("empty record")
        read: dict[str, Any] = {
            "url": as_label(get("url")),
            "date": read_date(get("date"), self.order),
            "lang": as_language(get("lang")),
            "rating": self._stars(*rated) if rated else None,
            "mentions": None,
        }
        marks = get("mentions")
        if not _are_handles(marks):
            read["mentions"] = as_mentions(marks, title, text)
        meta = dict(row)
        for field, path in self.mapping.items():
            # What could not be understood is kept as it was.
            if read.get(field, "") is not None or given[field] in (None, ""):
                columns.without(meta, path)
        read["lang"] = read["lang"] or options.lang
        return Document(
            id=options.id_prefix + self.ids.id_of(*self._identity(row), row),
            text=text,
            title=title,
            product=product,
            meta=meta,
            source=self.source,
            is_review=is_review,
            **read,
        )

    def _stars(self, number: float, stated_scale: float | None) -> float:
        scale = stated_scale or self.scale
        if (rating := stars(number, scale)) is None:
            raise ValueError(
                f"the rating {number:g} is not between 0 and {scale:g}; "
                "--rating-scale sets the best rating, and --field rating= ignores the column"
            )
        return float(rating)


def _are_handles(value: Any) -> bool:
    """Social-media exports have a column of @mentions, which are no offsets."""
    if isinstance(value, str):
        return value.startswith(("@", "['", '["'))
    return isinstance(value, list) and bool(value) and all(isinstance(v, str) for v in value)
