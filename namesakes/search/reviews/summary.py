"""Counts the votes for and against each aspect."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from statistics import fmean

from namesakes.records import Polarity, Record
from namesakes.search.planning import plan
from namesakes.search.request import Request
from namesakes.search.reviews import selection
from namesakes.search.reviews.quotes import Quoter, Vote
from namesakes.search.reviews.results import Aspect, Summary
from namesakes.store.protocol import DEEPEST, Store
from namesakes.store.query import AllOf, Facet

VERDICTS = ("positive", "mixed", "negative")
Votes = dict[Polarity, dict[str, list[Vote]]]


def summarise(
    store: Store, request: Request, side: Polarity | None, limit: int, quotes: int
) -> Summary:
    """With a `side`, aspects are ranked by the votes on that side, and only it is quoted."""
    made = plan(store, request)
    matches = store.find(AllOf((made.query, Facet("polarity", VERDICTS))), DEEPEST, order="newest")
    read = [record for record in made.records(list(matches.scores)) if record.review]
    wanted = selection.of_the_products(made, read)
    records = selection.distinct(wanted)
    reviews = [record.review for record in records if record.review]
    ratings = [r.document.rating for r in records if r.document.rating is not None]
    stars = Counter(value for record in records for value in record.facets.get("stars", ()))
    verdicts = Counter(review.polarity for review in reviews)
    votes = _votes(records)
    names = _ranked(votes, side, request.facets.get("aspect", ()))
    quoter = Quoter(quotes)
    products, products_total = selection.products(store, records)
    unread = matches.total - len(matches.scores)
    return Summary(
        query=request.query,
        total=len(wanted) + unread,
        counted=len(records),
        repeated=len(wanted) - len(records),
        unread=unread,
        without_reason=sum(not review.opinions for review in reviews),
        rating=round(fmean(ratings), 2) if ratings else None,
        stars={value: stars[value] for value in "54321" if stars},
        verdicts={verdict: verdicts[verdict] for verdict in VERDICTS},  # type: ignore[index]
        aspects=[_aspect(name, votes, side, quoter) for name in names[:limit]],
        aspects_total=len(names),
        products=products,
        products_total=products_total,
        selections=[entity.id for entity in made.selections],
    )


def _votes(records: Sequence[Record]) -> Votes:
    """A review votes once on each side of an aspect, with its best sentence."""
    votes: Votes = {"positive": defaultdict(list), "negative": defaultdict(list)}
    for record in records:
        for opinion in record.review.opinions if record.review else ():
            for aspect in opinion.aspects:
                cast = votes[opinion.polarity][aspect]
                if not cast or cast[-1][0] is not record:
                    cast.append((record, opinion))
    return votes


def _ranked(votes: Votes, side: Polarity | None, asked: Collection[str]) -> list[str]:
    counts: Counter[str] = Counter()
    for polarity, aspects in votes.items():
        if side in (None, polarity):
            counts.update({name: len(cast) for name, cast in aspects.items()})
    names = [name for name in counts if not asked or name in asked]
    return sorted(names, key=lambda name: (-counts[name], name))


def _aspect(name: str, votes: Votes, side: Polarity | None, quoter: Quoter) -> Aspect:
    pros, cons = votes["positive"][name], votes["negative"][name]
    return Aspect(
        name,
        len(pros),
        len(cons),
        quoter.best(pros) if side != "negative" else [],
        quoter.best(cons) if side != "positive" else [],
    )
