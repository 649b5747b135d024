"""schema.org items in a page, from JSON-LD and microdata alike, as nested dicts."""

import html
import json
import re
from collections.abc import Iterator
from typing import Any

from namesakes.indexer.readers.html.blocks import join_blocks, read_blocks
from namesakes.text.tables.json_rows import storable

Thing = dict[str, Any]
_VALUE_ATTRIBUTES = {"time": "datetime", "data": "value", "meter": "value", "link": "href"}
_TAG = re.compile(r"</?[a-zA-Z][^<>]*>")
_MAX_NESTING = 10


def linked_data(tree: Any) -> list[Any]:
    found = []
    for script in tree.css('script[type="application/ld+json" i]'):
        text = script.text()
        start = re.search(r"[{\[]\s*[{\"]", text)  # past any CDATA mark
        try:
            value, _ = json.JSONDecoder(strict=False).raw_decode(
                text, start.start() if start else 0
            )
            found.append(storable(value))
        except ValueError, RecursionError:
            continue  # broken metadata is common, and the page is still readable
    return found


def microdata(tree: Any) -> list[Thing]:
    """Each item also has "@node", its element."""
    things: dict[int, Thing] = {}
    roots = []
    for node in tree.css("[itemscope], [itemprop]"):
        attributes = node.attributes
        if node.mem_id in things:
            continue
        owner = node.parent
        while owner is not None and owner.mem_id not in things:
            owner = owner.parent
        parent = things[owner.mem_id] if owner is not None else None
        names = (attributes.get("itemprop") or "").split()
        value: Any
        if "itemscope" in attributes:
            depth = parent["@depth"] + 1 if parent else 0
            value = {"@type": attributes.get("itemtype") or "", "@node": node, "@depth": depth}
            things[node.mem_id] = value
            if parent is None or depth > _MAX_NESTING:
                value["@depth"] = 0
                roots.append(value)
                continue
            names = names or ["@holds"]
        else:
            value = attributes.get("content") or attributes.get(_VALUE_ATTRIBUTES.get(node.tag, ""))
            value = value or node
        for name in names if parent else ():
            if parent and name not in ("@type", "@node", "@depth"):
                parent.setdefault(name, []).append(value)
    return roots


def things_in(value: Any, owner: Thing | None = None) -> Iterator[tuple[Thing, Thing | None]]:
    """Every item, with the one that it is a property of."""
    if isinstance(value, list):
        for member in value:
            yield from things_in(member, owner)
    elif isinstance(value, dict):
        yield value, owner
        for member in value.values():
            if isinstance(member, list | dict):
                yield from things_in(member, value)


def type_of(thing: Thing) -> str:
    """Its types in lower case, without their address."""
    given = thing.get("@type") or ""
    names = given if isinstance(given, list) else [given]
    return " ".join(str(name).rstrip("/").rsplit("/", 1)[-1].lower() for name in names)


def first(value: Any) -> Any:
    return (value[0] if value else None) if isinstance(value, list) else value


def text_of(value: Any) -> str:
    """A property as plain text; of an item, its name."""
    value = first(value)
    if isinstance(value, dict):
        return text_of(value.get("name") or value.get("@value"))
    if hasattr(value, "mem_id"):
        return join_blocks(read_blocks(value)[0])
    text = html.unescape(str(value)) if value is not None else ""
    return _TAG.sub("", re.sub(r"(?i)<br ?/?>|</p>", "\n", text)).strip()
