"""Values as a reader would say them. Templates know this module as `say`."""

from calendar import month_abbr
from pathlib import PureWindowsPath

from namesakes.search.results import Card, Decision
from namesakes.store.derived import day_number
from namesakes.text.folding import name_key

_TERMS = 5
_TYPES = {
    "person": ("person", "people"),
    "organization": ("organisation", "organisations"),
    "place": ("place", "places"),
    "product": ("product", "products"),
    "other": ("name", "other names"),
}
_LANGUAGES = dict(
    pair.split(":")
    for pair in """ar:Arabic cs:Czech da:Danish de:German el:Greek en:English es:Spanish
    fi:Finnish fr:French he:Hebrew hi:Hindi hu:Hungarian id:Indonesian it:Italian ja:Japanese
    ko:Korean nl:Dutch no:Norwegian pl:Polish pt:Portuguese ro:Romanian ru:Russian sv:Swedish
    tr:Turkish uk:Ukrainian vi:Vietnamese zh:Chinese""".split()
)


def count(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def kind(type: str, many: bool = False) -> str:
    return _TYPES.get(type, (type, type))[many]


def kind_of_all(cards: list[Card]) -> str:
    types = {card.type for card in cards}
    return kind(types.pop(), many=True) if len(types) == 1 else "meanings"


def language(code: str) -> str:
    return _LANGUAGES.get(code, code)


def date(text: str) -> str:
    """2019-03-04 as 4 Mar 2019, leaving out what is not known."""
    number = day_number(text[:10]) or 0
    year, month, day = number // 10_000, number // 100 % 100, number % 100
    if not year or month > 12:
        return text
    return " ".join(str(part) for part in (day, month_abbr[month], year) if part)


def years(card: Card) -> str:
    known = [date[:4] for date in (card.first_date, card.last_date) if date]
    return "–".join(dict.fromkeys(known))


def source(path: str) -> str:
    """The file's name: where it lay on the indexer's disk is nothing to a reader."""
    return PureWindowsPath(path).name or path  # this flavour knows both kinds of slash


def short(text: str, most: int = 110) -> str:
    return text if len(text) <= most else text[:most].rsplit(" ", 1)[0] + "…"


def title(text: str, otherwise: str) -> str:
    return short(text.strip() if is_worded(text) else otherwise)


def is_worded(text: str) -> bool:
    return any(character.isalnum() for character in text)


def sentence(text: str) -> str:
    return _capitalized(text) + ("" if text.endswith((".", "?", "!")) else ".")


def why(decision: Decision) -> str:
    """Only what a person decided is certain, and that needs no figure."""
    sureness = f"{min(decision.confidence, 0.99):.0%} sure." if decision.confidence < 1 else ""
    return f"{decision.reason and sentence(decision.reason)} {sureness}".strip()


def label(card: Card) -> str:
    """Empty if it says no more than the type."""
    return "" if card.label == card.type else short(card.label)


def who(card: Card) -> str:
    return " · ".join(filter(None, (card.name, label(card))))


def headings(card: Card, asked: str) -> tuple[str, str]:
    """A card's two lines. First comes what sets it apart from the others of the name asked for."""
    name, asked = short(card.name, 80), name_key(asked)
    is_as_asked = name_key(card.name) == asked
    if label(card) and (is_as_asked or (card.type == "person" and " " in asked)):
        return _capitalized(label(card)), "" if is_as_asked else name
    return name, label(card) or kind(card.type)


def further_terms(card: Card) -> str:
    """Those that its label does not hold already."""
    return ", ".join([term for term in card.terms if term not in card.label][:_TERMS])


def _capitalized(text: str) -> str:
    return text[:1].upper() + text[1:]
