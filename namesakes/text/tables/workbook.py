"""Spreadsheets: xlsx, xls and ods."""

import datetime
import io
import zipfile
from collections.abc import Callable, Iterator
from typing import Any

lazy from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from namesakes.records import Problem
from namesakes.text.tables.grid import Cells, Row, is_blank, name_cells
from namesakes.text.tables.streams import MAX_FILE, File, UnpacksTooFar, Unreadable, allowance


def open_zip(data: bytes, limit: int | None = None) -> zipfile.ZipFile:
    """An office file's container, refused if it would unpack to too much."""
    limit = limit or allowance(len(data))
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
    except zipfile.BadZipFile, NotImplementedError, ValueError:
        raise Unreadable("the ZIP container is damaged or cut short") from None
    if sum(member.file_size for member in archive.infolist()) > limit:
        raise UnpacksTooFar(limit)
    return archive


def read_workbook(file: File, is_column: Callable[[str], bool]) -> Iterator[Row | Problem]:
    for rows in read_sheets(file, is_column).values():
        yield from rows()


def read_sheets(
    file: File, is_column: Callable[[str], bool]
) -> dict[str, Callable[[], Iterator[Row | Problem]]]:
    """For each visible sheet, a function that gives its rows."""
    data = file.read(MAX_FILE)
    if data.startswith(b"PK"):
        open_zip(data, file.limit)
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        names = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
        sheets = {name: book.get_sheet_by_name(name, load_merged_cells=False) for name in names}
    except CalamineError as error:
        raise Unreadable(f"not a readable workbook ({error})") from None

    def reader(name: str) -> Callable[[], Iterator[Row | Problem]]:
        def grid() -> Iterator[Cells]:
            for number, cells in enumerate(sheets[name].iter_rows(), 1):
                if not is_blank(cells):
                    yield f"sheet {name}, row {number}", [_plain(cell) for cell in cells]

        return lambda: name_cells(file.name, grid(), is_column)

    return {name: reader(name) for name, sheet in sheets.items() if sheet.height}


def _plain(cell: Any) -> Any:
    if isinstance(cell, float):
        return int(cell) if cell.is_integer() and abs(cell) < 2**53 else cell
    if isinstance(cell, datetime.date | datetime.time):
        return cell.isoformat()
    return str(cell) if isinstance(cell, datetime.timedelta) else cell
