"""What the views of one mounted index share."""

import threading
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import namesakes
from namesakes.api.index import Index
from namesakes.errors import NamesakesError


class Forbidden(NamesakesError):
    """The sender may not do this."""


class Unavailable(NamesakesError):
    """The index cannot be opened, through no fault of the request."""


@dataclass
class Site:
    source: str | Path | Index
    name: str  # of its blueprint
    authorize: Callable[[], bool] | None  # may this request's sender make corrections?
    suggestions: Sequence[Mapping[str, str]]  # for the start page: "query" and "shows"
    # The store refuses a second writer; our own threads wait their turn instead.
    writing: threading.Lock = field(default_factory=threading.Lock)
    _opening: threading.Lock = field(default_factory=threading.Lock)

    @property
    def index(self) -> Index:
        """Opened on first use, so that a host starts without it and forks no open database."""
        with self._opening:
            if not isinstance(self.source, Index):
                try:
                    self.source = namesakes.open(self.source, create=False)
                except NamesakesError as error:
                    raise Unavailable(str(error)) from error
            return self.source

    def is_writable(self) -> bool:
        # Only True will do: a hook that answers with a redirect to a login page has said no.
        return self.authorize is not None and self.authorize() is True

    def require_writable(self) -> None:
        if not self.is_writable():
            raise Forbidden("this collection is read-only for you, so corrections are closed")
