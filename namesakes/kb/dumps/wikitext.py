"""The running text, links and templates of a wiki page.

This walks mwparserfromhell's tokens: building its tree takes eight times as long as tokenising.
"""

import html
import re
from collections.abc import Collection
from typing import Any

from msgspec import Struct
from mwparserfromhell.parser import CTokenizer, ParserError, tokens  # type: ignore[attr-defined]
from mwparserfromhell.parser.tokenizer import Tokenizer

HEADING = "\x01"  # stands in the text where a heading was
_MOST_CHARACTERS = 4_000_000  # twice MediaWiki's own limit
_MOST_UNCLOSED = 500
_PAIRS = [("{{", "}}"), ("[", "]"), ("{|", "|}"), ("<!--", "-->")]
_START_TAG = re.compile(r"<(?!w?br|hr|li\b|t[dhr]\b|d[dt]\b)[a-z][^<>]*+(?<!/)>", re.IGNORECASE)
_CITATION = re.compile(r"<ref(?:\s[^<>]*)?(?<!/)>[^<]*</ref>|<ref\s[^<>]*/>")
_STYLE = re.compile(r"''+|__[A-Z]+__")
_TRAIL = re.compile(r"[a-z]*")
_OTHER_WIKI = re.compile(r"[a-z][a-z-]{0,11}")
_UNREAD_TAGS = frozenset(
    "ref references gallery math chem ce timeline imagemap score syntaxhighlight source".split()
)
_BLOCK_TAGS = frozenset("br td th caption p div".split())
# Templates that print an argument in the running text, and the places of those arguments.
_PRINTED = {"lang": [2], "nowrap": [1], "nihongo": [1], "convert": [1, 2], "transl": [2]}
_OPENERS = frozenset(
    [
        tokens.TemplateOpen,
        tokens.ArgumentOpen,
        tokens.WikilinkOpen,
        tokens.ExternalLinkOpen,
        tokens.HTMLEntityStart,
        tokens.HeadingStart,
        tokens.CommentStart,
        tokens.TagOpenOpen,
    ]
)
_CLOSERS = frozenset(
    [
        tokens.TemplateClose,
        tokens.ArgumentClose,
        tokens.WikilinkClose,
        tokens.ExternalLinkClose,
        tokens.HTMLEntityEnd,
        tokens.HeadingEnd,
        tokens.CommentEnd,
        tokens.TagCloseSelfclose,
        tokens.TagCloseClose,
    ]
)
_INLINE = {
    tokens.TemplateParamEquals: "=",
    tokens.HTMLEntityNumeric: "#",
    tokens.HTMLEntityHex: "x",
}


class WikiLink(Struct, gc=False):
    title: str
    anchor: str
    to_section: bool
    opens_item: bool  # it is the first thing in a list item


class Parsed(Struct):
    text: str = ""
    tables: list[str] = []  # kept out of `text`, so that a page's lead is prose
    links: list[WikiLink] = []
    categories: list[str] = []
    templates: dict[str, list[str]] = {}  # by lower-case name, the first use's arguments


def clean_title(title: str) -> str:
    return " ".join(title.replace("_", " ").split())


def parse(wikitext: str, namespaces: Collection[str], categories: Collection[str]) -> Parsed:
    """`namespaces` are the lower-case prefixes of titles that are not articles.

    Raises ValueError.
    """
    page = Parsed()
    found = _tokenize(_CITATION.sub("", wikitext))
    # Each open construct has its kind and its parts so far; a part is a list of strings.
    opener: type = tokens.Text
    parts: list[list[str]] = [[]]
    stack = []
    for place, token in enumerate(found):
        kind = type(token)
        if kind is tokens.Text:
            parts[-1].append(token["text"])
        elif kind in _OPENERS:
            stack.append((opener, parts))
            opener, parts = kind, [[]]
        elif kind in _CLOSERS:
            closed, pieces = opener, ["".join(part) for part in parts]
            opener, parts = stack.pop()
            if closed is tokens.WikilinkOpen:
                following = found[place + 1].get("text", "") if place + 1 < len(found) else ""
                shown = _link(page, pieces, parts[-1], following, namespaces, categories)
            else:
                shown = _show(page, closed, kind, pieces)
            parts[-1].append(shown)
        elif kind in _INLINE:
            parts[-1].append(_INLINE[kind])
        else:
            parts.append([])
    page.text = _STYLE.sub("", "".join(parts[0]))
    return page


def _tokenize(wikitext: str) -> list[Any]:
    if len(wikitext) > _MOST_CHARACTERS:
        raise ValueError(f"its text is longer than {_MOST_CHARACTERS:,} characters")
    # The tokenizer reads to the page's end for each construct that is never closed.
    unclosed = [wikitext.count(start) - wikitext.count(end) for start, end in _PAIRS]
    unclosed.append(len(_START_TAG.findall(wikitext)) - wikitext.count("</"))
    if max(unclosed) > _MOST_UNCLOSED:
        raise ValueError(f"more than {_MOST_UNCLOSED} brackets or tags are never closed")
    try:
        return list((CTokenizer or Tokenizer)().tokenize(wikitext, 0, True))
    except ParserError as error:
        raise ValueError("its markup cannot be parsed") from error


def _show(page: Parsed, opener: type, closer: type, pieces: list[str]) -> str:
    if opener is tokens.TemplateOpen:
        name = clean_title(pieces[0]).lower()
        page.templates.setdefault(name, pieces[1:])
        shown = (pieces[place] for place in _PRINTED.get(name, ()) if place < len(pieces))
        return " ".join(piece for piece in shown if "=" not in piece)
    if opener is tokens.TagOpenOpen:
        name = pieces[0].strip().lower()
        body = pieces[-2] if closer is tokens.TagCloseClose and name not in _UNREAD_TAGS else ""
        if name == "table":
            page.tables.append(body)
            return "\n"
        if name in ("li", "dd", "dt"):
            return f"*{body}"
        return f" {body} " if name in _BLOCK_TAGS else body
    if opener is tokens.HTMLEntityStart:
        return html.unescape(f"&{pieces[0]};")
    if opener is tokens.ExternalLinkOpen:
        return "".join(pieces[1:])
    return HEADING if opener is tokens.HeadingStart else ""


def _link(
    page: Parsed,
    pieces: list[str],
    before: list[str],
    following: str,
    namespaces: Collection[str],
    categories: Collection[str],
) -> str:
    target = pieces[0].strip()
    shown = pieces[-1] if len(pieces) > 1 else target.lstrip(":")
    prefix, colon, rest = target.lstrip(":").partition(":")
    if colon:
        space = clean_title(prefix).lower()
        if space in categories and not target.startswith(":"):
            page.categories.append(clean_title(rest))
        if space in namespaces:
            return shown if target.startswith(":") else ""
        if _OTHER_WIKI.fullmatch(prefix):
            return shown if len(pieces) > 1 else ""
    title, section, _ = target.lstrip(":").partition("#")
    if title := clean_title(title):
        # "[[bus]]es" is shown as one link.
        trail = match[0] if (match := _TRAIL.match(following)) else ""
        anchor = clean_title(_STYLE.sub("", shown) + trail)
        opens_item = "".join(before[-3:]).rstrip(" '\"“").endswith("*")
        page.links.append(WikiLink(title, anchor, bool(section), opens_item))
    return shown
