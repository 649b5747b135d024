"""All pages and endpoints of one index, ready to mount."""

from collections.abc import Callable
from functools import partial

from flask import Blueprint, request
from werkzeug import Response
from werkzeug.exceptions import HTTPException

from namesakes.errors import NamesakesError
from namesakes.web import responses
from namesakes.web.api import endpoints, openapi
from namesakes.web.pages import browsing, correcting, document, download, entity, results
from namesakes.web.site import Site

LARGEST_FORM = 128 * 1024  # bytes
_YEAR = 365 * 24 * 3600

View = Callable[[Site], Response]
PAGES: dict[str, View] = {
    "/": results.results,
    "/entity": entity.entity,
    "/document": document.document,
    "/browse": browsing.browse,
    "/download": download.download,
    "/corrections": correcting.corrections,
    "/corrections/queue": correcting.queue,
    "/corrections/same": correcting.same,
    "/api": openapi.reference,
}


class _Blueprint(Blueprint):
    def get_send_file_max_age(self, filename: str | None) -> int:
        return _YEAR  # each static file's URL carries its version


def make_blueprint(site: Site) -> Blueprint:
    blueprint = _Blueprint(
        site.name,
        __name__,
        template_folder="templates",
        static_folder=responses.STATIC,
        static_url_path="/assets/namesakes",  # /static is the host's
    )
    blueprint.after_request(responses.secured)

    def add(path: str, name: str, view: View, method: str = "GET", as_json: bool = False) -> None:
        blueprint.add_url_rule(path, name, partial(_answer, site, view, as_json), methods=[method])

    for path, view in PAGES.items():
        add(path, view.__name__, view)
    add("/corrections", "correct", correcting.correct, "POST")
    add("/api/openapi.json", "openapi", openapi.document, as_json=True)
    for endpoint in endpoints.ENDPOINTS:
        add(endpoint.path, f"api_{endpoint.name}", endpoint.respond, endpoint.method, as_json=True)
    return blueprint


def _answer(site: Site, view: View, as_json: bool) -> Response:
    request.max_content_length = endpoints.LARGEST_BODY if as_json else LARGEST_FORM
    # Not an error handler, which would also take over what the host's login hooks raise.
    try:
        return view(site)
    except NamesakesError as error:
        return responses.refusal(site, error, as_json)
    except HTTPException as error:
        if error.code not in (400, 413):
            raise
        return responses.refusal(site, error, as_json)
