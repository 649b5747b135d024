"""search, who and info."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any

import click

from namesakes.cli.options import index_option, json_option, print_json, query_command
lazy from namesakes.api.searching import Searching
lazy from namesakes.cli.search_output import print_result
lazy from namesakes.cli.search_profiles import print_decisions, print_info, print_profiles
lazy from namesakes.store import open_store


@contextmanager
def _searching(location: str) -> Iterator[Searching]:
    with closing(open_store(location)) as store:
        yield Searching(store)


def _facets(_: click.Context, __: click.Parameter, pairs: tuple[str, ...]) -> dict[str, list[str]]:
    facets: dict[str, list[str]] = {}
    for pair in pairs:
        name, equals, value = pair.partition("=")
        if not equals:
            raise click.BadParameter(f"{pair!r} is not NAME=VALUE")
        facets.setdefault(name, []).append(value)
    return facets


@query_command("query")
@index_option
@click.option(
    "--entity", multiple=True, metavar="ID", help="Only this one's documents. Repeatable."
)
@click.option("--limit", default=10, show_default=True, help="Hits on a page.")
@click.option("--page", default=1, help="Which page, from 1.")
@click.option("--everyone", is_flag=True, help="Do not let the other words choose a namesake.")
@click.option("--unassigned", is_flag=True, help="Documents with the name but no entity for it.")
@click.option("--any-word", is_flag=True, help="One of the words is enough.")
@click.option("--all-choices", is_flag=True, help="List up to 100 namesakes, not 8.")
@click.option("--which", default="", metavar="WORDS", help="List only the namesakes so described.")
@click.option("--type", metavar="TYPE", help="person, organization, place, product or other.")
@click.option("--profession", metavar="NAME", help="Only people of this profession.")
@click.option("--since", metavar="DATE", help="From this YYYY, YYYY-MM or YYYY-MM-DD.")
@click.option("--until", metavar="DATE", help="Up to and including this date.")
@click.option(
    "--filter",
    "facets",
    multiple=True,
    callback=_facets,
    metavar="NAME=VALUE",
    help="By lang, site, aspect, polarity, stars or any facet. Repeatable.",
)
@click.option("--order", default="relevance", metavar="ORDER", help="relevance, newest or oldest.")
@json_option
def search(
    query: str,
    location: str,
    everyone: bool,
    all_choices: bool,
    as_json: bool,
    **options: Any,
) -> None:
    """Find documents, and ask which one a name means.

    QUERY holds names, words, "quoted phrases" and -words to leave out.
    """
    with _searching(location) as index:
        result = index.search(query, choose=not everyone, **options)
    if as_json:
        print_json(result)
    else:
        print_result(result, options["limit"], all_choices, options["unassigned"])


@click.command()
@click.argument("name", nargs=-1, metavar="[NAME_OR_ID]")
@index_option
@click.option("--document", metavar="ID", help="Instead, say why each name in it got its entity.")
@click.option("--limit", default=10, show_default=True, help="How many of a name's entities.")
@json_option
def who(
    name: tuple[str, ...], location: str, document: str | None, limit: int, as_json: bool
) -> None:
    """Describe an entity, or everyone of a name."""
    if not name and document is None:
        raise click.UsageError("give a name, an entity's ID or --document ID")
    with _searching(location) as index:
        if document is not None:
            view = index.document(document, " ".join(name))
            print_json(view) if as_json else print_decisions(view)
            return
        profiles = index.who(" ".join(name), limit)
    if as_json:
        print_json(profiles)
    else:
        print_profiles(profiles, more=1 < len(profiles) == limit <= profiles[0].namesakes_total)


@click.command()
@index_option
@json_option
def info(location: str, as_json: bool) -> None:
    """Say what an index holds."""
    with _searching(location) as index:
        contents = index.info()
    print_json(contents) if as_json else print_info(contents)
