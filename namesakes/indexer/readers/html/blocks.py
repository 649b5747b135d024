"""A page's visible text as lines, and the boxes that hold them."""

import re
from dataclasses import dataclass
from typing import Any

LINE, PARAGRAPH = 1, 2  # the gap before a block
HEADINGS = {"h1", "h2", "h3", "h4", "h5", "h6"}
_GAPS = dict.fromkeys(
    "div li dt dd tr td th caption center address form fieldset legend details summary nav "
    "header footer aside main body figcaption menu dir hgroup marquee dialog".split(),
    LINE,
) | dict.fromkeys(
    [
        *HEADINGS,
        *"p blockquote pre xmp listing plaintext ul ol dl table article section".split(),
        "figure",
        "hr",
    ],
    PARAGRAPH,
)
_PREFORMATTED = {"pre", "xmp", "listing", "plaintext"}
_UNSEEN = frozenset(
    "script style noscript template svg iframe object applet embed video audio canvas select "
    "datalist textarea button input img map head title noembed annotation rt -comment".split()
)
_HIDDEN_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_FOR_SCREEN_READERS = re.compile(r"sr-only|screen-?reader|visually-?hidden|skip-?(?:link|to|nav)")
_INVISIBLE = re.compile("[\u00ad\u200b\ufeff]")


@dataclass(slots=True)
class Box:
    """An element that starts a line. It holds the blocks from `start` up to `end`."""

    tag: str
    attributes: dict[str, Any]
    parent: "Box | None"
    start: int
    end: int = 0
    cell: "Box | None" = None  # the table cell that it is, or is in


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

    def end_line(next_gap: int) -> None:
        nonlocal linked, gap
        text = "".join(parts)
        if not text.isascii():
            text = _INVISIBLE.sub("", text)
        text = re.sub(r" *(?:\t|  )\s*", "\t", text.strip()) if in_pre else " ".join(text.split())
        if text:
            blocks.append(Block(text, min(linked, len(text)), gap, box))
            gap = 0
        parts.clear()
        linked, gap = 0, max(gap, next_gap)

    # No recursion: unclosed tags nest old pages thousands deep.
    above: list[tuple[Any, str]] = []
    node = body.first_child
    while node is not None or above:
        if node is None:
            node, tag = above.pop()
            if tag in _GAPS:
                end_line(_GAPS[tag])
                in_pre -= tag in _PREFORMATTED
                box.end = len(blocks)
                box = box.parent or box
            elif tag == "link":
                in_link -= 1
        elif (tag := node.tag) == "-text":
            text = node.text_content
            if in_pre:
                *finished, text = text.split("\n")
                for line in finished:
                    parts.append(line)
                    end_line(LINE if "".join(parts).strip() else PARAGRAPH)
            if parts or not text.isspace():
                parts.append(text)
                if in_link:
                    linked += len(text.strip()) + 1
        elif tag == "br":
            end_line(LINE if parts else PARAGRAPH)
        elif tag not in _UNSEEN and (child := node.first_child) is not None:
            attributes = node.attributes
            if not attributes or not _is_hidden(tag, attributes):
                if tag in _GAPS:
                    end_line(_GAPS[tag])
                    in_pre += tag in _PREFORMATTED
                    box = Box(tag, attributes, box, len(blocks), cell=box.cell)
                    boxes.append(box)
                    if tag in ("td", "th"):
                        box.cell = box
                elif tag == "a" and not (attributes.get("href") or "mailto:").startswith("mailto:"):
                    tag = "link"
                    in_link += 1
                above.append((node, tag))
                node = child
                continue
        elif tag in _GAPS:
            end_line(_GAPS[tag])
        node = node.next
    end_line(LINE)
    boxes[0].end = len(blocks)
    return blocks, boxes


def _is_hidden(tag: str, attributes: dict[str, Any]) -> bool:
    """For inline elements only. A hidden box may be the whole page, waiting for a script."""
    if tag in _GAPS:
        return False
    return is_hidden(attributes) or bool(_FOR_SCREEN_READERS.search(attributes.get("class") or ""))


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
