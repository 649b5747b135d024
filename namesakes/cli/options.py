"""Options and output that commands share."""

from typing import Any

import click

index_option = click.option(
    "--index",
    "location",
    default="./namesakes-index",
    envvar="NAMESAKES_INDEX",
    show_default=True,
    metavar="X",
    help="A folder, or http(s)://host:port/name on Elasticsearch or OpenSearch.",
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


def print_json(value: Any) -> None:
    """One line of UTF-8 on stdout, whatever the locale."""
    import msgspec

    click.echo(msgspec.json.encode(value))
