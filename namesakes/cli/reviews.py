"""`namesakes reviews`: a product's pros and cons at a glance."""

from collections import Counter
from math import ceil
from typing import Any

import click

import namesakes
from namesakes.cli.options import index_option, json_option, print_json, query_command
from namesakes.cli.terminal import Screen, counted, dotted
lazy from namesakes.search.reviews.results import Aspect, Summary

_BAR = 24
_PRODUCTS_SHOWN = 10


@query_command("product")
@index_option
@click.option("--entity", multiple=True, metavar="ID", help="Only this product's reviews.")
@click.option("--aspect", multiple=True, help="Only this aspect, with more sentences on it.")
@click.option("--polarity", type=click.Choice(["positive", "negative"]), help="Only pros, or cons.")
@click.option("--stars", multiple=True, type=click.IntRange(1, 5), help="Only with so many stars.")
@click.option("--since", metavar="DATE", help="YYYY, YYYY-MM or YYYY-MM-DD.")
@click.option("--until", metavar="DATE", help="That year, month or day is included.")
@click.option(
    "--facet", multiple=True, metavar="FIELD=VALUE", help="A field given to `index --facet`."
)
@click.option("--limit", default=10, show_default=True, help="Aspects to list.")
@click.option("--quotes", type=int, help="Sentences on each side.  [default: 2; with --aspect, 8]")
@json_option
def reviews(
    product: str,
    location: str,
    facet: tuple[str, ...],
    quotes: int | None,
    as_json: bool,
    **filters: Any,
) -> None:
    """Sum up what the reviews of PRODUCT like and dislike. Any search will do as PRODUCT."""
    facets: dict[str, list[str]] = {}
    for pair in facet:
        name, equals, value = pair.partition("=")
        if not (name and equals and value):
            raise click.BadParameter(f"{pair!r} is not FIELD=VALUE", param_hint="--facet")
        facets.setdefault(name, []).append(value)
    if quotes is None:
        quotes = 8 if filters["aspect"] else 2
    with namesakes.open(location, create=False) as index:
        summary = index.reviews(product, facets=facets, quotes=quotes, **filters)
    if as_json:
        print_json(summary)
    else:
        _show(Screen(), summary)


def _show(screen: Screen, summary: Summary) -> None:
    if not summary.total:
        screen.line("No reviews match.")
        return
    if summary.products_total > 1:
        _ask(screen, summary)
    elif summary.products:
        screen.paragraph((summary.products[0].name, "bold"))
    _totals(screen, summary)
    widest = max((aspect.positive + aspect.negative for aspect in summary.aspects), default=0)
    for aspect in summary.aspects:
        screen.line()
        _aspect(screen, aspect, widest)
    if more := summary.aspects_total - len(summary.aspects):
        screen.line()
        screen.line((f"{counted(more, 'more aspect')}: use --limit or --aspect.", "dim"))


def _ask(screen: Screen, summary: Summary) -> None:
    screen.line(("Which one? Choose with --entity ID.", "bold"))
    shown = summary.products[:_PRODUCTS_SHOWN]
    width = max((len(card.id) for card in shown), default=0)
    names = Counter(card.name for card in summary.products)
    for card in shown:
        lead = f"{card.id:<{width}} {card.documents:>6,}  "
        name = f"{card.name}, {card.label}" if names[card.name] > 1 else card.name
        screen.line((lead, "dim"), name[: max(screen.width - len(lead) - 2, 60)], indent=2)
    if more := summary.products_total - len(shown):
        screen.line(f"… and {more:,} more", indent=2)
    screen.line()
    screen.line((f"All {summary.products_total:,} products together", "bold"))


def _totals(screen: Screen, summary: Summary) -> None:
    verdicts = ", ".join(f"{count:,} {name}" for name, count in summary.verdicts.items() if count)
    rating = None if summary.rating is None else f"{summary.rating:.1f} stars"
    screen.paragraph(dotted([counted(summary.counted, "review"), rating, verdicts]))
    notes = [
        summary.without_reason and f"{summary.without_reason:,} without a reason",
        summary.repeated and f"{counted(summary.repeated, 'repeat')} not counted",
        summary.unread and f"{summary.unread:,} older not read",
    ]
    if any(notes):
        screen.paragraph((dotted(note or None for note in notes), "dim"))


def _aspect(screen: Screen, aspect: Aspect, widest: int) -> None:
    pro, con = (ceil(_BAR * votes / widest) for votes in (aspect.positive, aspect.negative))
    tally = f" {aspect.positive:>5,} for {aspect.negative:>5,} against  "
    screen.line((f"{aspect.name:<18}", "bold"), tally, ("+" * pro, "green"), ("-" * con, "red"))
    for sign, quotes in (("  +", aspect.pros), ("  -", aspect.cons)):
        for quote in quotes:
            screen.paragraph(quote.text, (f" [{quote.document}]", "dim"), indent=4, hanging=sign)
