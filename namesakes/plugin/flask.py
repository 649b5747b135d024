"""The pages and the JSON API inside any Flask application."""

import os
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from flask import Flask, current_app

from namesakes.api.index import Index
from namesakes.web.blueprint import make_blueprint
from namesakes.web.site import Site

_SETTING = "NAMESAKES_INDEX"


class Namesakes:
    """`Namesakes(app)`, or `Namesakes()` and later `init_app(app)` for each application.

    `index` is a location or an open index. Without it, NAMESAKES_INDEX is taken from the
    application's config or the environment, else ./namesakes-index. `authorize` is called within
    a request and returns True if its sender may make corrections; without it nobody may.
    `suggestions` are the start page's examples, each with a "query" and what it "shows".
    `name` is the blueprint's: a second index in one application needs its own.
    """

    def __init__(
        self,
        app: Flask | None = None,
        index: str | Path | Index | None = None,
        *,
        url_prefix: str = "/namesakes",
        authorize: Callable[[], bool] | None = None,
        suggestions: Sequence[Mapping[str, str]] = (),
        name: str = "namesakes",
    ) -> None:
        self._index = index
        self._url_prefix = url_prefix
        self._authorize = authorize
        self._suggestions = suggestions
        self._name = name
        if app is not None:
            self.init_app(app)

    def init_app(
        self,
        app: Flask,
        index: str | Path | Index | None = None,
        *,
        url_prefix: str | None = None,
        authorize: Callable[[], bool] | None = None,
    ) -> None:
        """What is given here holds for this application only."""
        index = index or self._index or app.config.get(_SETTING) or os.environ.get(_SETTING)
        authorize = authorize or self._authorize
        site = Site(index or "./namesakes-index", self._name, authorize, self._suggestions)
        prefix = (self._url_prefix if url_prefix is None else url_prefix).strip("/")
        app.register_blueprint(make_blueprint(site), url_prefix=f"/{prefix}" if prefix else None)
        app.extensions.setdefault("namesakes", {})[self._name] = site

    @property
    def site(self) -> Site:
        site: Site = current_app.extensions["namesakes"][self._name]
        return site

    @property
    def index(self) -> Index:
        """The current application's index, for the host's own views."""
        return self.site.index
