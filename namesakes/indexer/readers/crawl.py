"""WARC, WET and ARC files."""

import contextlib
import io
import re
from collections.abc import Iterator
from typing import Any

lazy import brotli
lazy from warcio.archiveiterator import ArchiveIterator

from namesakes.indexer.readers import kinds
from namesakes.indexer.readers.items import Raw, Skipped
from namesakes.records import Problem
from namesakes.text.tables.streams import MAX_RECORD, File, Unreadable, too_large

_CUT_SHORT = "the file is cut short"
_CAPTURES = ("response", "resource", "conversion")
_WORD = "application/vnd.openxmlformats-officedocument.wordprocessingml"
_MEDIA_TYPES = {
    "html": r"text/html|application/xhtml",
    kinds.IMAGE: r"image/",
    kinds.MEDIA: r"audio/|video/|.*shockwave",
    kinds.ASSET: r"font/|.*(?:css|javascript|ecmascript|font|json|wasm|x-component)",
    "word": re.escape(_WORD),
    kinds.FEED: r"(?:text|application)/(?:\w+\+)?xml",
    "pdf": r"application/pdf",
    "markdown": r"text/markdown",
    "text": r"text/",
}
_CHARSET = re.compile(r"""charset\s*=\s*["']?([\w.:-]+)""", re.IGNORECASE)


def read_crawl(file: File, source: str) -> Iterator[Raw | Skipped | Problem]:
    number = 0
    has_captures = False
    with file.open() as stream:
        lenient = _UpToDamage(stream)
        records = ArchiveIterator(lenient, arc2warc=True)
        try:
            while True:
                # warcio prints its own warnings, and raises whatever a damaged record leads to.
                with contextlib.redirect_stderr(io.StringIO()):
                    number += 1
                    if (record := next(records, None)) is None:
                        break
                    item = _read_record(record, file.name, source, f"record {number}")
                if item:
                    has_captures = True
                    yield item
            cause = lenient.damage or (_CUT_SHORT if records.offset < stream.tell() else "")
        except Unreadable as error:
            cause = lenient.damage or str(error)
        except Exception:
            cause = lenient.damage or "not a valid WARC or ARC record; nothing after it was read"
    if cause:
        yield Problem(file.name, f"record {number}", cause)
    elif not has_captures:
        yield Skipped("crawl metadata")


class _UpToDamage:
    """Ends quietly at damage, so that warcio's read-ahead loses no good record."""

    def __init__(self, stream: io.BufferedReader) -> None:
        self.stream, self.damage = stream, ""

    def read(self, size: int = -1) -> bytes:
        try:
            return b"" if self.damage else self.stream.read1(size)
        except Unreadable as error:
            self.damage = str(error)
            return b""

    def tell(self) -> int:
        return self.stream.tell()


def _read_record(record: Any, file: str, source: str, at: str) -> Raw | Skipped | Problem | None:
    headers, http = record.rec_headers, record.http_headers
    url = (headers.get_header("WARC-Target-URI") or "").strip("<> ")
    content_type = (http.get_header("Content-Type") if http else record.content_type) or ""
    kind = next((k for k, m in _MEDIA_TYPES.items() if re.match(m, content_type.lower())), None)
    reason = _reason_to_skip(record, url, kind)
    data = b"" if reason is not None else _payload(record)
    while record.raw_stream.read(1 << 20):
        pass
    if record.length is None or getattr(record.raw_stream, "limit", 0) > 0:
        raise Unreadable(_CUT_SHORT)
    if reason is not None:
        return Skipped(reason) if reason else None
    if len(data) > MAX_RECORD:
        return Problem(file, at, f"{url} is {too_large(MAX_RECORD)}")
    if record.rec_type != "conversion" and kind != "word":
        found = kinds.kind_of_content(data[:8192])
        kind = (
            found
            or (kinds.FEED if data.startswith(b"<?xml") and kind != "html" else kind)
            or "text"
        )
    if kind in kinds.NO_DOCUMENT:
        return Skipped("empty page" if kind == kinds.EMPTY else kind)
    if kind not in ("html", "text", "markdown", "pdf", "word"):
        return Problem(file, at, f"{url} is of an unsupported kind ({content_type or 'binary'})")
    charset = _CHARSET.search(content_type)
    captured = _timestamp(headers.get_header("WARC-Date") or "")
    return Raw(kind, data, url, source, file, at, url, captured, charset[1] if charset else None)


def _payload(record: Any) -> bytes:
    """At most a little past the limit. warcio's own Brotli support fails on current releases."""
    http = record.http_headers
    is_brotli = http and (http.get_header("Content-Encoding") or "").lower() == "br"
    if is_brotli:
        http.remove_header("Content-Encoding")
    data: bytes = record.content_stream().read(MAX_RECORD + 1)
    if is_brotli:
        with contextlib.suppress(brotli.error):  # some crawlers unpack, and leave the header
            data = brotli.Decompressor().process(data, output_buffer_limit=MAX_RECORD + 1) or data
    return data


def _reason_to_skip(record: Any, url: str, kind: str | None) -> str | None:
    """Empty for the crawler's own records, which are not worth counting."""
    if record.rec_type == "revisit":
        return "revisit"
    if record.rec_type not in _CAPTURES or not re.match("(?:https?|ftp|file):", url, re.I):
        return ""
    status = record.http_headers.get_statuscode() if record.http_headers else "200"
    if status.startswith("3"):
        return "revisit" if status == "304" else "redirect"
    if status.startswith(("1", "4", "5")):
        return "error page"
    if url.endswith("/robots.txt"):
        return kinds.ROBOTS
    # Servers often send XHTML as XML, so that is told by its content.
    return kind if kind in kinds.NO_DOCUMENT and kind != kinds.FEED else None


def _timestamp(written: str) -> str | None:
    digits = re.sub(r"\D", "", written)[:14]
    if len(digits) < 8:
        return None
    return re.sub(r"(....)(..)(..)(..)(..)(..)", r"\1-\2-\3T\4:\5:\6Z", digits.ljust(14, "0"))
