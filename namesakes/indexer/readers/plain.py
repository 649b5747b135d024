"""Plain text and Markdown."""

import codecs
import re

from namesakes.indexer.readers.dates import sure_date
from namesakes.indexer.readers.items import Raw
from namesakes.records import Document
from namesakes.text.tables.encoding import decode

_FRONT_MATTER = re.compile(r"\s*+---[ \t]*\n(.{0,10000}?)\n---[ \t]*\n", re.DOTALL)
_HEADING = re.compile(r"\s*+(?:# +(.+)|(.+)\n=+ *$)", re.MULTILINE)
# Browsers read these labels as their Windows supersets, and pages rely on it.
_SUPERSETS = {"iso8859-1": "cp1252", "gb2312": "gb18030", "shift_jis": "cp932", "euc_kr": "cp949"}
_LEGACY = ("cp", "iso", "gb", "big5", "euc", "koi8", "mac", "shift", "tis")


def decode_page(data: bytes, label: str | None) -> str:
    """A declared charset counts only if it is a real one, and the bytes are not Unicode."""
    try:
        name = codecs.lookup(label or "").name
    except LookupError:
        name = ""
    return decode(data, _SUPERSETS.get(name, name) if name.startswith(_LEGACY) else None)


def with_newlines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def parse_plain(raw: Raw) -> Document:
    text = with_newlines(decode_page(raw.data, raw.charset))
    if raw.kind != "markdown":
        return Document(raw.id, text)
    front = _FRONT_MATTER.match(text)
    pairs = re.findall(r"^(\w+): *(.+)", front[1] if front else "", re.MULTILINE)
    meta = {key: value.strip("\"' ") for key, value in pairs}
    heading = _HEADING.match(text, front.end() if front else 0)
    title = meta.pop("title", "") or (heading[1] or heading[2] if heading else "").strip("# ")
    if date := sure_date(meta.get("date")):
        del meta["date"]
    return Document(raw.id, text, title, date=date, meta=meta)
