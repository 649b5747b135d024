"""Proof that a POST came from one of our own pages. It needs no secret key and no server state."""

import hmac
import re
import secrets
from urllib.parse import urlsplit

from flask import Response, g, request

from namesakes.web.site import Forbidden

FIELD = "csrf_token"
HEADER = "X-CSRF-Token"
_COOKIE = "namesakes_csrf"
_TOKEN = re.compile(r"[0-9a-f]{64}")


def token() -> str:
    """This browser's token. A new one goes into a cookie when the response is sent."""
    if held := _held():
        return held
    return str(g.setdefault(_COOKIE, secrets.token_hex(32)))


def remember(response: Response) -> None:
    if new := g.pop(_COOKIE, None):
        response.set_cookie(_COOKIE, new, httponly=True, samesite="Lax", secure=request.is_secure)


def check() -> None:
    # A cookie alone is not enough: a server on another port or subdomain can set it.
    if _is_cross_origin():
        raise Forbidden("this request came from another site")
    held = _held()
    sent = request.headers.get(HEADER) or request.form.get(FIELD, "")
    if not held or not is_same_secret(sent, held):
        raise Forbidden("the CSRF token is missing or wrong: reload the page and try again")


def is_same_secret(sent: str, secret: str) -> bool:
    return hmac.compare_digest(sent.encode(errors="replace"), secret.encode(errors="replace"))


def _held() -> str | None:
    held = request.cookies.get(_COOKIE, "")
    return held if _TOKEN.fullmatch(held) else None


def _is_cross_origin() -> bool:
    if site := request.headers.get("Sec-Fetch-Site"):
        return site != "same-origin"
    if not request.origin:
        return False
    try:
        sender = urlsplit(request.origin).netloc
    except ValueError:
        return True
    return sender not in (request.host, request.headers.get("X-Forwarded-Host"))
