"""An entry from a JSON object or a table's row, as people write them."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

import msgspec

from namesakes.kb.entry import Alias, Entry
from namesakes.records import EntityType
from namesakes.text.folding import name_key

_LONGEST_NAME = 500
_GAP = re.compile(r"(?:\x1b\[[\d;]*m|[\s\x00-\x1f\x7f])+")  # with colour codes and padding
_HIGHEST_COUNT = 10**12


def _by_spelling(groups: Mapping[Any, str]) -> dict[str, Any]:
    return {word: meaning for meaning, words in groups.items() for word in words.split(",")}


_FIELDS: dict[str, str] = _by_spelling(
    {
        "id": "identifier,qid,entity id,person id,staff id,employee id",
        "name": "label,full name,display name,preferred name,naam",
        "given name": "first name,firstname,forename,voornaam",
        "surname": "last name,lastname,family name,achternaam",
        "aliases": "alias,also known as,other names",
        "profession": "occupation,beroep",
        "nationality": "citizenship,nationaliteit",
    }
)
_TYPES: dict[str, EntityType] = _by_spelling(
    {
        "person": "person,per,people,human,persoon",
        "organization": "organization,organisation,org,company,corporate body,organisatie",
        "place": "place,location,loc,gpe,city,country,plaats",
        "product": "product",
        "other": "other,misc,event,work",
    }
)


@lru_cache(maxsize=1000)
def field_of(column: str) -> str:
    """ "Full_Name" is "name", and "properties.Field" is "field"."""
    key = name_key(column).removeprefix("properties ")
    return _FIELDS.get(key, key)


def is_column(heading: str) -> bool:
    return field_of(heading) in Entry.__struct_fields__ or field_of(heading) in _FIELDS.values()


def to_entry(row: Mapping[str, Any]) -> Entry:
    """Fields that an entry does not have become properties. Raises ValueError."""
    fields: dict[str, Any] = {}
    for column, value in row.items():
        field = field_of(column)
        if value is not None and value != "" and (field not in fields or column.lower() == field):
            fields[field] = value
    take = fields.pop
    parts = (_text(take(part, ""), part) for part in ("given name", "surname"))
    joined = " ".join(filter(None, parts))
    name = _GAP.sub(" ", _text(take("name", joined), "name")).strip()
    entry = Entry(_text(take("id", ""), "id"), name)
    for field, value in (("id", entry.id), ("name", entry.name)):
        if not value:
            raise ValueError(f"the entry has no {field}")
        if len(value) > _LONGEST_NAME:
            raise ValueError(f"the {field} is longer than {_LONGEST_NAME} characters")
    if isinstance(kind := fields.get("type"), str) and name_key(kind) in _TYPES:
        entry.type = _TYPES[name_key(take("type"))]
    entry.description = _text(take("description", ""), "description")
    entry.text = _text(take("text", ""), "text")
    entry.url = _text(take("url", ""), "url") or None
    if fields:
        entry.aliases = [alias for item in _items(take("aliases", [])) if (alias := _alias(item))]
        entry.links = _texts(take("links", []), "links")
        entry.categories = _texts(take("categories", []), "categories")
        entry.keyphrases = _keyphrases(take("keyphrases", {}))
        entry.properties = _properties(take("properties", {}), fields)
    return entry


def _text(value: Any, field: str) -> str:
    if isinstance(value, str):
        return value.strip()
    if isinstance(value, int | float):
        return str(value).removesuffix(".0")  # spreadsheets and pandas make floats of IDs
    raise ValueError(f"`{field}` should hold text, not {msgspec.json.encode(value).decode()[:40]}")


def _unpack(value: Any) -> Any:
    """A table's cell may hold JSON."""
    if isinstance(value, str) and value.startswith(('["', "[{", '{"', "[]", "{}")):
        return msgspec.json.decode(value)
    return value


def _items(value: Any) -> list[Any]:
    value = _unpack(value)
    if isinstance(value, str):
        return list(value.split("|"))
    return value if isinstance(value, list) else [value]


def _texts(value: Any, field: str) -> list[str]:
    return [text for item in _items(value) if item is not None and (text := _text(item, field))]


def _alias(item: Any) -> Alias | None:
    try:
        is_plain = not isinstance(item, dict)
        alias = (
            Alias(_text(item, "aliases"))
            if is_plain
            else msgspec.convert(
                {k: v for k, v in item.items() if v is not None}, Alias, strict=False
            )
        )
    except msgspec.ValidationError as error:
        raise ValueError(f"in `aliases`: {error}") from None
    if not (0 <= alias.count <= _HIGHEST_COUNT and 0 <= (alias.link_probability or 0) <= 1):
        raise ValueError(f"the alias {alias.text[:40]!r} has a count or probability out of range")
    if len(alias.text) > _LONGEST_NAME:
        raise ValueError(f"an alias is longer than {_LONGEST_NAME} characters")
    return alias if alias.text else None


def _keyphrases(value: Any) -> dict[str, float]:
    if not isinstance(value := _unpack(value), dict):
        return dict.fromkeys(_texts(value, "keyphrases"), 1.0)
    if not all(isinstance(weight, int | float) and 0 <= weight <= 1 for weight in value.values()):
        raise ValueError("the weights in `keyphrases` should be numbers from 0 to 1")
    return {phrase: float(weight) for phrase, weight in value.items()}


def _properties(given: Any, others: Mapping[str, Any]) -> dict[str, list[str]]:
    if isinstance(given := _unpack(given), dict):
        pairs = [(name, _texts(values, "properties")) for name, values in given.items()]
    else:
        split = [item.split(":", 1) for item in _texts(given, "properties")]
        if any(len(pair) < 2 for pair in split):
            raise ValueError("`properties` should look like profession:singer|nationality:Dutch")
        pairs = [(name, [value.strip()]) for name, value in split]
    for name, values in others.items():
        pairs.append((name, [item.strip() for item in _items(values) if isinstance(item, str)]))
    properties: dict[str, list[str]] = {}
    for name, values in pairs:
        if field_of(name) and any(values):
            properties.setdefault(field_of(name), []).extend(filter(None, values))
    return properties
