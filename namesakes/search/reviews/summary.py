"""Counts the votes for and against each aspect."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from statistics import fmean

from namesakes.errors import BadRequest
from namesakes.records import Polarity
from namesakes.search.planning import plan
from namesakes.search.request import Request
from namesakes.search.reviews import selection
from namesakes.search.reviews.ballots import Ballot, Opinion
from namesakes.search.reviews.quotes import Quoter
from namesakes.search.reviews.results import Aspect, Summary
from namesakes.store.derived import FACETS
from namesakes.store.protocol import Store
from namesakes.store.query import AllOf, Facet

VERDICTS = ("positive", "mixed", "negative")
_OWN_FACETS = {"aspect", "polarity", "stars", "product", "lang", "site"}
Votes = dict[Polarity, dict[str, dict[str, Opinion]]]  # by side, aspect and document


def summarise(
    store: Store, request: Request, side: Polarity | None, limit: int, quotes: int, most: int
) -> Summary:
    """With a `side`, aspects are ranked by the votes on that side, and only it is quoted."""
    made = plan(store, request)
    matches = store.find(AllOf((made.query, Facet("polarity", VERDICTS))), most, order="newest")
    if not matches.total:
        _check_facets(store, request)
    found = store.records_as(matches.scores, Ballot)
    read = [ballot for id in matches.scores if (ballot := found.get(id)) and ballot.review]
    wanted = selection.of_the_products(made, read)
    ballots = selection.distinct(wanted)
    reviews = [ballot.review for ballot in ballots if ballot.review]
    ratings = [r.document.rating for r in ballots if r.document.rating is not None]
    stars = Counter(value for ballot in ballots for value in ballot.facets.stars)
    verdicts = Counter(review.polarity for review in reviews)
    votes = _votes(ballots)
    names = _ranked(votes, side, request.facets.get("aspect", ()))
    quoter = Quoter(found, quotes, every=bool(request.facets.get("aspect")))
    products, products_total = selection.products(store, wanted)
    unread = matches.total - len(matches.scores)
    return Summary(
        query=request.query,
        total=len(wanted) + unread,
        counted=len(ballots),
        repeated=len(wanted) - len(ballots),
        unread=unread,
        without_reason=sum(not review.opinions for review in reviews),
        rating=round(fmean(ratings), 2) if ratings else None,
        stars={value: stars[value] for value in "54321" if stars},
        verdicts={verdict: verdicts[verdict] for verdict in VERDICTS},
        aspects=[_aspect(name, votes, side, quoter) for name in names[:limit]],
        aspects_total=len(names),
        products=products,
        products_total=products_total,
        selections=[entity.id for entity in made.selections],
    )


def _check_facets(store: Store, request: Request) -> None:
    """A field that was never indexed would look like an answer: nothing broke in that version."""
    for name in sorted(request.facets.keys() - _OWN_FACETS):
        if not store.count(Facet(FACETS, (name,))):
            raise BadRequest(f"no document has the facet {name!r}: index with --facet {name}")


def _votes(ballots: Sequence[Ballot]) -> Votes:
    """A review votes once on each side of an aspect, with its best sentence."""
    votes: Votes = {"positive": defaultdict(dict), "negative": defaultdict(dict)}
    for ballot in ballots:
        id = ballot.document.id
        for opinion in reversed(ballot.review.opinions) if ballot.review else ():
            side = votes[opinion.polarity]
            for aspect in opinion.aspects:
                side[aspect][id] = opinion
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
    quotes = quoter.best(
        name, pros if side != "negative" else {}, cons if side != "positive" else {}
    )
    return Aspect(name, len(pros), len(cons), *quotes)
