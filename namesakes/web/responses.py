"""Pages, JSON and errors as responses."""

import zlib
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import msgspec
from flask import Response, current_app, render_template, request, url_for
from werkzeug.exceptions import HTTPException, RequestEntityTooLarge
from werkzeug.http import HTTP_STATUS_CODES

from namesakes.errors import BadRequest, Busy, NamesakesError, NotFound
from namesakes.web import csrf, wording
from namesakes.web.links import Links, this_page, web_address
from namesakes.web.marking import highlighted
from namesakes.web.notices import Notice, notice
from namesakes.web.site import Forbidden, Site

STATIC = Path(__file__).parent / "static"
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; "
    "img-src 'self'; connect-src 'self'; form-action 'self'; base-uri 'none'; "
    "frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    # A document's own site must not learn what was searched for, nor that it was listed.
    "Referrer-Policy": "same-origin",
    "X-DNS-Prefetch-Control": "off",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "private, no-cache",
}
_STATUS = {BadRequest: 400, Forbidden: 403, NotFound: 404, Busy: 409}


class Problem(msgspec.Struct):
    error: str


def page(site: Site, template: str, status: int = 200, **context: Any) -> Response:
    writable = site.is_writable()
    shared = {
        "link": Links(site.name),
        "asset": lambda name: url_for(f"{site.name}.static", filename=name, v=_version(name)),
        "say": wording,
        "highlighted": highlighted,
        "web_address": web_address,
        "writable": writable,
        "namesakes_token": csrf.token,
        "here": this_page(),
        "notice": _notice(site, status) if writable else None,
    }
    return Response(render_template(f"namesakes/{template}.html", **shared | context), status)


def json(value: Any, status: int = 200) -> Response:
    return Response(msgspec.json.encode(value), status, mimetype="application/json")


def refusal(site: Site, error: Exception, as_json: bool) -> Response:
    status, message = _explained(error)
    if as_json:
        return json(Problem(message), status)
    return page(site, "error", status, heading=HTTP_STATUS_CODES[status], message=message)


def secured(response: Response) -> Response:
    for name, value in _HEADERS.items():
        response.headers.setdefault(name, value)
    csrf.remember(response)
    return response


def _notice(site: Site, status: int) -> Notice | None:
    if status == 200:
        return notice(site.index)
    # A correction can remove what its page was about, and Undo is most wanted then.
    with suppress(NamesakesError):
        return notice(site.index)
    return None


def _explained(error: Exception) -> tuple[int, str]:
    if isinstance(error, RequestEntityTooLarge):
        return 413, f"the request is larger than the limit of {request.max_content_length:,} bytes"
    if isinstance(error, HTTPException):
        return error.code or 400, error.description or error.name
    if isinstance(error, Busy):
        return 409, "the index is being written to: try again when that has finished"
    for kind, status in _STATUS.items():
        if isinstance(error, kind):
            return status, str(error)
    # The store's own message names folders and servers, which a visitor need not know.
    current_app.logger.error("%s", error)
    return 503, "the index cannot be used just now; the server's log says why"


@cache
def _version(name: str) -> str:
    """Changes with the file, so that browsers may keep it for good."""
    return f"{zlib.crc32((STATIC / name).read_bytes()):x}"
