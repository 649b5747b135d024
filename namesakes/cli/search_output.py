"""A search result for people to read."""

from namesakes.cli.terminal import Screen, counted, dotted
from namesakes.search.results import Card, Hit, Name, Preview, Result

_CHOICES = 8
_TERMS = 5
_WIDEST_ID = 30
_SIGNS = {"positive": ("+ ", "bold green"), "negative": ("− ", "bold red"), None: ("", "")}


def print_result(result: Result, limit: int, all_choices: bool, showing_unassigned: bool) -> None:
    screen = Screen()
    chosen = {card.id: card for card in result.chosen}
    for name in result.names:
        if name.selected:
            _print_chosen(screen, chosen.pop(name.selected), name)
        elif name.choices and result.page == 1 and not showing_unassigned:
            _print_choices(screen, name, all_choices)
    for card in chosen.values():
        _print_chosen(screen, card, None)

    pages = f"page {result.page:,} of {result.pages:,}" if result.pages > 1 else ""
    if result.page > result.pages:
        pages = f"the last page is {result.pages:,}"
    total = counted(result.total, "document") if result.total else "No documents"
    screen.line((dotted([total, pages]), "bold"))
    if result.unassigned and not showing_unassigned and result.selections:
        hidden = counted(result.unassigned, "more holds", "more hold")
        screen.line((f"{hidden} the name without an entity for it: --unassigned", "dim"))
    if result.absent_words:
        screen.line(f"Found nowhere: {', '.join(result.absent_words)}")
    if result.did_you_mean:
        screen.line("Did you mean ", (result.did_you_mean, "bold"), "?")
    elif not result.total and len(result.query.split()) > 1:
        screen.line(("Every word must occur: leave one out, or try --any-word", "dim"))

    first = (result.page - 1) * limit + 1
    numbers = {hit.id: number for number, hit in enumerate(result.hits, first)}
    ambiguous = {c.id for n in result.names if n.total > 1 and not n.selected for c in n.choices}
    for hit in result.hits:
        screen.line()
        _print_hit(screen, hit, numbers, bool(ambiguous))
    if result.hits and result.page < result.pages:
        screen.line()
        screen.line((f"More: --page {result.page + 1}", "dim"))


def years(card: Card) -> str:
    dates = dict.fromkeys(date[:4] for date in (card.first_date, card.last_date) if date)
    return "–".join(dates)


def described(card: Card) -> str:
    return f"{card.name}, {card.label}" if card.label else card.name


def _print_chosen(screen: Screen, card: Card, name: Name | None) -> None:
    screen.line("About ", (described(card), "bold"), "  ", (card.id, "cyan"))
    if name and name.automatic:
        others = f"For all {name.total:,} called {name.name}: --everyone"
        screen.paragraph((f"Chosen because {name.reason}. {others}", "dim"))
    screen.line()


def _print_choices(screen: Screen, name: Name, all_choices: bool) -> None:
    if name.total > 1:
        screen.line((f"Which {name.name}?", "bold"), ("  Choose with --entity ID", "dim"))
        screen.line()
    shown = name.choices if all_choices else name.choices[:_CHOICES]
    width = min(_WIDEST_ID, max(len(card.id) for card in shown))
    for card in shown:
        kind = card.type if card.type != "person" else ""
        is_named_above = name.total > 1 and card.name == name.name
        heading = card.label if is_named_above and card.label else described(card)
        screen.line((card.id.ljust(width), "cyan"), "  ", (heading, "bold"), indent=2)
        terms = ", ".join([term for term in card.terms if term not in card.label][:_TERMS])
        facts = dotted([counted(card.documents, "document"), kind, years(card), terms])
        screen.paragraph((facts, "dim"), indent=width + 4)
    if more := name.total - len(shown):
        how = "--which WORDS" if all_choices else "--all-choices, or --which WORDS"
        screen.line((f"and {more:,} more: {how}", "dim"), indent=2)
    screen.line()


def _print_hit(screen: Screen, hit: Hit, numbers: dict[str, int], say_which: bool) -> None:
    number = f"{numbers[hit.id]:>2}. "
    indent = len(number)
    heading = " ".join((hit.title or hit.product or hit.id).split())
    heading = heading if len(heading) < 2 * screen.width else heading[: screen.width] + " …"
    screen.paragraph((heading, "bold"), indent=indent, hanging=number)
    stars = "" if hit.rating is None else ("★" * round(hit.rating)).ljust(5, "☆")
    product = hit.product if hit.title else None
    id = hit.id if hit.id not in (hit.url, heading) else None
    if facts := dotted([stars, product, hit.date, id, hit.url]):
        screen.line((facts, "dim"), indent=indent)
    for card in hit.about if say_which else ():
        screen.line((card.id, "cyan"), " ", (described(card), "italic"), indent=indent)
    if hit.duplicate_of:
        screen.line((f"Nearly the same as {numbers[hit.duplicate_of]}.", "dim"), indent=indent)
        return
    for preview in (hit.snippet, hit.counter_snippet):
        if preview and preview.text:
            screen.paragraph(_SIGNS[preview.polarity], *_highlighted(preview), indent=indent)


def _highlighted(preview: Preview) -> list[tuple[str, str]]:
    pieces, reached = [], 0
    for start, end in preview.highlights:
        pieces += [(preview.text[reached:start], ""), (preview.text[start:end], "bold yellow")]
        reached = end
    return [*pieces, (preview.text[reached:], "")]
