"""A page's visible text as lines, and the boxes that hold them."""

import re
from dataclasses import dataclass
from typing import Any

LINE, PARAGRAPH = 1, 2  # the gap before a block
HEADINGS = {"h1", "h2", "h3", "h4", "h5", "h6"}
_LINES = "div li dt dd tr td th caption center address form fieldset legend details summary nav "
_LINES += "header footer aside main body figcaption menu dir hgroup marquee dialog"
_PARAGRAPHS = "p blockquote pre xmp listing plaintext ul ol dl table article section figure hr"
_GAPS = dict.fromkeys(_LINES.split(), LINE)
_GAPS |= dict.fromkeys([*HEADINGS, *_PARAGRAPHS.split()], PARAGRAPH)
_LINK = -1
_CELLS = {"td", "th"}
_PREFORMATTED = {"pre", "xmp", "listing", "plaintext"}
_STYLING = {"font", "b", "tbody", "strong", "em", "u"}
_NOT_TEXT = "script style noscript template svg iframe object applet embed video audio canvas "
_NOT_TEXT += "select datalist textarea button input img map head title noembed annotation rt"
_UNSEEN = frozenset(_NOT_TEXT.split())
_WORD_END = re.compile(r"\w\w[a-zà-ÿ\d]")
_COLUMN_GAP = re.compile(r"\s{2,}|\t")
_HIDDEN_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_FOR_SCREEN_READERS = re.compile(
    r"sr-only|screen-?reader|visually-?hidden|off-?screen|skip-?(?:link|to|nav)"
)
_INVISIBLE = re.compile("[\u00ad\u200b\ufeff]")


@dataclass(slots=True)
class Box:
    """An element that starts a line. It holds the blocks from `start` up to `end`."""

    tag: str
    attributes: dict[str, Any]
    parent: Box | None
    start: int
    end: int = 0
    cell: Box | None = None  # the table cell that it is, or is in


@dataclass(slots=True)
class Block:
    text: str
    linked: int  # how many of its characters are in links
    gap: int
    box: Box


def read_blocks(body: Any) -> tuple[list[Block], list[Box]]:
    """Boxes come in document order, so each precedes those in it. The first is the body."""
    blocks: list[Block] = []
    box = Box("body", {}, None, 0)
    boxes = [box]
    parts: list[str] = []
    linked = gap = in_link = in_pre = 0

    def end_line() -> None:
        nonlocal linked, gap
        text = "".join(parts)
        if not text.isascii():
            text = _INVISIBLE.sub("", text)
        text = _COLUMN_GAP.sub("\t", text.strip()) if in_pre else " ".join(text.split())
        if text:
            blocks.append(Block(text, min(linked, len(text)) if linked else 0, gap, box))
            gap = 0
        parts.clear()
        linked = 0

    # This loop is most of the cost of a crawl, hence its shape. It does not recurse, because
    # unclosed tags nest old pages thousands deep.
    above: list[tuple[Any, int]] = []  # open elements, each with its gap or else _LINK or 0
    node = body.first_child
    while node is not None or above:
        if node is None:
            node, role = above.pop()
            if role > 0:
                if parts:
                    end_line()
                if role > gap:
                    gap = role
                if in_pre and box.tag in _PREFORMATTED:
                    in_pre -= 1
                box.end = len(blocks)
                box = box.parent or box
            elif role:
                in_link -= 1
        elif (text := node.text_content) is not None:
            if in_pre:
                *finished, text = text.split("\n")
                for line in finished:
                    parts.append(line)
                    end_line()
                    gap = PARAGRAPH if gap else LINE
            elif parts and text[:1].isupper() and _WORD_END.fullmatch(parts[-1][-3:]):
                end_line()  # <span>Ana Ruiz</span><span>Editor</span>, which a style sheet parts
                gap = gap or LINE
            if parts or (text and not text.isspace()):
                parts.append(text)
                if in_link:
                    linked += len(text.strip()) + 1
        elif role := _GAPS.get(tag := node.tag, 0):
            if parts:
                end_line()
            if role > gap:
                gap = role
            if (child := node.first_child) is not None:
                box = Box(tag, node.attributes, box, len(blocks), 0, box.cell)
                boxes.append(box)
                if tag in _CELLS:
                    box.cell = box
                elif tag in _PREFORMATTED:
                    in_pre += 1
                above.append((node, role))
                node = child
                continue
        elif tag == "br":
            if parts:
                end_line()
            gap = PARAGRAPH if gap else LINE
        elif tag not in _UNSEEN and (child := node.first_child) is not None:
            attributes = {} if tag in _STYLING else node.attributes
            if not attributes or not _is_unseen(attributes):
                if (href := attributes.get("href")) and not href.startswith("mailto:"):
                    role = _LINK
                    in_link += 1
                above.append((node, role))
                node = child
                continue
        node = node.next
    end_line()
    boxes[0].end = len(blocks)
    return blocks, boxes


def _is_unseen(attributes: dict[str, Any]) -> bool:
    """For inline elements only. A hidden box may be the whole page, waiting for a script."""
    names = attributes.get("class")
    return is_hidden(attributes) or bool(names and _FOR_SCREEN_READERS.search(names))


def is_hidden(attributes: dict[str, Any]) -> bool:
    style = attributes.get("style")
    return "hidden" in attributes or bool(style and _HIDDEN_STYLE.search(style))


def share_a_row(left: Block, right: Block) -> bool:
    """Whether they are in neighbouring cells of a table of data, not of layout."""
    one, other = left.box.cell, right.box.cell
    if one is None or other is None or one is other or one.parent is not other.parent:
        return False
    return one.end - one.start <= 2 and other.end - other.start <= 2


def join_blocks(blocks: list[Block]) -> str:
    parts = []
    previous = None
    for block in blocks:
        if previous:
            parts.append("\t" if share_a_row(previous, block) else "\n" * max(block.gap, LINE))
        parts.append(block.text)
        previous = block
    return "".join(parts)
