"""From a grid of cells to named fields."""

from collections.abc import Callable, Iterator, Sequence
from itertools import chain, islice
from typing import Any

from namesakes.records import Problem
from namesakes.text.tables.streams import MAX_COLUMNS

Row = tuple[str, dict[str, Any]]  # its position, such as "line 12", and its fields
Cells = tuple[str, list[Any]]
HEADER_WITHIN = 30  # rows


def find_header(
    rows: Sequence[list[Any]], is_column: Callable[[str], bool]
) -> tuple[int, tuple[int, int]]:
    """The header's index, and its merit: how many headings are known, and how many there are."""
    filled = [[str(cell) for cell in row[:MAX_COLUMNS] if str(cell).strip()] for row in rows]
    known = [sum(len(cell) < 100 and is_column(cell) for cell in row) for row in filled]
    widths = [len(row) for row in filled]
    if not widths:
        return 0, (0, 0)
    # A title row such as "Date:, 4 March" holds a known word too, but is narrower than the table.
    usual = sorted(widths)[len(widths) // 2]
    wide = [i for i, width in enumerate(widths) if width >= usual]
    candidates = [i for i in wide if known[i]] or [i for i, count in enumerate(known) if count]
    best = max(candidates, key=lambda i: known[i]) if candidates else wide[0]
    return best, (known[best], widths[best])


def name_cells(
    file: str, grid: Iterator[Cells | Problem], is_column: Callable[[str], bool]
) -> Iterator[Row | Problem]:
    """Skips title rows, empty rows and repeats of the header."""
    grid = (r for r in grid if isinstance(r, Problem) or not is_blank(r[1]))
    top = list(islice(grid, HEADER_WITHIN))
    start, (known, _) = find_header(
        [[] if isinstance(r, Problem) else r[1] for r in top], is_column
    )
    first = top[start] if top else None
    if first is None or isinstance(first, Problem):
        yield from (row for row in top if isinstance(row, Problem))
        return
    if not known:  # the real header may be what could not be read
        yield from (row for row in top[:start] if isinstance(row, Problem))
    header = first[1]
    if not is_blank(header[MAX_COLUMNS:]):
        yield Problem(file, first[0], f"has more than the limit of {MAX_COLUMNS:,} columns")
        return
    names = _distinct_names(header[:MAX_COLUMNS])
    empty = {name: "" for name, cell in zip(names, header, strict=False) if str(cell).strip()}
    for row in chain(top[start + 1 :], grid):
        if isinstance(row, Problem):
            yield row
            continue
        position, cells = row
        if len(cells) > len(names) and not is_blank(cells[len(names) :]):
            cause = f"{len(cells)} cells under {len(names)} headings; is a separator not quoted?"
            yield Problem(file, position, cause)
        elif cells != header:
            filled = {name: cell for name, cell in zip(names, cells, strict=False) if cell != ""}
            yield position, empty | filled


def is_blank(cells: list[Any]) -> bool:
    return cells.count("") == len(cells) or not any(str(cell).strip() for cell in cells)


def _distinct_names(header: list[Any]) -> list[str]:
    names: dict[str, None] = {}
    for number, cell in enumerate(header, 1):
        name = str(cell).strip() or f"column {number}"
        names[f"{name} (column {number})" if name in names else name] = None
    return list(names)
