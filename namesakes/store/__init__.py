"""Where an index lives."""

from pathlib import Path

from namesakes.store.protocol import Store


def open_store(location: str | Path, create: bool = False) -> Store:
    """Open the index in a folder or at http(s)://host:port/name; with `create`, make it if new."""
    if isinstance(location, str) and location.lower().startswith(("http://", "https://")):
        from namesakes.store.elastic import open_elastic

        return open_elastic(location, create)

    from namesakes.store.embedded import EmbeddedStore

    return EmbeddedStore(Path(location), create)
