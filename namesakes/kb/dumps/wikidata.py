"""Reads Wikidata's JSON: a dump with an entity on each line, or one entity's own download."""

import re
from collections.abc import Iterator, Sequence
from io import TextIOWrapper
from typing import Any

import msgspec
from msgspec import Raw, Struct

from namesakes.kb.dumps import vocabulary
from namesakes.kb.dumps.mediawiki import page_id, page_url
from namesakes.records import EntityType
from namesakes.text.tables.streams import MAX_RECORD, lines, too_large

_LINE_BY_LINE = re.compile(r"\s*(?:\[\s*\n\s*)?\{ ?\"")
_INSTANCE_OF, _SUBCLASS_OF, _DEMONYM = "P31", "P279", "P1549"


class Item(Struct, array_like=True):
    id: str
    name: str
    description: str
    url: str
    type: EntityType | None
    aliases: list[str]
    links: list[str]
    properties: dict[str, list[str]]  # the values are item IDs
    pages: list[str]  # the IDs of its wiki pages
    wikis: int  # how many have a page on it
    label: str  # in English, for use as the value of another item's property
    demonym: str
    is_entity: bool  # not one of Wikimedia's own pages


class _Value(Struct):
    value: Any = None


class _Snak(Struct):
    datavalue: _Value | None = None


class _Statement(Struct):
    mainsnak: _Snak
    rank: str = "normal"


class _Sitelink(Struct):
    title: str


# PHP writes an empty map as an empty list.
_Map = dict[str, Raw] | tuple[()]


class _Entity(Struct):
    id: str
    labels: _Map = {}
    descriptions: _Map = {}
    aliases: _Map = {}
    claims: _Map = {}
    sitelinks: _Map = {}


_decode_entity = msgspec.json.Decoder(_Entity).decode
_decode_statements = msgspec.json.Decoder(list[_Statement]).decode
_decode_term = msgspec.json.Decoder(_Value).decode
_decode_terms = msgspec.json.Decoder(list[_Value]).decode
_decode_sitelink = msgspec.json.Decoder(_Sitelink).decode


def is_line_by_line(head: str) -> bool:
    return bool(_LINE_BY_LINE.match(head)) and '"entities"' not in head[:20]


def split_entities(stream: TextIOWrapper, head: str) -> Iterator[str]:
    """Each entity's JSON, or each line's. One that is too long is cut at the limit."""
    if is_line_by_line(head):
        yield from (line or " " * MAX_RECORD for line in lines(stream))
        return
    text = stream.read(MAX_RECORD)
    try:
        whole = msgspec.json.decode(text, type=list[Raw] | dict[str, Raw])
        if isinstance(whole, dict) and "entities" in whole:
            whole = list(msgspec.json.decode(whole["entities"], type=dict[str, Raw]).values())
    except ValueError, RecursionError:
        whole = {}  # `read_item` names the cause
    yield from (bytes(raw).decode() for raw in whole) if isinstance(whole, list) else [text]


def read_item(json: str, langs: Sequence[str], sites: Sequence[str]) -> Item | None:
    """None for what is no item, or has no name in these languages. Raises ValueError."""
    if len(json) >= MAX_RECORD:
        raise ValueError(too_large(MAX_RECORD))
    json = json.rstrip(", \t\r\n")
    if json.lstrip() in ("", "[", "]"):
        return None
    entity = _decode_entity(json)
    if not entity.id.startswith("Q"):
        return None
    claims, sitelinks = dict(entity.claims), dict(entity.sitelinks)
    classes = _items(claims, _INSTANCE_OF)
    if not sitelinks and vocabulary.BULK_CLASSES.intersection(classes):
        return None
    wanted = [*langs, "mul"]  # "mul" holds the label for all languages that do not override it
    titles = {site: _decode_sitelink(sitelinks[site]).title for site in sites if site in sitelinks}
    names = [*_terms(entity.labels, wanted), *titles.values()]
    label = next(_terms(entity.labels, ["en", *wanted]), "")
    if not names and not label:
        return None
    aliases = dict(entity.aliases)
    others = [
        str(t.value) for lang in wanted if lang in aliases for t in _decode_terms(aliases[lang])
    ]
    properties = {name: _items(claims, code) for name, code in vocabulary.PROPERTIES.items()}
    related = [id for code in vocabulary.RELATIONS for id in _items(claims, code)]
    demonyms = [value for value in _values(claims, _DEMONYM) if value.get("language") == "en"]
    url = f"https://www.wikidata.org/wiki/{entity.id}"
    if title := titles.get(f"{langs[0]}wiki"):
        url = page_url(f"https://{langs[0]}.wikipedia.org/wiki/", title)
    return Item(
        id=entity.id,
        name=names[0] if names else label,
        description=next(_terms(entity.descriptions, [*langs, "en"]), ""),
        url=url,
        type=_type_of(classes, claims),
        aliases=list(dict.fromkeys(names[1:] + others)),
        links=list(dict.fromkeys([id for ids in properties.values() for id in ids] + related)),
        properties={name: ids for name, ids in properties.items() if ids},
        pages=[page_id(site, title) for site, title in titles.items()],
        wikis=len(sitelinks),
        label=label,
        demonym=str(demonyms[0].get("text", "")) if demonyms else "",
        is_entity=not vocabulary.WIKIMEDIA_CLASSES.intersection(classes),
    )


def _terms(terms: _Map, langs: Sequence[str]) -> Iterator[str]:
    if isinstance(terms, dict):
        yield from (str(_decode_term(terms[lang]).value) for lang in langs if lang in terms)


def _values(claims: dict[str, Raw], code: str) -> list[dict[str, Any]]:
    """Preferred statements first; deprecated ones, and those without a value, left out."""
    if code not in claims:
        return []
    statements = sorted(_decode_statements(claims[code]), key=lambda one: one.rank != "preferred")
    held = (one.mainsnak.datavalue for one in statements if one.rank != "deprecated")
    return [one.value for one in held if one and isinstance(one.value, dict)]


def _items(claims: dict[str, Raw], code: str) -> list[str]:
    # Older dumps give only the number.
    ids = (value.get("id") or f"Q{value.get('numeric-id')}" for value in _values(claims, code))
    return [id for id in ids if isinstance(id, str) and id[1:].isdigit()]


def _type_of(classes: list[str], claims: dict[str, Raw]) -> EntityType | None:
    for kind, telling in vocabulary.SIGNS_OF_TYPE:
        if not telling.isdisjoint(classes) or not claims.keys().isdisjoint(telling):
            return kind
    return "other" if classes or _SUBCLASS_OF in claims else None
