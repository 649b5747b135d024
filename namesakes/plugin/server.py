"""The application behind `namesakes serve`: the Flask extension, and a door in front of it."""

import secrets
from collections.abc import Mapping, Sequence
from datetime import timedelta
from pathlib import Path

from flask import Flask, Response, redirect, request, session, url_for
from flask.sessions import SecureCookieSessionInterface
from werkzeug import Response as AnyResponse
from werkzeug.exceptions import HTTPException, MethodNotAllowed
from werkzeug.middleware.proxy_fix import ProxyFix

from namesakes.api.index import Index
from namesakes.plugin.flask import Namesakes
from namesakes.web import csrf, responses
from namesakes.web.access import Access
from namesakes.web.blueprint import LARGEST_FORM
from namesakes.web.site import Forbidden

_FOREIGN_HOST = "This server does not answer to that Host header. --allow-host NAME adds a name.\n"


class _Sessions(SecureCookieSessionInterface):
    def get_cookie_secure(self, app: Flask) -> bool:
        return request.is_secure


def create_app(
    index: str | Path | Index, access: Access, suggestions: Sequence[Mapping[str, str]] = ()
) -> Flask:
    app = Flask(__name__, static_folder=None, template_folder=None)
    app.config.update(
        SECRET_KEY=secrets.token_bytes(32),  # so a restart signs everyone out
        SESSION_COOKIE_NAME="namesakes_admin",
        SESSION_COOKIE_SAMESITE="Lax",
        PERMANENT_SESSION_LIFETIME=timedelta(hours=12),
        MAX_CONTENT_LENGTH=LARGEST_FORM,
    )
    app.jinja_options = {"trim_blocks": True, "lstrip_blocks": True}
    app.session_interface = _Sessions()
    if access.hosts:  # the scheme is all that a proxy is believed about, and it grants nothing
        app.wsgi_app = ProxyFix(app.wsgi_app, x_for=0, x_proto=1)  # type: ignore[method-assign]
    extension = Namesakes(
        app, index, url_prefix="", authorize=access.may_correct, suggestions=suggestions
    )
    app.after_request(responses.secured)

    @app.before_request
    def refuse_foreign_host() -> Response | None:
        return None if access.knows_host() else Response(_FOREIGN_HOST, 403, mimetype="text/plain")

    @app.errorhandler(Forbidden)
    @app.errorhandler(HTTPException)
    def explain(error: Exception) -> Response:
        response = responses.refusal(extension.site, error, request.path.startswith("/api/"))
        if isinstance(error, MethodNotAllowed):
            response.allow.update(error.valid_methods or ())
        return response

    if access.admin_token is not None:
        _add_sign_in(app, extension, access)
    return app


def _add_sign_in(app: Flask, extension: Namesakes, access: Access) -> None:
    @app.context_processor
    def offer() -> dict[str, str]:
        return {"namesakes_sign_in": url_for("sign_in")}

    @app.route("/sign-in", methods=["GET", "POST"])
    def sign_in() -> AnyResponse:
        if request.method != "POST":
            return responses.page(extension.site, "sign_in")
        csrf.check()
        session.clear()
        if "token" in request.form:
            if not access.is_admin_token(request.form["token"]):
                return responses.page(extension.site, "sign_in", 403, wrong=True)
            session["admin"] = True
        return redirect(url_for("namesakes.results"), 303)
