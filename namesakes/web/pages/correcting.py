"""Making, checking and undoing corrections."""

from typing import Any

import msgspec
from flask import redirect, request
from markupsafe import Markup, escape
from werkzeug import Response

from namesakes.errors import BadRequest, NotFound
from namesakes.records import Judgement
from namesakes.search.request import LONGEST_QUERY, check_range
from namesakes.search.results import Card
from namesakes.web import csrf, wording
from namesakes.web.actions import Action, perform
from namesakes.web.links import Links, local_path, with_query
from namesakes.web.parameters import ID, PAGE, QUERY, Parameter, read
from namesakes.web.responses import page
from namesakes.web.site import Site

_LOG_PAGE = 50
_EVIDENCE = 2  # other documents shown beside a doubt
_CANDIDATES = 30
_LABEL = Markup('(<a href="{}">{}</a>)')
_OFFSET = Parameter("offset", "number", "How many doubts were skipped.")
_SAME = (
    ID,
    QUERY,
    Parameter("document", "id", "Move this document instead of merging."),
    Parameter("next", "id", "The page to return to."),
)


def correct(site: Site) -> Response:
    site.require_writable()
    csrf.check()
    fields: dict[str, Any] = {name: value for name, value in request.form.items() if value}
    fields["ids"] = _largest_first(site, request.form.getlist("ids"))
    try:
        action = msgspec.convert(fields, Action, strict=False)
    except msgspec.ValidationError as error:
        raise BadRequest(f"not a correction: {error}") from None
    judgement = perform(site, action)
    back = local_path(fields.get("next", "")) or Links(site.name)("corrections")
    return redirect(with_query(back, {"done": judgement.number}), 303)


def _largest_first(site: Site, ids: list[str]) -> list[str]:
    """A merge keeps the first ID, and the best-known one should last."""
    sizes = {id: card.documents for id, card in site.index.cards(ids).items()}
    return sorted(ids, key=lambda id: -sizes.get(id, 0))


def corrections(site: Site) -> Response:
    site.require_writable()
    log = site.index.corrections()[::-1]
    number, pages = read([PAGE]).get("page", 1), max(1, -(-len(log) // _LOG_PAGE))
    check_range("page", number, 1, pages + 1)  # undoing the last line of a page empties it
    shown = log[(number - 1) * _LOG_PAGE : number * _LOG_PAGE]
    cards = site.index.cards({id for judgement in shown for id in judgement.entities})
    links = Links(site.name)
    lines = [(judgement, _line(judgement, cards, links)) for judgement in shown]
    return page(site, "corrections", log=lines, number=number, pages=pages)


def _line(judgement: Judgement, cards: dict[str, Card], links: Links) -> Markup:
    """Its summary, with a link and a label in the place of each "[ID]" that still has its own."""
    line = escape(wording.sentence(judgement.summary))
    for id in judgement.entities:
        if (card := cards.get(id)) and card.id == id:
            words = wording.label(card) or wording.kind(card.type)
            line = line.replace(escape(f"[{id}]"), _LABEL.format(links("entity", id=id), words))
    return line


def queue(site: Site) -> Response:
    """One doubt at a time. A judged one leaves the queue, so the same offset shows the next."""
    site.require_writable()
    offset = read([_OFFSET]).get("offset", 0)
    doubt = next(iter(site.index.doubtful(1, offset)), None)
    hits = (
        site.index.search(entity=doubt.decision.entity.id, limit=_EVIDENCE + 1).hits
        if doubt
        else []
    )
    evidence = [hit for hit in hits if doubt and hit.id != doubt.document][:_EVIDENCE]
    return page(site, "queue", doubt=doubt, evidence=evidence, offset=offset)


def same(site: Site) -> Response:
    """Picks who an entity really is: everywhere, or in one document."""
    site.require_writable()
    options = read(_SAME)
    profile = site.index.entity(options["id"])
    entity, query = profile.entity, options.get("query", "")
    found = site.index.search(query or entity.name[:LONGEST_QUERY], limit=0, choose=False).entities
    if not query:
        found = profile.namesakes + found
    elif not found:
        found = [one.entity for one in site.index.suggest(query, _CANDIDATES) if one.entity]
    others = {card.id: card for card in found if card.id != entity.id}
    document = options.get("document")
    if document and not site.index.document(document, entity.id).decisions:
        raise NotFound(f"that document no longer mentions this {entity.name}")
    return page(
        site,
        "same",
        entity=entity,
        candidates=sorted(others.values(), key=lambda card: -_in_common(entity, card)),
        query=query,
        document=document,
        back=local_path(options.get("next", "")),
    )


def _in_common(one: Card, other: Card) -> int:
    return len({*one.terms, *one.professions} & {*other.terms, *other.professions})
