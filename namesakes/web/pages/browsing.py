"""The start page and the overview."""

from flask import Response

from namesakes.web.parameters import LIMIT, read
from namesakes.web.responses import page
from namesakes.web.site import Site

_STARTERS = 6
_LISTED = 12


def start(site: Site) -> Response:
    return page(
        site,
        "start",
        documents=site.index.search(limit=0).total,
        suggestions=site.suggestions,
        overview=None if site.suggestions else site.index.overview(_STARTERS),
    )


def browse(site: Site) -> Response:
    limit = read([LIMIT]).get("limit", _LISTED)
    return page(site, "browse", overview=site.index.overview(limit), limit=limit)
