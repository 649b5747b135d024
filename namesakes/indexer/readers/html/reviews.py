"""schema.org reviews on a shop's page, each as a document."""

from collections import Counter

from namesakes.indexer.readers.dates import sure_date
from namesakes.indexer.readers.html.blocks import Block
from namesakes.indexer.readers.html.schema import Thing, first, text_of, type_of
from namesakes.indexer.readers.ids import digest
from namesakes.indexer.readers.items import Skipped
from namesakes.indexer.readers.ratings import find_scale, read_rating, stars
from namesakes.records import Document
from namesakes.text.folding import folded_words

_REVIEW_TYPES = {"review", "userreview", "criticreview", "employerreview"}
_LONGEST_NAME = 200  # some shops give a description for a name


def find_reviews(things: list[tuple[Thing, Thing | None]]) -> list[tuple[Thing, Thing | None]]:
    return [
        (thing, owner)
        for thing, owner in things
        if _REVIEW_TYPES.intersection(type_of(thing).split())
        or ("reviewBody" in thing and not type_of(thing))
    ]


def read_reviews(
    things: list[tuple[Thing, Thing | None]], page_id: str, page_title: str
) -> list[Document | Skipped]:
    products = (text_of(thing) for thing, _ in things if "product" in type_of(thing).split())
    page_product = next(filter(None, products), page_title)
    reviews = find_reviews(things)
    ratings = [_rating(review) for review, _ in reviews]
    scale = find_scale(Counter(rating[0] for rating in ratings if rating and not rating[1]))
    documents: dict[str, Document] = {}
    skipped = []
    for (review, owner), rating in zip(reviews, ratings, strict=True):
        text = text_of(review.get("reviewBody") or review.get("description") or review.get("text"))
        if not text:
            skipped.append(Skipped("empty review"))
            continue
        author = text_of(review.get("author"))
        names = text_of(review.get("itemReviewed")), text_of(owner), page_product, page_title
        product = next((name for name in names if 0 < len(name) <= _LONGEST_NAME), "")
        title = text_of(review.get("headline") or review.get("name"))
        # A page may give the same review as JSON-LD and as microdata.
        key = f"{page_id}#review-{digest(''.join(text.split()), author)}"
        documents.setdefault(
            key,
            Document(
                key,
                text,
                "" if title == product or (author and author in title) else title,
                date=sure_date(text_of(review.get("datePublished") or review.get("dateCreated"))),
                product=" ".join(product.split()) or None,
                rating=stars(rating[0], rating[1] or scale) if rating else None,
                meta={"author": author} if author else {},
                is_review=True,
            ),
        )
    return [*documents.values(), *skipped]


def without_reviews(blocks: list[Block], reviews: list[Document | Skipped]) -> list[Block]:
    """Takes the reviews as shown, and their writers' names, out of the page's own text."""
    documents = [review for review in reviews if isinstance(review, Document)]
    lines = {line[:40] for d in documents for line in map(_squeezed, d.content.split("\n")) if line}
    starts = [_squeezed(d.text)[:30] for d in documents[:1000] if len(_squeezed(d.text)) > 20]
    names = {_squeezed(d.meta["author"]) for d in documents[:1000] if d.meta}
    # A name may be glued to the date beside it, but a short one must stand alone.
    authors = {name if len(name) > 3 else f" {name} " for name in names}

    def is_review(block: Block) -> bool:
        text = _squeezed(block.text)
        signed = len(text) < 150 and any(author in f" {text} " for author in authors)
        return signed or text[:40] in lines or any(start in text[:200] for start in starts)

    return [block for block in blocks if not is_review(block)]


def _squeezed(text: str) -> str:
    return " ".join(folded_words(text))


def _rating(review: Thing) -> tuple[float, float | None] | None:
    given = first(review.get("reviewRating")) or review
    if not isinstance(given, dict):
        return read_rating(text_of(given))
    value = read_rating(text_of(given.get("ratingValue")))
    best = read_rating(text_of(given.get("bestRating")))
    return value and (value[0], value[1] or (best[0] if best else None))
