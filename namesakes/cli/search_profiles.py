"""Profiles, a document's decisions and an index's contents, for people to read."""

from collections.abc import Iterable

from namesakes.cli.search_output import described, years
from namesakes.cli.terminal import Screen, counted, dotted
from namesakes.search.results import DocumentView, Info, Profile

_INDENT = 14
_BARS = "▁▂▃▄▅▆▇█"
_LISTED = 8
_SOURCES = 20
_PLURALS = {"person": "people", "other": "other names"}


def print_profiles(profiles: list[Profile], more: bool) -> None:
    screen = Screen()
    for at, profile in enumerate(profiles):
        if at:
            screen.line()
        _print_profile(screen, profile, alone=len(profiles) == 1)
    if more:
        screen.line()
        screen.line(("There are more of this name: raise --limit", "dim"))


def _print_profile(screen: Screen, profile: Profile, alone: bool) -> None:
    card = profile.entity
    screen.line((described(card), "bold"), "  ", (card.id, "cyan"))
    screen.line((dotted([card.type, counted(card.documents, "document"), years(card)]), "dim"))
    spellings = list(profile.spellings.items())[:_LISTED]
    _row(screen, "Spellings", (f"{spelling} ({count:,})" for spelling, count in spellings))
    for name in dict.fromkeys(known.name for known in profile.properties):
        _row(screen, name.capitalize(), (p.value for p in profile.properties if p.name == name))
    _row(screen, "Terms", card.terms)
    _row(screen, "Topics", (" ".join(topic.words[:4]) for topic in profile.topics), " · ")
    if len(periods := list(profile.timeline)) > 1:
        _row(screen, "Timeline", [periods[0], _bars(profile.timeline.values()), periods[-1]], " ")
    related = profile.related[:_LISTED]
    _row(screen, "Related", (f"{r.entity.name} ({r.shared:,})" for r in related))
    _row(screen, "Link", [card.url or ""])
    _row(screen, "Merged IDs", profile.members[:_LISTED])
    if alone:
        for at, other in enumerate(profile.namesakes):
            about = dotted([other.label or other.name, counted(other.documents, "document")])
            hanging = "" if at else "  Namesakes"
            screen.paragraph((other.id, "cyan"), f" {about}", indent=_INDENT, hanging=hanging)
        if more := profile.namesakes_total - len(profile.namesakes):
            screen.line((f"and {more:,} more", "dim"), indent=_INDENT)


def print_decisions(view: DocumentView) -> None:
    screen = Screen()
    document = view.document
    screen.paragraph((document.title or document.id, "bold"))
    screen.line((dotted([document.date, view.lang, document.url, document.source]), "dim"))
    if not view.decisions:
        screen.line("No names were found in it.")
    for decision in view.decisions:
        entity = decision.entity
        places = ", ".join(
            f"{place.start}" if place.field == "text" else "title"
            for place in decision.mentions[:_LISTED]
        )
        facts = [entity.type, f"confidence {decision.confidence:.0%}", places and f"at {places}"]
        screen.line()
        screen.line((decision.name, "bold"), " → ", (entity.id, "cyan"), f" {described(entity)}")
        screen.paragraph((dotted(facts), "dim"), indent=2)
        if decision.reason:
            screen.paragraph(decision.reason, indent=2)


def print_info(info: Info) -> None:
    screen = Screen()
    screen.line((info.location, "bold"))
    _row(screen, "Documents", [f"{info.documents:,}"])
    if info.pending:
        _row(screen, "Pending", [f"{info.pending:,}; run `namesakes index` again to finish them"])
    kinds = info.entities.items()
    _row(screen, "Entities", (counted(n, kind, _PLURALS.get(kind, "")) for kind, n in kinds))
    _row(screen, "Dates", dict.fromkeys([info.first_date or "", info.last_date or ""]), " to ")
    _row(screen, "Languages", (f"{lang} ({count:,})" for lang, count in info.languages.items()))
    _row(screen, "Facets", info.facets)
    _row(screen, "Corrections", [f"{info.corrections:,}"])
    sources = sorted(info.sources.items(), key=lambda item: -item[1])
    for at, (source, count) in enumerate(sources[:_SOURCES]):
        heading = ("" if at else "  Sources").ljust(_INDENT)
        screen.line((heading, "dim"), f"{source or '(none)'} ({count:,})")
    if len(sources) > _SOURCES:
        screen.line((f"and {len(sources) - _SOURCES:,} more", "dim"), indent=_INDENT)


def _row(screen: Screen, heading: str, values: Iterable[str], between: str = ", ") -> None:
    if text := between.join(filter(None, values)):
        screen.paragraph(text, indent=_INDENT, hanging=f"  {heading} ")


def _bars(counts: Iterable[int]) -> str:
    heights = list(counts)
    step = max(heights) / (len(_BARS) - 1)
    return "".join(_BARS[round(height / step)] if height else "·" for height in heights)
