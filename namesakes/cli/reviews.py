"""`namesakes reviews`: a product's pros and cons at a glance."""

import textwrap
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import click

from namesakes.cli.options import index_option, json_option, print_json

if TYPE_CHECKING:
    from namesakes.search.reviews.results import Aspect, Quote, Summary

_BAR = 24
_WIDTH = 100
_PRODUCTS_SHOWN = 10


@click.command()
@click.argument("product", nargs=-1)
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
    product: tuple[str, ...],
    location: str,
    facet: tuple[str, ...],
    quotes: int | None,
    as_json: bool,
    **filters: Any,
) -> None:
    """Sum up what the reviews of PRODUCT like and dislike. Any search will do as PRODUCT."""
    import namesakes

    facets: dict[str, list[str]] = {}
    for pair in facet:
        name, equals, value = pair.partition("=")
        if not (name and equals and value):
            raise click.BadParameter(f"{pair!r} is not FIELD=VALUE", param_hint="--facet")
        facets.setdefault(name, []).append(value)
    if quotes is None:
        quotes = 8 if filters["aspect"] else 2
    with namesakes.open(location) as index:
        summary = index.reviews(" ".join(product), facets=facets, quotes=quotes, **filters)
    if as_json:
        print_json(summary)
    else:
        click.echo("\n".join(_lines(summary)))


def _lines(summary: "Summary") -> Iterator[str]:
    if not summary.total:
        yield "No reviews match."
        return
    if summary.products_total > 1:
        yield click.style("Which one? Choose with --entity ID.", bold=True)
        for card in summary.products[:_PRODUCTS_SHOWN]:
            yield f"  {_plain(card.id)}  {card.documents:>6,}  {_plain(card.name)[:70]}"
        if summary.products_total > _PRODUCTS_SHOWN:
            yield f"  … and {summary.products_total - _PRODUCTS_SHOWN:,} more"
        yield ""
        yield click.style(f"All {summary.products_total:,} products together", bold=True)
    elif summary.products:
        yield click.style(_plain(summary.products[0].name), bold=True)
    yield from _totals(summary)
    widest = max((aspect.positive + aspect.negative for aspect in summary.aspects), default=0)
    for aspect in summary.aspects:
        yield ""
        yield _heading(aspect, widest)
        yield from (_quote("+", "green", quote) for quote in aspect.pros)
        yield from (_quote("-", "red", quote) for quote in aspect.cons)
    if more := summary.aspects_total - len(summary.aspects):
        yield f"\nAspects not shown: {more:,}. Raise --limit, or ask for one with --aspect."


def _totals(summary: "Summary") -> Iterator[str]:
    rating = "" if summary.rating is None else f", {summary.rating:.1f} stars on average"
    verdicts = ", ".join(f"{count:,} {name}" for name, count in summary.verdicts.items() if count)
    yield f"{summary.counted:,} review{'s' * (summary.counted != 1)}{rating}: {verdicts}"
    notes = {
        "Without a reason": summary.without_reason,
        "Repeats, not counted": summary.repeated,
        "Older, not read": summary.unread,
    }
    if any(notes.values()):
        yield " ".join(f"{note}: {count:,}." for note, count in notes.items() if count)


def _heading(aspect: "Aspect", widest: int) -> str:
    pro, con = (-(-_BAR * votes // widest) for votes in (aspect.positive, aspect.negative))
    bar = click.style("+" * pro, fg="green") + click.style("-" * con, fg="red")
    name = click.style(f"{_plain(aspect.name):<18}", bold=True)
    return f"{name} {aspect.positive:>5,} for {aspect.negative:>5,} against  {bar}"


def _quote(sign: str, colour: str, quote: "Quote") -> str:
    text = _plain(f"{quote.text} [{quote.document}]")
    lines = textwrap.wrap(text, _WIDTH - 4, break_on_hyphens=False, break_long_words=False)
    return f"  {click.style(sign, fg=colour)} " + "\n    ".join(lines)


def _plain(text: str) -> str:
    """A review's control characters must not reach the terminal."""
    return "".join(letter if letter.isprintable() else " " for letter in text)
