"""Reads a MediaWiki XML export a page at a time, so that one bad page costs only itself."""

import re
from collections.abc import Iterator
from io import TextIOWrapper
from urllib.parse import quote
from xml.etree import ElementTree

from msgspec import Struct

from namesakes.errors import BadRequest
from namesakes.kb.dumps.wikitext import Parsed, parse
from namesakes.kb.sources import Source
from namesakes.text.tables.streams import MAX_RECORD, Unreadable, lines, too_large

_OPEN, _CLOSE = "<page>", "</page>"
_AROUND_PAGE = re.compile(f"(?={_OPEN})|(?<={_CLOSE})")
_LANGUAGE = re.compile(r"<mediawiki[^>]*xml:lang=\"([\w-]+)\"")
_SITE_INFO = re.compile(r"<siteinfo>.*</siteinfo>", re.DOTALL)
# Every wiki accepts the English names beside its own.
_NAMESPACES = frozenset(
    "media special talk user project wikipedia wp file image template help category portal".split()
)


class Site(Struct):
    name: str  # "enwiki", as in Wikidata's sitelinks
    lang: str
    base: str  # of its articles' addresses
    namespaces: frozenset[str]
    categories: frozenset[str]
    capitalises: bool

    def page_id(self, title: str) -> str:
        if self.capitalises and len(first := title[:1].upper()) == 1:
            title = first + title[1:]
        return page_id(self.name, title)

    def url(self, title: str) -> str | None:
        return page_url(self.base, title) if self.base else None


class Page(Struct):
    title: str
    is_redirect: bool
    parsed: Parsed


def page_id(site: str, title: str) -> str:
    return f"{site}:{title.replace(' ', '_')}"


def page_url(base: str, title: str) -> str:
    return base + quote(title.replace(" ", "_"), safe="/:(),!*")


def read_site(source: Source) -> Site:
    """From the start of an export. The API's exports may have no <siteinfo>."""
    head = source.head.partition(_OPEN)[0]
    lang = match[1] if (match := _LANGUAGE.search(head)) else "en"
    try:
        info = _parse(match[0] if (match := _SITE_INFO.search(head)) else "<siteinfo/>")
    except ValueError as error:
        raise BadRequest(f"{source.name}: its <siteinfo> is {error}") from None
    spaces = {node.get("key"): node.text.lower() for node in info.iter("namespace") if node.text}
    main_page = info.findtext("base", "")
    base = re.match(r".*?(?:/wiki/|\.php/|title=)|.*/|", main_page)
    return Site(
        name=info.findtext("dbname") or f"{lang.replace('-', '_')}wiki",
        lang=lang,
        base=base[0] if base else "",
        namespaces=_NAMESPACES.union(spaces.values()),
        categories=frozenset({"category", spaces.get("14", "category")}),
        capitalises=info.findtext("case") != "case-sensitive",
    )


def split_pages(stream: TextIOWrapper) -> Iterator[str]:
    """Each page's XML. One that is too long is cut just past the limit."""
    held: list[str] = []
    length, last = 0, ""
    for line in lines(stream):
        if line is None:
            line = " " * MAX_RECORD
        elif "page>" in line:
            *ended, line = _AROUND_PAGE.split(line)
            for piece in ended:
                if held:
                    yield "".join([*held, piece])
                elif piece.startswith(_OPEN):
                    yield piece
                held = []
            held, length = ([""], 0) if line.startswith(_OPEN) else (held, length)
        if held and length < MAX_RECORD:
            held.append(line)
            length += len(line)
        last = last if line.isspace() else line
    if held:
        yield "".join(held)
    elif "</mediawiki>" not in last:
        raise Unreadable("the file is cut short")


def read_page(xml: str, site: Site) -> Page | None:
    """None if it is no article. Raises ValueError."""
    if len(xml) >= MAX_RECORD:
        raise ValueError(f"{too_large(MAX_RECORD)}; use a dump without the pages' history")
    if not xml.endswith(_CLOSE):
        raise ValueError("the page is cut off")
    page = _parse(xml)
    title = page.findtext("title", "").strip()
    if not title:
        raise ValueError("the page has no title")
    prefix, colon, _ = title.partition(":")
    if page.findtext("ns", "1" if colon and prefix.lower() in site.namespaces else "0") != "0":
        return None
    text = page.findtext("revision[last()]/text", "")
    is_redirect = page.find("redirect") is not None or text[:9].upper() == "#REDIRECT"
    return Page(title, is_redirect, parse(text, site.namespaces, site.categories))


def _parse(xml: str) -> ElementTree.Element:
    # The parser never sees the file's DOCTYPE, so no entity can be declared, let alone expanded.
    try:
        return ElementTree.fromstring(xml)
    except ElementTree.ParseError as error:
        raise ValueError(f"not well-formed XML ({error})") from None
