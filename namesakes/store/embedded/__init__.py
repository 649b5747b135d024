"""An index in a folder: SQLite is the record, and Tantivy is derived from it."""

from namesakes.store.embedded.store import EmbeddedStore

__all__ = ["EmbeddedStore"]
