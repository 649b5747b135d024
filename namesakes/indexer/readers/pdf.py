"""PDF files with a text layer."""

import re
from itertools import pairwise

import pypdfium2

from namesakes.indexer.readers.dates import sure_date
from namesakes.indexer.readers.items import Raw
from namesakes.records import Document
from namesakes.text.tables.json_rows import storable
from namesakes.text.tables.streams import MAX_RECORD, Unreadable, too_large

# PDFium puts these where a hyphen split a word over two lines.
_SPLIT_WORD = re.compile("[\x02\ufffe]\n?")
_FINISHED = re.compile(r"\w{4}[.!?:][\"”)]?$|\. \d+$")  # a sentence, or an entry in the contents
_NO_TITLE = re.compile(r"untitled|unspecified|^\(anonymous\)$|\.\w{3,4}$", re.IGNORECASE)


def parse_pdf(raw: Raw) -> Document:
    try:
        pdf = pypdfium2.PdfDocument(raw.data)
        try:
            pages, pictured = _read_pages(pdf)
            info = storable(pdf.get_metadata_dict())
        finally:
            pdf.close()
    except (pypdfium2.PdfiumError, UnicodeError) as error:
        locked = "password" in str(error).lower()
        raise Unreadable("a PDF protected by a password" if locked else "a damaged PDF") from None
    # A scan may have a stamp or a page number as text.
    if not any(pages) or (pictured and all(len(page.split()) < 4 for page in pages)):
        raise Unreadable("a scanned PDF with no text layer; run OCR on it first")
    title = info.get("Title", "").strip()
    return Document(
        raw.id,
        storable("\n\n".join(filter(None, pages))),
        "" if _NO_TITLE.search(title) else title,
        date=sure_date(info.get("CreationDate", "").removeprefix("D:")[:8]),
        meta={"author": info["Author"]} if info.get("Author") else {},
    )


def _read_pages(pdf: pypdfium2.PdfDocument) -> tuple[list[str], int]:
    """Each page's text, and how many pages hold a picture and next to no text."""
    pages, pictured, size = [], 0, 0
    for page in pdf:
        text = page.get_textpage().get_text_range().replace("\r\n", "\n")
        if (size := size + len(text)) > MAX_RECORD:
            raise Unreadable(f"its text is {too_large(MAX_RECORD)}")
        pages.append(_unwrap(_SPLIT_WORD.sub("", text)))
        if len(text) < 100:
            pictured += any(page.get_objects([pypdfium2.raw.FPDF_PAGEOBJ_IMAGE]))
        page.close()
    return pages, pictured


def _unwrap(text: str) -> str:
    """Join a paragraph's lines. A list or a table, whose lines all start afresh, stays as it is."""
    lines = [line.strip() for line in text.strip().splitlines()] or [""]
    margin = max(sorted(map(len, lines))[len(lines) * 3 // 4] * 0.8, 35)
    is_prose = any(line[:1].islower() or line.endswith(".") for line in lines)
    parts = []
    for line, following in pairwise([*lines, ""]):
        runs_on = is_prose and len(line) >= margin and not _FINISHED.search(line[-9:])
        parts += [line, " " if line and following and (runs_on or following[0].islower()) else "\n"]
    return "".join(parts).strip()
