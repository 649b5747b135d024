"""The URLs that pages point to."""

import re
from collections.abc import Mapping
from typing import Any
from urllib.parse import quote, urlencode

from flask import request, url_for

from namesakes.web.parameters import FACET_PREFIX, SEARCH

_WEB_ADDRESS = re.compile(r"https?://[^\x00-\x1f]+", re.IGNORECASE)
# Browsers read a backslash as a slash and drop tabs, so "/\host" would leave the site.
_LOCAL_PATH = re.compile(r"/(?!/)[\x21-\x5b\x5d-\x7e]*")
_OF_SEARCH = {parameter.name for parameter in SEARCH}


def web_address(url: str | None) -> str | None:
    """A document's URL, if it is one that may be a link."""
    return url if url and _WEB_ADDRESS.fullmatch(url) else None


def local_path(url: str) -> str | None:
    return url if _LOCAL_PATH.fullmatch(url) else None


def with_query(path: str, values: Mapping[str, Any]) -> str:
    given = {name: value for name, value in values.items() if value not in (None, "", [])}
    if not given:
        return path
    path, hash, fragment = path.partition("#")
    return f"{path}{'&' if '?' in path else '?'}{urlencode(given, doseq=True)}{hash}{fragment}"


def this_page() -> str:
    """Where to come back to after a correction."""
    values = {name: some for name, some in request.args.lists() if name != "done"}
    return with_query(quote(request.script_root + request.path), values)


class Links:
    """`link("entity", id=…)`. A page has hundreds, so each view's path is worked out once."""

    def __init__(self, blueprint: str) -> None:
        self._blueprint = blueprint
        self._paths: dict[str, str] = {}

    def __call__(self, view: str, /, **values: Any) -> str:
        if view not in self._paths:
            self._paths[view] = url_for(f"{self._blueprint}.{view}")
        return with_query(self._paths[view], values)


class SearchLinks:
    """One search, and the URLs of those that differ a little from it, each on its first page."""

    def __init__(self, links: Links, values: Mapping[str, list[str]]) -> None:
        self._links = links
        self.values = {
            name: [value for value in some if value]
            for name, some in values.items()
            if any(some) and name != "page"
            if name in _OF_SEARCH or name.startswith(FACET_PREFIX)
        }

    def but(self, view: str = "results", /, **changes: Any) -> str:
        return self._links(view, **(self.values | changes))

    def has(self, name: str, value: str) -> bool:
        return value in self.values.get(name, ())

    def toggled(self, name: str, value: str) -> str:
        others = [other for other in self.values.get(name, ()) if other != value]
        return self.but(**{name: others if self.has(name, value) else [*others, value]})

    def fields(self, *left_out: str) -> list[tuple[str, str]]:
        """For the hidden inputs of a form that changes the rest."""
        kept = [name for name in self.values if name not in left_out]
        return [(name, value) for name in kept for value in self.values[name]]
