"""Telling a list of people from a menu, where no markup does."""

import re

from namesakes.indexer.readers.html.blocks import HEADINGS, Block, share_a_row

_MENU_WORDS = frozenset(
    word + plural
    for word in re.findall(
        r"\S+",
        """home homepage about contact search login log sign register help faq privacy policy terms
        sitemap site next previous prev back top index news event link service product shop store
        cart account subscribe advertise advertising archive forum blog rss email mail print
        feedback more click here page menu job career support download resource calendar copyright
        view browse share comment us your my all zoeken over inloggen nieuws""",
    )
    for plural in ("", "s")
)
_WORD = re.compile("[a-z]+")
_CAPITALISED = r"[A-ZÀ-ÞĀ-Ž][^\W\d]*(?:['’.-][^\W\d]*)*"
_TWO_CAPITALS = re.compile(r"[A-ZÀ-ÞĀ-ŽА-Я]\S{0,30} (?:\w{2,3} ){0,2}[A-ZÀ-ÞĀ-ŽА-Я]")
_NAME = re.compile(
    rf"{_CAPITALISED},?(?: (?:(?:van|von|de|der|den|da|di|del|la|bin) )*{_CAPITALISED}){{1,3}}"
    r"(?:$|[,(]| [-–—(|])"
)


def is_link(block: Block) -> bool:
    return block.linked * 10 >= len(block.text) * 7


def opens_with_name(text: str) -> bool:
    """As in "Ana Ruiz", "Ruiz, Ana" or "Dr. Ana de Vries, treasurer"."""
    found = _NAME.match(text, 0, 200)
    # Page and Link are surnames too.
    return bool(found and not _is_command(found[0].removesuffix(" Page").removesuffix(" Link")))


def _is_command(text: str) -> bool:
    return not _MENU_WORDS.isdisjoint(_WORD.findall(text.lower()))


def in_data_row(blocks: list[Block], i: int) -> bool:
    """Whether a cell beside this one has something other than a link."""
    block = blocks[i]
    return block.box.cell is not None and any(
        share_a_row(block, other) and not is_link(other) and other.text.strip("|·•-> ")
        for other in blocks[max(i - 1, 0) : i + 2]
    )


def without_menus(
    blocks: list[Block], is_article: bool = False, has_prose: bool = True
) -> list[Block]:
    """Drops runs of links that read like a menu. In an article, other headlines go too."""
    kept: list[Block] = []
    run: list[Block] = []
    for i, block in enumerate(blocks):
        if block.linked and _is_only_link(block, is_article) and not in_data_row(blocks, i):
            if run and run[-1].box.tag != block.box.tag:  # a list right after a menu
                kept += _content_among(run, is_article, has_prose)
                run = []
            run.append(block)
        elif len(block.text) > 1 or block.text.isalnum():
            if run:
                kept += _content_among(run, is_article, has_prose)
                run = []
            kept.append(block)
    return kept + _content_among(run, is_article, has_prose)


def _content_among(links: list[Block], is_article: bool, has_prose: bool) -> list[Block]:
    if not is_article:
        if has_prose and len(links) > 3 and not any(_TWO_CAPITALS.search(b.text) for b in links):
            return []
        plain = [block for block in links if len(block.text) > 40 or not _is_command(block.text)]
        if len(plain) * 4 > len(links) * 3 or len(links) < 3:
            return plain if len(links) < 3 else links
    names = [block for block in links if opens_with_name(block.text)]
    return names if len(names) * 2 >= len(links) else []


def _is_only_link(block: Block, headings_too: bool) -> bool:
    tag = block.box.tag
    if tag == "p" and len(block.text) - block.linked > 40:
        return False
    return is_link(block) and (headings_too or tag not in HEADINGS)
