"""Search that knows which one you mean."""

from pathlib import Path
from typing import TYPE_CHECKING

from namesakes.errors import BadRequest, Busy, NamesakesError, NotFound

if TYPE_CHECKING:
    from namesakes.api.index import Index

__version__ = "0.1.0"
__all__ = ["BadRequest", "Busy", "NamesakesError", "NotFound", "open"]


def open(location: str | Path = "./namesakes-index", create: bool = True) -> Index:
    """Open a folder, or http(s)://host:port/name on Elasticsearch or OpenSearch."""
    from namesakes.api.index import Index
    from namesakes.store import open_store

    return Index(open_store(location, create))
