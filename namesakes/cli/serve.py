"""The serve command."""

import errno
import os
from collections.abc import Mapping, Sequence
lazy import logging
lazy import socket
lazy from ipaddress import ip_address

import click
lazy import waitress

import namesakes
from namesakes.cli.options import index_option
from namesakes.errors import NamesakesError
lazy from namesakes.plugin.server import create_app
lazy from namesakes.web.access import Access, host_name, is_loopback
lazy from namesakes.web.api.endpoints import LARGEST_BODY

_LONGEST_HEAD = 128 * 1024  # bytes of URL and headers
_THREADS = 8


@click.command()
@index_option
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=8000,
    show_default=True,
    help="0 takes any free one.",
)
@click.option(
    "--admin-token",
    envvar="NAMESAKES_ADMIN_TOKEN",
    show_envvar=True,
    metavar="TOKEN",
    help="Whoever gives this may make corrections, and nobody else.",
)
@click.option(
    "--allow-host",
    "allowed_hosts",
    multiple=True,
    metavar="NAME",
    help="Answer to this Host header too, as behind a proxy. Corrections then need the token.",
)
def serve(
    location: str, host: str, port: int, admin_token: str | None, allowed_hosts: Sequence[str]
) -> None:
    """Serve the search pages and the JSON API."""
    run_server(location, host, port, admin_token=admin_token, allowed_hosts=allowed_hosts)


def run_server(
    location: str,
    host: str = "127.0.0.1",
    port: int = 8000,
    suggestions: Sequence[Mapping[str, str]] = (),
    admin_token: str | None = None,
    allowed_hosts: Sequence[str] = (),
) -> None:
    """Serve until interrupted."""
    names = frozenset(map(host_name, allowed_hosts))
    if "" in names:
        raise NamesakesError("--allow-host takes a name such as search.example.org, not a URL")
    with namesakes.open(location, create=False) as index, _listen(host, port) as listener:
        address, port = listener.getsockname()[:2]
        access = Access(is_loopback(address), admin_token, names)
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # a short queue is no fault
        server = waitress.create_server(
            create_app(index, access, suggestions),
            sockets=[listener],
            threads=_THREADS,
            ident="namesakes",
            asyncore_use_poll=True,
            max_request_header_size=_LONGEST_HEAD,
            max_request_body_size=2 * LARGEST_BODY,  # between the two, our own message says why
            clear_untrusted_proxy_headers=False,  # never trusted, but they give a proxy away
        )
        if not access.on_loopback or names:
            click.echo(_warning(admin_token), err=True)
        shown = "localhost" if ip_address(address).is_unspecified else address
        shown = f"[{shown}]" if ":" in shown else shown
        click.echo(f"Serving at http://{shown}:{port}/ (Ctrl-C stops it)")
        server.run()


def _warning(admin_token: str | None) -> str:
    return "Anyone who can reach this server can read the whole collection. " + (
        "Corrections need the admin token."
        if admin_token
        else "It is read-only: set NAMESAKES_ADMIN_TOKEN to allow corrections."
    )


def _listen(host: str, port: int) -> socket.socket:
    try:
        # IPv4 first where a name has both, as "localhost" does.
        family, *_, address = min(socket.getaddrinfo(host, port, type=socket.SOCK_STREAM))
        return socket.create_server(address, family=family, backlog=1024)
    except socket.gaierror, UnicodeError:
        raise NamesakesError(f"--host: {host!r} is not an address of this machine") from None
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise NamesakesError(f"port {port} is in use: choose another with --port") from None
        cause = os.strerror(error.errno or 0)
        raise NamesakesError(f"cannot listen on {host}, port {port}: {cause}") from None
