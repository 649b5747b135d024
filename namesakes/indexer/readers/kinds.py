"""What kind of file this is: by its content where that is telling, else by its name."""

import re
from collections.abc import Callable

from namesakes.indexer.readers.columns import is_text_heading
from namesakes.indexer.readers.plain import with_newlines
from namesakes.text.tables import JSON_SUFFIXES, is_json
from namesakes.text.tables.delimited import find_separator
from namesakes.text.tables.encoding import decode
from namesakes.text.tables.streams import File

# Kinds that simply hold no document; each is the reason for skipping it.
IMAGE, MEDIA, ASSET, ROBOTS = "image", "audio or video", "script, style or font", "robots.txt"
FEED, EMPTY = "feed or sitemap", "empty file"
NO_DOCUMENT = {IMAGE, MEDIA, ASSET, ROBOTS, FEED, EMPTY}

_MAGIC = {
    "warc": rb"\s*WARC/\d|filedesc://",
    "pdf": rb"\s*%PDF-",
    "zip": rb"PK\x03\x04|PK\x05\x06",
    IMAGE: rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP|\0\0\x01\0|....ftyp(?:avif|heic)",
    MEDIA: rb"ID3[\x02-\x04]|OggS\0|fLaC\0|RIFF....(?:WAVE|AVI )|....ftyp|\x1aE\xdf\xa3",
    ASSET: rb"wOF[F2]\0|wOF[F2]OTTO",
    "unsupported": rb"\{\\rtf|%!PS",
}
_SUFFIXES = {
    suffix: kind
    for kind, suffixes in {
        "html": ".html .htm .xhtml .shtml",
        "markdown": ".md .markdown",
        "rows": f".csv .tsv .tab .psv {' '.join(JSON_SUFFIXES)}",
        "workbook": ".xlsx .xlsm .xls .ods",
        "mail": ".eml",
        "mbox": ".mbox",
        "pdf": ".pdf",
        "zip": ".zip .docx",
        "warc": ".warc .wet .wat .arc",
        IMAGE: ".png .jpg .jpeg .gif .svg .ico .webp .bmp",
        MEDIA: ".mp3 .mp4 .wav .mov .avi .webm .swf",
        ASSET: ".css .js .mjs .map .woff .woff2 .ttf .otf .eot .webmanifest",
    }.items()
    for suffix in suffixes.split()
}
_PREAMBLE = r"(?:\s|<\?.*?>|<!--.*?-->)*+"
_MARKUP = {
    "html": r"<(?:!doctype html|html|head|body|meta|title|script|link|div|p|h[1-6]|table|center"
    r"|article|section|main|a|font|style|base|br|span|ul)[\s>/]",
    IMAGE: r"<(?:!doctype )?svg",
    FEED: r"<(?:rss|feed|urlset|sitemapindex|rdf:RDF|rsd|oembed|opensearchdescription)\b",
}
_MAIL_HEADER = re.compile(r"^(from|to|date|subject|message-id|received|mime-version):", re.I | re.M)
_CONTROL = re.compile(r"[\x01-\x08\x0e-\x1a\x1c-\x1f]")


def kind_of_content(head: bytes) -> str | None:
    """None for text that could be anything."""
    for kind, magic in _MAGIC.items():
        if re.match(magic, head, re.DOTALL):
            return kind
    # Marks of a kind are ASCII, so only UTF-16 needs real decoding.
    start = head[:4096].removeprefix(b"\xef\xbb\xbf")
    text = decode(start) if b"\0" in start else start.decode("latin-1")
    if not text.strip() and len(head) <= 4096:
        return EMPTY
    if len(_CONTROL.findall(text)) > max(len(text) // 50, 1) or text.count("\0") * 8 > len(text):
        return "binary"
    for kind, tag in _MARKUP.items():
        if re.match(_PREAMBLE + tag, text, re.DOTALL | re.IGNORECASE):
            return kind
    return None


def kind_by_name(name: str) -> str | None:
    """wget keeps the query in a file's name: "style.css?v=2"."""
    base = name.lower().split("?")[0].rsplit("/", 1)[-1].removesuffix(".gz")
    return ROBOTS if base == "robots.txt" else _SUFFIXES.get(base[base.rfind(".") :])


def kind_of(file: File, is_column: Callable[[str], bool]) -> str:
    named, found = kind_by_name(file.name), kind_of_content(file.head)
    if named and found in ("binary", "zip") and named in ("workbook", IMAGE, MEDIA, ASSET):
        return named
    if named and found == "html" and named in ("markdown", "rows", ROBOTS, ASSET):
        return named
    if found or named:
        return found or ("rows" if named == "workbook" else named or "")
    text = with_newlines(decode(file.head[:8192]))
    if is_json(file):
        return "rows"
    top = text.partition("\n\n")[0]
    headers = {header.lower() for header in _MAIL_HEADER.findall(top)}
    if text.startswith("From ") and len(headers) > 1:
        return "mbox"
    if len(headers) > 2 and file.suffix != ".txt" and re.match(r"[\w-]+:", text):
        return "mail"
    if file.suffix != ".txt" and re.search(r"<(?:html|body)[\s>]", text, re.IGNORECASE):
        return "html"
    if text.startswith("<?xml"):
        return "unsupported"
    return "rows" if _is_table(file, is_column) else "text"


def _is_table(file: File, is_column: Callable[[str], bool]) -> bool:
    """A spreadsheet saved as .txt, or piped in."""
    separator, rows = find_separator(file, is_column)
    if len(rows) < 2:
        return False
    header, piped = rows[0], file.name == "stdin"
    if len(header) < 2:
        return piped and is_text_heading(header[0])
    if sum(len(row) == len(header) for row in rows) < max(2, 0.6 * len(rows)):
        return False
    if separator != "\t" and all(cell.startswith(" ") for cell in header[1:]):
        return sum(map(is_column, header)) * 2 > len(header)  # or it is prose with commas
    if piped and all(len(cell.split()) < 4 for cell in header):
        return True
    return any(map(is_text_heading, header)) or sum(map(is_column, header)) > 1
