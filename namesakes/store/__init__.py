"""Where an index lives."""

from pathlib import Path

from namesakes.store.protocol import Store
lazy from namesakes.store.elastic import open_elastic
lazy from namesakes.store.embedded import EmbeddedStore


def open_store(location: str | Path, create: bool = False) -> Store:
    """Open the index in a folder or at http(s)://host:port/name; with `create`, make it if new."""
    if isinstance(location, str) and location.lower().startswith(("http://", "https://")):
        return open_elastic(location, create)
    return EmbeddedStore(Path(location), create)
