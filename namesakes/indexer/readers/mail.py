"""E-mail: single messages (EML) and mailboxes (mbox)."""

import codecs
import email
import email.policy
import io
import re
from collections.abc import Iterator
from email.message import EmailMessage
from functools import partial
from typing import Any

from msgspec.structs import replace

from namesakes.indexer.readers.dates import sure_date
from namesakes.indexer.readers.files import MAX_ARCHIVE_DEPTH, TOO_DEEP, read_file
from namesakes.indexer.readers.ids import digest
from namesakes.indexer.readers.items import Parsed, Raw, ReadOptions, Skipped
from namesakes.indexer.readers.plain import decode_page, with_newlines
from namesakes.records import Document, Problem
from namesakes.text.tables.json_rows import storable
from namesakes.text.tables.streams import (
    MAX_RECORD,
    MB,
    File,
    Unreadable,
    allowance,
    suffix_of,
    too_large,
)
lazy from namesakes.indexer.readers.html import text_of_markup

_SEPARATOR = re.compile(r"(?:\xef\xbb\xbf)?From \S.{0,300}\d\d:\d\d.{0,30}\d{4}")
_ESCAPED = re.compile(r">+From ")
# Mail programs rewrite these headers when a message is read, flagged or filed.
_FLAGS = re.compile(
    rb"^(?:status|x-(?:status|uid|keywords|mozilla-\w+|gmail-labels)):.*\n(?:[ \t].*\n)*",
    re.I | re.M,
)
_NOT_DOCUMENTS = {"text/calendar", "text/vcard", "text/x-vcard", "application/pgp-signature"}
_NOT_DOCUMENTS |= {"application/pkcs7-signature", "application/x-pkcs7-signature"}


def split_mailbox(file: File, source: str, depth: int) -> Iterator[Raw | Problem]:
    """A message's ID is a digest of it: a Message-ID recurs in every folder that has a copy."""
    number = 0
    message = bytearray()

    def finished() -> Iterator[Raw | Problem]:
        position, data = f"message {number}", bytes(message).rstrip()
        if len(message) > MAX_RECORD:
            yield Problem(file.name, position, too_large(MAX_RECORD))
        elif data:
            head, gap, body = data.partition(b"\n\n")
            id = digest(file.name, _FLAGS.sub(b"", head + gap), body)
            yield Raw("mail", data, id, source, file.name, position, depth=depth)
        message.clear()

    # Each message has its own charset, and Latin-1 gives its bytes back.
    with io.TextIOWrapper(file.open(), "latin-1") as stream:
        for line in iter(partial(stream.readline, MB), ""):
            if _SEPARATOR.match(line):
                yield from finished()
                number += 1
            elif len(message) <= MAX_RECORD:
                message += (line[1:] if _ESCAPED.match(line) else line).encode("latin-1")
    yield from finished()


def parse_mail(raw: Raw, options: ReadOptions) -> tuple[Document, list[Parsed | Raw]]:
    """The message, and what is attached to it."""
    try:
        message = email.message_from_bytes(
            raw.data.removeprefix(codecs.BOM_UTF8), policy=email.policy.default
        )
        headers = {name: _header(message, name) for name in ("from", "to", "cc", "message-id")}
        subject, sent = _header(message, "subject"), _header(message, "date")
        body = message.get_body(("plain", "html"))
        people = "\n".join(_people(message))
        text = _text(body) if body else ""
        attachments = list(_attachments(message, body))
    except Unreadable:
        raise
    except Exception:  # the standard parser fails in many ways on malformed headers
        raise Unreadable("a damaged e-mail message") from None
    meta = {name: value for name, value in headers.items() if value}
    text = "\n\n".join(filter(None, (people, text)))
    attached = [
        item
        for number, (name, data) in enumerate(attachments, 1)
        for item in _read_attachment(raw, f"{number}-{name}", data, options)
    ]
    return Document(raw.id, text, subject, date=sure_date(sent), meta=meta), attached


def _header(message: EmailMessage, name: str) -> str:
    return " ".join(storable(str(message.get(name, ""))).split())


def _people(message: EmailMessage) -> Iterator[str]:
    """Senders and recipients are named in the text, so that a search for them finds the mail."""
    for name in "From", "To", "Cc":
        addresses = getattr(message.get(name), "addresses", ())
        if names := [storable(a.display_name) for a in addresses if a.display_name]:
            yield f"{name}: {'; '.join(names)}"


def _text(part: Any) -> str:
    text = decode_page(part.get_payload(decode=True) or b"", part.get_content_charset())
    if part.get_content_subtype() == "html":
        return text_of_markup(text)
    return with_newlines(text).strip()


def _attachments(message: Any, body: Any) -> Iterator[tuple[str, bytes]]:
    """Forwarded messages give their own body and attachments."""
    for part in message.walk():
        if part.get_content_maintype() == "message" and part.is_multipart():
            inner = part.get_payload(0)
            if forwarded := inner.get_body(("plain", "html")):
                lines = [_header(inner, "subject"), *_people(inner), "", _text(forwarded)]
                yield "forwarded.txt", "\n".join(lines).encode()
        elif (
            part is not body
            and part.get_filename()
            and part.get_content_type() not in _NOT_DOCUMENTS
        ):
            yield storable(part.get_filename()), part.get_payload(decode=True) or b""


def _read_attachment(
    raw: Raw, name: str, data: bytes, options: ReadOptions
) -> Iterator[Parsed | Raw]:
    if raw.depth >= MAX_ARCHIVE_DEPTH:
        yield Problem(raw.file, raw.position, TOO_DEEP)
        return
    file = File(
        f"{raw.id}/{name}", partial(io.BytesIO, data), allowance(len(data)), suffix_of(name)
    )
    for item in read_file(file, raw.source, options, depth=raw.depth + 1):
        if isinstance(item, Problem):
            yield Problem(raw.file, f"{raw.position} attachment {name}".strip(), item.cause)
        elif isinstance(item, Raw):
            yield replace(item, file=raw.file, position=f"{raw.position} attachment {name}".strip())
        elif isinstance(item, Document | Skipped):
            yield item
