"""The heavy part of reading, which workers do. A parser is imported when it is first needed."""

from namesakes.indexer.readers.items import MAX_TEXT, TOO_LONG, Parsed, Raw, ReadOptions, Skipped
from namesakes.indexer.readers.plain import parse_plain
from namesakes.records import Document, Problem
from namesakes.text.tables.streams import Unreadable
lazy from namesakes.indexer.readers.html import parse_page
lazy from namesakes.indexer.readers.mail import parse_mail
lazy from namesakes.indexer.readers.pdf import parse_pdf
lazy from namesakes.indexer.readers.word import parse_word


def parse(raw: Raw, options: ReadOptions) -> list[Parsed]:
    """A pure function."""
    found: list[Document | Skipped]
    attached: list[Parsed | Raw] = []
    try:
        if raw.kind == "mail":
            message, attached = parse_mail(raw, options)
            found = [message]
        else:
            found = _parse(raw)
        if any(len(one.content) > MAX_TEXT for one in found if isinstance(one, Document)):
            raise Unreadable(TOO_LONG)
    except Exception as error:  # whatever trips a parser must not cost the other documents
        cause = (
            str(error) if isinstance(error, Unreadable) else f"cannot be parsed ({error!r:.200})"
        )
        return [Problem(raw.file, raw.position, f"{raw.url}: {cause}" if raw.captured else cause)]
    items: list[Parsed] = [_finish(item, raw, options) for item in found]
    for item in attached:
        items += parse(item, options) if isinstance(item, Raw) else [item]
    return items


def _parse(raw: Raw) -> list[Document | Skipped]:
    if raw.kind == "html":
        return parse_page(raw)
    if raw.kind == "pdf":
        return [parse_pdf(raw)]
    if raw.kind == "word":
        return [parse_word(raw)]
    return [parse_plain(raw)]


def _finish(document: Document | Skipped, raw: Raw, options: ReadOptions) -> Document | Skipped:
    if isinstance(document, Skipped):
        return document
    if not document.text.strip() and not document.title.strip():
        return Skipped("empty page" if raw.url or raw.kind == "html" else "empty file")
    document.id = options.id_prefix + document.id
    document.source, document.captured = raw.source, raw.captured
    document.url = document.url or raw.url
    document.lang = document.lang or options.lang
    document.product = document.product or options.product
    document.is_review |= bool(document.product)
    return document
