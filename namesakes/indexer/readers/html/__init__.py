"""Web pages: title, date, byline, readable text, and any schema.org reviews."""

import re

from namesakes.indexer.readers.html import schema
from namesakes.indexer.readers.html.blocks import join_blocks, read_blocks
from namesakes.indexer.readers.html.content import select_content
from namesakes.indexer.readers.html.metadata import Metadata
from namesakes.indexer.readers.html.reviews import find_reviews, read_reviews, without_reviews
from namesakes.indexer.readers.html.tree import parse_markup
from namesakes.indexer.readers.items import Raw, Skipped
from namesakes.indexer.readers.plain import decode_page
from namesakes.records import Document

_CHARSET = re.compile(
    rb"""<(?:meta|\?xml)[^>]{0,200}(?:charset|encoding) ?= ?["']?([\w.:-]+)""", re.I
)


def parse_page(raw: Raw) -> list[Document | Skipped]:
    declared = _CHARSET.search(raw.data, 0, 8192)
    markup = decode_page(raw.data, raw.charset or (declared[1].decode() if declared else None))
    tree = parse_markup(markup)
    items = schema.linked_data(tree) if "ld+json" in markup else []
    things = list(
        schema.things_in(items + (schema.microdata(tree) if "itemscope" in markup else []))
    )
    metadata = Metadata(tree, [thing for thing, _ in things])
    title = metadata.title()
    url = raw.url if raw.captured else metadata.url() or raw.url
    reviews = read_reviews(things, raw.id, title)
    for review in reviews:
        if isinstance(review, Document):
            review.url = url
    byline = "" if reviews else metadata.byline()
    date = None if reviews else metadata.date(url)
    is_article = metadata.is_article and not reviews
    # The reviews are documents of their own, and their writers are not the page's subjects.
    for thing, _ in reversed(find_reviews(things)):
        if "@node" in thing:
            thing["@node"].decompose()
    text = ""
    if tree.body is not None:
        blocks = select_content(*read_blocks(tree.body), title, is_article)
        if reviews:
            blocks = without_reviews(blocks, reviews)
        if len(blocks) > 1 and blocks[0].text == title:
            del blocks[0]
        text = join_blocks(blocks)
    if metadata.redirects and len(text) < 200:
        return [Skipped("redirect")]
    if byline and text and byline.casefold() not in text.casefold():
        text = f"By {byline}\n\n{text}"
    meta = {"byline": byline} if byline else {}
    return [Document(raw.id, text, title, url, date, meta=meta), *reviews]


def text_of_markup(markup: str) -> str:
    """All the visible text, for HTML that is no web page."""
    body = parse_markup(markup).body
    return join_blocks(read_blocks(body)[0]) if body is not None else ""
