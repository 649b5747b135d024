"""Word documents (DOCX)."""

import zipfile
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from defusedxml import DefusedXmlException, ElementTree

from namesakes.indexer.readers.dates import sure_date
from namesakes.indexer.readers.items import Raw
from namesakes.records import Document
from namesakes.text.tables.streams import MAX_RECORD, MAX_VALUES, Unreadable, too_large
from namesakes.text.tables.workbook import open_zip

_PARTS = ("word/document.xml", "word/footnotes.xml", "word/endnotes.xml")
_CHARACTERS = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_NOT_SHOWN = {"pPr", "del", "moveFrom", "Fallback"}


def parse_word(raw: Raw) -> Document:
    with open_zip(raw.data) as archive:
        try:
            text = "".join(piece for name in _PARTS for piece in _pieces(_xml(archive, name)))
            about = {_name(e): (e.text or "").strip() for e in _xml(archive, "docProps/core.xml")}
        except DefusedXmlException:
            raise Unreadable("defines XML entities, which are not expanded") from None
        except Unreadable:
            raise
        except Exception:  # damage shows in many ways, from the ZIP, its codec or the XML
            raise Unreadable("a damaged Word document") from None
    return Document(
        raw.id,
        "\n\n".join(filter(None, (part.strip() for part in text.split("\n\n")))),
        about.get("title", ""),
        date=sure_date(about.get("created")),
        meta={"author": about["creator"]} if about.get("creator") else {},
    )


def _xml(archive: zipfile.ZipFile, name: str) -> Element:
    if name not in archive.namelist():
        return Element("absent")
    if archive.getinfo(name).file_size > MAX_RECORD:
        raise Unreadable(f"its text is {too_large(MAX_RECORD)}")
    data = archive.read(name)
    if data.count(b"<") > MAX_VALUES:
        raise Unreadable(f"has more than the limit of {MAX_VALUES:,} tags")
    root: Element = ElementTree.fromstring(data)
    return root


def _name(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def _pieces(element: Element) -> Iterator[str]:
    """The text with tracked changes accepted, and a table's cells parted by tabs."""
    for child in element:
        name = _name(child)
        if name == "t":
            yield child.text or ""
        elif name in _CHARACTERS:
            yield _CHARACTERS[name]
        elif name == "tr":
            cells = (" ".join("".join(_pieces(cell)).split()) for cell in child)
            yield "\t".join(filter(None, cells)) + "\n"
        elif name not in _NOT_SHOWN:
            yield from _pieces(child)
            if name in ("p", "tbl"):
                yield "\n\n"
