"""What a page's markup and wording say is not its main text."""

import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import accumulate

from namesakes.indexer.readers.html.blocks import Block, Box, is_hidden

# From least to most surely apart from the main text.
TRIMMING, ASIDE, COMMENT, FURNITURE = 1, 2, 3, 4

_WORDS = {
    TRIMMING: "caption credit gallery slideshow carousel meta byline author bio banner header date "
    "timestamp dateline",
    ASIDE: "sidebar aside rail widget related relatedposts recommended recommendation popular "
    "trending teaser more tag ticker",
    COMMENT: "comment commentlist disqus respond reply",
    FURNITURE: "navi navigation navbar navlink menubar breadcrumb consent gdpr onetrust cmp "
    "toolbar pagination pager share sharing sharedaddy social newsletter subscribe subscription "
    "signup login modal popup ad advert advertisement advertising adsense sponsored promo "
    "outbrain taboola skip copyright masthead dropdown editsection catlinks",
}
_MARKS = {w + s: mark for mark, words in _WORDS.items() for w in words.split() for s in ("", "s")}
_FURNITURE_PARTS = re.compile(
    r"(?:nav|menu|footer)s?\b|cookie|sr only|screen reader|visually ?hidden"
)
_TAGS = dict.fromkeys(("nav", "footer", "dialog", "menu"), FURNITURE)
_TAGS |= {"aside": ASIDE, "form": ASIDE, "header": TRIMMING, "figcaption": TRIMMING}
_ROLES = dict.fromkeys(("navigation", "contentinfo", "search", "menu", "banner"), FURNITURE)
_ROLES |= {"dialog": FURNITURE, "alertdialog": FURNITURE, "complementary": ASIDE}
_NAME_PART = re.compile("[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
# Blogs name a post's tags in its class, and a layout its parts: "tag-social", "has-sidebar".
_NOT_ITS_OWN = re.compile(r"(?<!\S)(?:tag|category|has|with|no|format)-\S+")
_ONE_CLICK_AWAY = re.compile(r"tab-?(?:pane|content)|accordion|collapse|panel", re.IGNORECASE)
_NOTICE = re.compile(
    r"\b(?:(?:we|site|website) uses? cookies|accept (?:all )?cookies|cookie (?:policy|settings)"
    r"|use of cookies|gebruik(?:t|en)? (?:van )?cookies|verwende[tn] cookies|all rights reserved"
    r"|enable javascript|^advert(?:isement)?$|^skip to )"
)


def running_totals(values: Iterable[int]) -> list[int]:
    """The sum for a box is then `totals[box.end] - totals[box.start]`."""
    return list(accumulate(values, initial=0))


def mark_blocks(blocks: list[Block], boxes: list[Box]) -> list[int]:
    """For each block, the worst that is said of it or of a box around it."""
    marks = [0] * len(blocks)
    text = running_totals([len(block.text) - block.linked for block in blocks])
    titles = running_totals([block.box.tag == "h1" for block in blocks])
    for box in boxes:
        if box.end == box.start or (mark := _mark_of(box)) <= marks[box.start]:
            continue
        # A wrapper of the whole page may be named after a part of it.
        share = (text[box.end] - text[box.start]) / max(text[-1], 1)
        titled = titles[box.end] > titles[box.start]
        if share > (0.25 if titled else 0.5) and (titled or share == 1 or not _may_outweigh(box)):
            continue
        marks[box.start : box.end] = [mark] * (box.end - box.start)
    for i, block in enumerate(blocks):
        if len(block.text) < 400 and _is_notice(block.text.lower()):
            marks[i] = FURNITURE
    return marks


def _is_notice(text: str) -> bool:
    hinted = "cookie" in text or "reserved" in text or "javascript" in text
    return (hinted or text.startswith(("advert", "skip"))) and bool(_NOTICE.search(text))


def _may_outweigh(box: Box) -> bool:
    """A banner or the comments can be longer than a short page's own text."""
    names = names_of(box).lower()
    return box.tag in ("nav", "footer") or bool(re.search("cookie|consent|comments", names))


def names_of(box: Box) -> str:
    get = box.attributes.get
    return f"{get('class') or ''} {get('id') or ''}"


def _mark_of(box: Box) -> int:
    mark = _TAGS.get(box.tag, 0)
    if mark and box.parent and box.parent.tag == "blockquote":  # who said it
        return 0
    if not (attributes := box.attributes):
        return mark
    role = attributes.get("role")
    if is_hidden(attributes) and not _ONE_CLICK_AWAY.search(f"{names_of(box)} {role}"):
        return FURNITURE
    if "class" in attributes or "id" in attributes:
        mark = max(mark, _mark_of_names(names_of(box)))
    return max(mark, _ROLES.get(role, 0)) if role else mark


@lru_cache(maxsize=8192)
def _mark_of_names(names: str) -> int:
    words = " ".join(_NAME_PART.findall(_NOT_ITS_OWN.sub("", names[:500]))).lower()
    if _FURNITURE_PARTS.search(words):
        return FURNITURE
    if "embed" in words:  # a quoted post is part of the story
        return 0
    return max([_MARKS.get(word, 0) for word in words.split()], default=0)
