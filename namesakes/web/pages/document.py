"""A document's page."""

from bisect import bisect_right
from collections.abc import Iterator

from flask import Response
from markupsafe import Markup

from namesakes.records import TextField
from namesakes.search.request import check_range
from namesakes.search.results import Decision, DocumentView
from namesakes.web import wording
from namesakes.web.links import Links
from namesakes.web.marking import Mark, marked
from namesakes.web.parameters import ENTITY, ID, Parameter, read
from namesakes.web.responses import page
from namesakes.web.site import Site

PART = 40_000  # characters of a long text on one page
_PARAMETERS = (
    ID,
    ENTITY,
    Parameter("part", "number", "Of a long text, from 1."),
    Parameter("at", "number", "Where the review's sentence to mark starts."),
)
_CONTEXT = Markup('<mark class="context">'), Markup("</mark>")
_OPINION = Markup('<mark class="opinion {}">')
_MENTION = Markup('<a class="mention{}" href="{}" title="{}">')
_LANDING = Markup('<span id="marked"></span>')
_LONGEST_TITLE = 300
_LONGEST_VALUE = 300


def document(site: Site) -> Response:
    options = read(_PARAMETERS)
    view = site.index.document(options["id"])
    text, title = view.document.text, view.document.title
    ids = {card.id for card in site.index.cards(options.get("entity", ())).values()}
    chosen = [decision for decision in view.decisions if decision.entity.id in ids]
    starts = _part_starts(text)
    places = [p.start for d in chosen for p in d.mentions if p.field == "text"]
    first = options.get("at", min(places, default=0))
    check_range("at", first, 0, len(text))
    part = options.get("part", bisect_right(starts, first))
    check_range("part", part, 1, len(starts))
    start, end = starts[part - 1], [*starts, len(text)][part]
    others = [d for d in view.decisions if d.entity.id not in ids and _is_within(d, start, end)]
    links = Links(site.name)
    mentions = [(d, _opening(d, d.entity.id in ids, links)) for d in chosen + others]
    opinions = list(_opinions(view, options.get("at")))
    marks = [*opinions, *_marks("text", chosen, mentions)]
    context = [p.start for d in chosen for p in d.context if p.field == "text"]
    landing = min((at for at in places + context if start <= at < end), default=start)
    return page(
        site,
        "document",
        view=view,
        document=view.document,
        title=marked(title, _marks("title", chosen, mentions), 0, min(len(title), _LONGEST_TITLE)),
        text=marked(text, marks, start, landing) + _LANDING + marked(text, marks, landing, end),
        has_opinions=bool(opinions),
        chosen=_by_entity(chosen),
        others=_by_entity(others),
        part=part,
        parts=len(starts),
        meta={k: wording.short(str(v), _LONGEST_VALUE) for k, v in view.document.meta.items()},
    )


def _by_entity(decisions: list[Decision]) -> list[Decision]:
    """Most mentioned first. Where two spellings were linked to one entity, the commoner speaks."""
    first: dict[str, Decision] = {}
    for decision in sorted(decisions, key=lambda decision: -len(decision.mentions)):
        first.setdefault(decision.entity.id, decision)
    return list(first.values())


def _part_starts(text: str) -> list[int]:
    """Cut after a line where one ends in the part's second half, else after a word."""
    starts = [0]
    while len(text) - starts[-1] > PART:
        low, high = starts[-1] + PART // 2, starts[-1] + PART
        starts.append(text.rfind("\n", low, high) + 1 or text.rfind(" ", low, high) + 1 or high)
    return starts


def _is_within(decision: Decision, start: int, end: int) -> bool:
    return not decision.mentions or any(
        place.field == "title" or (place.start < end and place.end > start)
        for place in decision.mentions
    )


def _opening(decision: Decision, is_chosen: bool, links: Links) -> Markup:
    entity = decision.entity
    about = f"{wording.who(entity)}\n{wording.why(decision)}"
    return _MENTION.format(" chosen" * is_chosen, links("entity", id=entity.id), about)


def _marks(
    field: TextField, chosen: list[Decision], mentions: list[tuple[Decision, Markup]]
) -> Iterator[Mark]:
    context = {(p.start, p.end) for d in chosen for p in d.context if p.field == field}
    yield from (Mark(*span, *_CONTEXT) for span in sorted(context))
    places = [(p, opening) for d, opening in mentions for p in d.mentions if p.field == field]
    reached = 0
    for place, opening in sorted(places, key=lambda pair: (pair[0].start, -pair[0].end)):
        if place.start >= reached:  # given mentions may overlap; links may not
            yield Mark(place.start, place.end, opening, Markup("</a>"))
            reached = place.end


def _opinions(view: DocumentView, at: int | None) -> Iterator[Mark]:
    if review := view.review:
        asked = [opinion for opinion in review.opinions if opinion.start == at][:1]
        for snippet in asked or filter(None, (review.snippet, review.counter_snippet)):
            yield Mark(snippet.start, snippet.end, _OPINION.format(snippet.polarity), _CONTEXT[1])
