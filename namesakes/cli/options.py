"""Options and output that commands share."""

import re
from collections.abc import Callable
from typing import Any

import click
lazy import msgspec

lazy from namesakes.store.elastic.address import set_access

_location_option = click.option(
    "--index",
    "location",
    default="./namesakes-index",
    envvar="NAMESAKES_INDEX",
    show_default=True,
    metavar="X",
    help="A folder, or http(s)://host:port/name on Elasticsearch or OpenSearch.",
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


def _pass_on(ctx: click.Context, param: click.Parameter, value: str | None) -> None:
    if value is not None:
        set_access(**{str(param.name): value})


def server_options[Command: Callable[..., Any]](command: Command) -> Command:
    """How to get into a server. Each stands in for an environment variable."""
    for name, metavar, purpose in (
        ("--ca-file", "FILE", "Trust a server whose certificate this authority signed."),
        ("--api-key", "KEY", "For a server; NAMESAKES_ELASTIC_API_KEY keeps it out of `ps`."),
        ("--basic-auth", "USER:PASSWORD", "For a server; or NAMESAKES_ELASTIC_USER and _PASSWORD."),
    ):
        how: dict[str, Any] = {"expose_value": False, "callback": _pass_on}
        command = click.option(name, metavar=metavar, help=purpose, **how)(command)
    return command


def index_option[Command: Callable[..., Any]](command: Command) -> Command:
    return _location_option(server_options(command))


def _as_query(ctx: click.Context, _: click.Parameter, words: tuple[str, ...]) -> str:
    if words == ("-h",):
        click.echo(ctx.get_help())
        ctx.exit()
    for word in words:
        if re.fullmatch(r"--[a-z][a-z-]*(=.*)?", word):
            raise click.NoSuchOption(word)
    return " ".join(words)


def query_command(argument: str) -> Callable[[Callable[..., Any]], click.Command]:
    """A query may hold `-whisky`, so such a command can have no one-letter options."""
    settings = {"ignore_unknown_options": True, "help_option_names": ["--help"]}
    query = click.argument(argument, nargs=-1, callback=_as_query)
    return lambda command: click.command(context_settings=settings)(query(command))


def print_json(value: Any) -> None:
    """One line of UTF-8 on stdout, whatever the locale."""
    click.echo(msgspec.json.encode(value))
