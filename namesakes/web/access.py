"""Who may read and who may correct, when the server runs on its own."""

import re
from dataclasses import dataclass
from ipaddress import ip_address

from flask import request, session

from namesakes.errors import BadRequest
from namesakes.web.csrf import is_same_secret

SHORTEST_TOKEN = 12
_HOST = re.compile(r"(?:\[([0-9a-f:.]+)\]|([^:\[\]]+?)\.?)(?::[0-9]+)?")
_PROXY_HEADER = re.compile(r"forwarded|via|x-forwarded-.*|x-original-.*|.*-ip")


@dataclass(frozen=True)
class Access:
    on_loopback: bool = True
    admin_token: str | None = None
    hosts: frozenset[str] = frozenset()  # the names that it answers to besides its own

    def __post_init__(self) -> None:
        if self.admin_token is not None and len(self.admin_token) < SHORTEST_TOKEN:
            raise BadRequest(f"the admin token must have at least {SHORTEST_TOKEN} characters")

    def knows_host(self) -> bool:
        """Another site can point its own name at this machine, and then read us as itself."""
        if not self.on_loopback and not self.hosts:
            return True
        host = host_name(request.headers.get("Host", ""))
        return _is_own(host) or host in self.hosts

    def may_correct(self) -> bool:
        if self.admin_token is None:
            # With a public name there is a proxy, whether or not it shows itself.
            return self.on_loopback and not self.hosts and _is_direct()
        bearer = request.authorization and request.authorization.token
        return session.get("admin") is True or self.is_admin_token(bearer or "")

    def is_admin_token(self, sent: str) -> bool:
        return self.admin_token is not None and is_same_secret(sent, self.admin_token)


def host_name(header: str) -> str:
    parts = _HOST.fullmatch(header.lower())
    return (parts[1] or parts[2]) if parts else ""


def is_loopback(address: str) -> bool:
    try:
        return ip_address(address).is_loopback
    except ValueError:
        return False


def _is_own(host: str) -> bool:
    return host == "localhost" or is_loopback(host)


def _is_direct() -> bool:
    return (
        is_loopback(request.remote_addr or "")
        # No browser speaks it, but a bare nginx proxy_pass may, and that adds no header.
        and request.environ.get("SERVER_PROTOCOL") != "HTTP/1.0"
        and not any(_PROXY_HEADER.fullmatch(name.lower()) for name, _ in request.headers)
        # A proxy that rewrites Host still passes on the address that the browser sees.
        and (not request.origin or _is_own(host_name(request.origin.partition("://")[2])))
    )
