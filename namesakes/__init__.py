"""Search that knows which one you mean."""

from pathlib import Path

from namesakes.errors import BadRequest, Busy, NamesakesError, NotFound
lazy from namesakes.api.index import Index
lazy from namesakes.store import open_store

__version__ = "0.1.0"
__all__ = ["BadRequest", "Busy", "NamesakesError", "NotFound", "open"]


def open(location: str | Path = "./namesakes-index", create: bool = True) -> Index:
    """Open a folder, or http(s)://host:port/name on Elasticsearch or OpenSearch."""
    return Index(open_store(location, create))
