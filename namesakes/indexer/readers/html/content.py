"""Which of a page's blocks are its content.

Furniture (menus, banners, footers) always goes. An article is then cut down to its body. Any
other page keeps the rest, because a staff list or a table of results is what it is there for.
"""

import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import accumulate

from namesakes.indexer.readers.html.blocks import HEADINGS, Block, Box, is_hidden, share_a_row

_FURNITURE, _ASIDE = 2, 1  # never content; content unless the page is an article


def _any_word(words: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![a-z])(?:{'|'.join(words.split())})s?(?![a-z])")


_FURNITURE_NAMES = _any_word(
    r"[a-z]*nav navi navigation navbar navlink [a-z]*menu menubar [a-z]*footer [a-z]*breadcrumb "
    r"cookie[a-z]* consent gdpr onetrust cmp toolbar pagination pager share sharing sharedaddy "
    r"social newsletter subscribe subscription signup login modal popup ad advert advertisement "
    r"advertising adsense sponsored promo outbrain taboola skip copyright masthead dropdown "
    r"sr.only screen.reader visually.?hidden editsection catlinks"
)
_ASIDE_NAMES = _any_word(
    r"[a-z]*sidebar aside rail widget [a-z]*related[a-z]* recommended recommendation popular "
    r"trending teaser comment[a-z]* disqus respond reply caption credit gallery slideshow "
    r"carousel tag meta byline author bio banner header more date timestamp dateline"
)
_FURNITURE_TAGS = {"nav", "footer", "dialog", "menu"}
_FURNITURE_ROLES = {
    "navigation",
    "contentinfo",
    "dialog",
    "alertdialog",
    "search",
    "menu",
    "banner",
}
_ASIDE_TAGS = {"aside", "header", "figcaption", "form"}
_CAMEL_CASE = re.compile(r"(?<=[a-z])(?=[A-Z])")
# Blogs name a post's tags in its class, and a layout its parts: "tag-social", "has-sidebar".
_NOT_ITS_OWN = re.compile(
    r"(?<!\S)(?:tag|category|has|with|no|author|format)-\S+-?(?<!bio)(?<!box)"
)
_MENU_WORDS = _any_word(
    "home homepage about contact search login log.?in sign register help faq privacy policy terms "
    "site.?map next previous prev back top index news event link service product shop store cart "
    "account subscribe advertise advertising archive forum blog rss email e-mail print feedback "
    "more click here page menu job career support download resource calendar copyright view "
    "browse share comment us your my all zoeken over inloggen nieuws"
)
_NOTICE = re.compile(
    r"\b(?:(?:we|site|website) uses? cookies|accept (?:all )?cookies|cookie (?:policy|settings)"
    r"|use of cookies|gebruik(?:t|en)? (?:van )?cookies|verwende[tn] cookies|all rights reserved"
    r"|enable javascript|^advertisement$|^skip to )"
)
_PROSE = 60  # characters outside links that make a block running text


def select_content(blocks: list[Block], boxes: list[Box], declared_article: bool) -> list[Block]:
    marks = _mark(blocks, boxes)
    prose = _totals(_prose(b) if not mark else 0 for b, mark in zip(blocks, marks, strict=True))
    body = _article_body(boxes, prose) if declared_article else None
    if body:
        inside = range(body.start, body.end)
        kept = [i for i in inside if not marks[i]]
        return _trim(_without_links([blocks[i] for i in kept]))
    kept_blocks = [b for b, mark in zip(blocks, marks, strict=True) if mark < _FURNITURE]
    return _without_menus(kept_blocks)


def _totals(values: Iterable[int]) -> list[int]:
    return list(accumulate(values, initial=0))


def _prose(block: Block) -> int:
    own = len(block.text) - block.linked
    return own if own >= _PROSE and own > block.linked else 0


def _mark(blocks: list[Block], boxes: list[Box]) -> list[int]:
    """For each block, the worst that the boxes around it say of it."""
    marks = [0] * len(blocks)
    text = _totals(len(block.text) - block.linked for block in blocks)
    titles = _totals(block.box.tag == "h1" for block in blocks)
    covered = [0, 0, 0]  # for each mark, where the last box that had it ends
    for box in boxes:
        if box.end <= max(box.start, covered[_FURNITURE]):
            continue
        mark = _mark_of(box)
        if not mark or box.end <= covered[mark]:
            continue
        # A wrapper of the whole page may be named after a part of it.
        size = text[box.end] - text[box.start]
        share = size / max(text[-1], 1)
        titled = titles[box.end] > titles[box.start]
        if not _is_surely_apart(box, titled, share) and share > (0.25 if titled else 0.5):
            continue
        marks[box.start : box.end] = [mark] * (box.end - box.start)
        covered[mark] = box.end
    for i, block in enumerate(blocks):
        if len(block.text) < 400 and _is_notice(block.text.lower()):
            marks[i] = _FURNITURE
    return marks


def _is_notice(text: str) -> bool:
    hinted = "cookie" in text or "reserved" in text or "javascript" in text
    return (hinted or text.startswith(("advert", "skip"))) and bool(_NOTICE.search(text))


def _is_surely_apart(box: Box, titled: bool, share: float) -> bool:
    """Banners and comments can outweigh a short page's own text."""
    if titled or share == 1:
        return False
    return box.tag in ("nav", "footer") or bool(re.search("cookie|consent|comment", _names(box)))


def _names(box: Box) -> str:
    get = box.attributes.get
    return f"{get('class') or ''} {get('id') or ''}"


def _mark_of(box: Box) -> int:
    if box.tag in _FURNITURE_TAGS:
        return _FURNITURE
    mark = _ASIDE if box.tag in _ASIDE_TAGS else 0
    if attributes := box.attributes:
        if attributes.get("role") in _FURNITURE_ROLES or is_hidden(attributes):
            return _FURNITURE
        if attributes.get("aria-hidden") == "true" or attributes.get("role") == "complementary":
            mark = _ASIDE
        return max(mark, _mark_of_names(_names(box)))
    return mark


@lru_cache(maxsize=8192)
def _mark_of_names(names: str) -> int:
    names = _NOT_ITS_OWN.sub("", _CAMEL_CASE.sub("-", names[:500]).lower())
    return _FURNITURE if _FURNITURE_NAMES.search(names) else int(bool(_ASIDE_NAMES.search(names)))


def _article_body(boxes: list[Box], prose: list[int]) -> Box | None:
    """The innermost box that has most of the running text."""
    if prose[-1] < 250:
        return None
    best = boxes[0]
    for box in boxes:
        if box.end - box.start > 1 and prose[box.end] - prose[box.start] >= 0.75 * prose[-1]:
            best = box
    return best


def _is_link(block: Block) -> bool:
    return block.linked * 10 >= len(block.text) * 7


def _without_links(blocks: list[Block]) -> list[Block]:
    return [b for b in blocks if not _is_link(b) or b.box.cell or _is_name(b.text)]


def _trim(blocks: list[Block]) -> list[Block]:
    while blocks and blocks[-1].box.tag in HEADINGS:
        blocks.pop()
    return blocks


def _is_name(text: str) -> bool:
    words = text.split()
    if not 2 <= len(words) <= 5 or not (words[0][0].isupper() and words[-1][0].isupper()):
        return False
    return not _MENU_WORDS.search(text.lower())


def _without_menus(blocks: list[Block]) -> list[Block]:
    """Drops runs of links that read like a menu, though nothing marks them as one."""
    kept: list[Block] = []
    run: list[Block] = []

    def end_run() -> None:
        commands = [bool(_MENU_WORDS.search(block.text.lower())) for block in run]
        if sum(commands) * 4 < len(run):
            kept.extend(run)
        elif len(run) < 3:
            kept.extend(b for b, c in zip(run, commands, strict=True) if not c or len(b.text) > 30)
        run.clear()

    for i, block in enumerate(blocks):
        in_data_row = any(
            share_a_row(block, other) and not _is_link(other) and len(other.text) > 1
            for other in (blocks[max(i - 1, 0) : i + 2] if block.linked and block.box.cell else ())
        )
        if _is_link(block) and not in_data_row and block.box.tag not in HEADINGS:
            run.append(block)
        elif len(block.text) > 1 or block.text.isalnum():
            if run:
                end_run()
            kept.append(block)
    end_run()
    return kept
