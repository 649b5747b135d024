"""Which of a page's blocks are its content.

Furniture (menus, banners, footers) always goes. An article is then cut down to its body, its
lead, and any list of people or table beside it. Any other page keeps the rest.
"""

from collections import Counter

from namesakes.indexer.readers.html.blocks import HEADINGS, Block, Box
from namesakes.indexer.readers.html.furniture import (
    ASIDE,
    COMMENT,
    FURNITURE,
    TRIMMING,
    mark_blocks,
    running_totals,
)
from namesakes.indexer.readers.html.links import (
    in_data_row,
    is_link,
    opens_with_name,
    without_menus,
)

_PROSE = 60  # characters outside links that make a block running text
_ARTICLE = 250  # characters of running text that make an article
_BODY_SHARE = 0.75


def select_content(
    blocks: list[Block], boxes: list[Box], title: str, is_article: bool
) -> list[Block]:
    """`is_article` is what the page's markup claims, which it often does for every page."""
    marks = mark_blocks(blocks, boxes)
    own = [0 if mark else len(b.text) - b.linked for b, mark in zip(blocks, marks, strict=True)]
    prose = [n if n >= _PROSE and n > b.linked else 0 for b, n in zip(blocks, own, strict=True)]
    if not is_article or sum(prose) < max(_ARTICLE, sum(own) * 0.4):
        rest = [b for b, mark in zip(blocks, marks, strict=True) if mark < FURNITURE]
        return without_menus(rest, has_prose=sum(prose) >= _ARTICLE)
    headline = _headline(blocks, title)
    body = _body(blocks, boxes, prose, headline)
    kept = {i for i in range(body.start, body.end) if not marks[i]}
    kept.update(_lead(prose, body, headline), _rosters(blocks, boxes, marks))
    content = without_menus([blocks[i] for i in sorted(kept)], is_article=True)
    while content and content[-1].box.tag in HEADINGS and not opens_with_name(content[-1].text):
        content.pop()
    return content


def _headline(blocks: list[Block], title: str) -> int | None:
    headings = (i for i, b in enumerate(blocks) if b.box.tag in ("h1", "h2") and len(b.text) > 9)
    return next((i for i in headings if title.startswith(blocks[i].text)), None)


def _body(blocks: list[Block], boxes: list[Box], prose: list[int], headline: int | None) -> Box:
    """The innermost box that has most of the running text under the headline."""
    start, end = 0, len(blocks)
    if headline is not None and sum(prose[headline:]) >= _ARTICLE:
        start = headline
        around: Box | None = blocks[headline].box
        while around and around.tag != "article":
            around = around.parent
        if around and sum(prose[start : around.end]) >= 2 * _ARTICLE:
            end = around.end
    totals = running_totals([n if start <= i < end else 0 for i, n in enumerate(prose)])
    enough = _BODY_SHARE * totals[-1]
    bodies = [b for b in boxes if totals[b.end] - totals[b.start] >= enough and b.end - b.start > 1]
    return bodies[-1] if bodies else boxes[0]


def _lead(prose: list[int], body: Box, headline: int | None) -> list[int]:
    """The standfirst and opening paragraphs, which often stand outside the body."""
    near = headline is not None and body.start - headline < 30
    start = headline + 1 if near and headline is not None else max(body.start - 3, 0)
    return [i for i in range(start, body.start) if prose[i]]


def _rosters(blocks: list[Block], boxes: list[Box], marks: list[int]) -> set[int]:
    """Staff lists and tables of results, wherever they stand."""
    found = {i for i, mark in enumerate(marks) if mark <= TRIMMING and in_data_row(blocks, i)}
    named = [
        mark < COMMENT and opens_with_name(block.text) and (mark < ASIDE or not is_link(block))
        for block, mark in zip(blocks, marks, strict=True)
    ]
    names = running_totals(named)
    taken = len(blocks)
    tried = range(0)
    for box in reversed(boxes):  # innermost first
        count, size = names[box.end] - names[box.start], box.end - box.start
        if count < 2 or box.end > taken:
            continue
        inside = range(box.start, box.end)
        if count * 5 < size or (tried.start in inside and size < 1.2 * len(tried)):
            continue  # wrappers that add little are not looked at again
        tried = inside
        if _is_list(box, blocks, named):
            taken = box.start
            found.update(i for i in inside if marks[i] < COMMENT)
    return found


def _is_list(box: Box, blocks: list[Block], named: list[bool]) -> bool:
    """The names are marked up alike, and are most of what is marked up so."""
    inside = range(box.start, box.end)
    kinds = [(blocks[i].box.tag, blocks[i].box.attributes.get("class")) for i in inside]
    of_names = Counter(kind for kind, i in zip(kinds, inside, strict=True) if named[i])
    kind, count = of_names.most_common(1)[0]
    if sum(is_link(blocks[i]) and len(blocks[i].text) > 25 and not named[i] for i in inside) > 1:
        return False  # headlines with their authors
    texts = {blocks[i].text for i in inside if named[i]}
    return min(count, len(texts)) >= 2 and count * 2 >= kinds.count(kind)
