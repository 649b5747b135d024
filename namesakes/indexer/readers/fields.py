"""The values of single fields, checked."""

import re
from typing import Any

import msgspec

from namesakes.records import ENTITY_TYPES, Mention

_LANGUAGE_TAG = re.compile(r"([a-z]{2,3})(?:[-_].*)?")
_LANGUAGES = {
    name: names[:2]
    for names in (
        "en eng english engels",
        "nl nld dut dutch nederlands",
        "de deu ger german deutsch",
        "fr fra fre french français",
        "es spa spanish español",
    )
    for name in names.split()
}
_TYPES = {"per": "person", "org": "organization", "organisation": "organization", "misc": "other"}
_TYPES |= {"loc": "place", "gpe": "place", "location": "place"} | {t: t for t in ENTITY_TYPES}


def as_text(value: Any, field: str) -> str:
    if type(value) is str:
        return value
    if value is None:
        return ""
    if isinstance(value, list) and all(isinstance(part, str) for part in value):
        return "\n\n".join(value)  # paragraphs, as scrapers give them
    if isinstance(value, list | dict | bool):
        raise ValueError(f"the {field} is not a string")
    return str(value)


def as_label(value: Any) -> str | None:
    """An ID, a URL or a product's name."""
    if isinstance(value, list) and len(value) == 1:
        value = value[0]
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return None if value is None or isinstance(value, list | dict) else str(value).strip() or None


def as_language(value: Any) -> str | None:
    """ "en" for "en-GB", "EN" and "English"."""
    name = str(value or "").strip().lower()
    tag = _LANGUAGE_TAG.fullmatch(name)
    return _LANGUAGES.get(name) or (tag[1] if tag and tag[1] != "und" else None)


def as_mentions(value: Any, title: str, text: str) -> list[Mention] | None:
    if value is None or value == "":
        return None
    if isinstance(value, str):
        try:
            value = msgspec.json.decode(value)
        except msgspec.DecodeError, RecursionError:
            raise ValueError("the mentions are not valid JSON") from None
    if not isinstance(value, list):
        raise ValueError("the mentions are not a list")
    return [_mention(n, given, {"title": title, "text": text}) for n, given in enumerate(value, 1)]


def _mention(number: int, given: Any, fields: dict[str, str]) -> Mention:
    if not isinstance(given, dict):
        raise ValueError(f"mention {number} is not an object with a start and an end")
    kind = given.get("type") or None
    tidied = {"field": given.get("field") or "text", "type": _TYPES.get(str(kind).lower(), kind)}
    try:
        mention = msgspec.convert(given | tidied, Mention, strict=False)
    except msgspec.ValidationError as error:
        raise ValueError(f"mention {number}: {error}") from None
    length = len(fields[mention.field])
    if not 0 <= mention.start < mention.end <= length:
        raise ValueError(
            f"mention {number} ({mention.start} to {mention.end}) is not a span of the "
            f"{mention.field}, which has {length} characters"
        )
    return mention
