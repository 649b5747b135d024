"""How an index annotates, and a fingerprint that says when it has to do so again."""

import hashlib
import zlib
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import astuple, replace

from namesakes.errors import BadRequest, NotFound
lazy from namesakes.indexer.linking.methods import METHODS as LINKERS
lazy from namesakes.indexer.reviews import METHODS as SNIPPETS
lazy from namesakes.text.tagging import load_tagger
lazy from namesakes.text.topics import load_topics

_ANNOTATION_VERSION = 1  # raise it when a change of code makes stored evidence incomparable


class Settings(Struct, frozen=True, omit_defaults=True):
    """The index remembers these, so that all its documents are treated alike."""

    model: str | None = None
    topics: str | None = None
    linker: str = "learned"
    linker_weights: str | None = None
    snippets: str = "learned"
    facets: tuple[str, ...] = ()

    def updated(self, options: Mapping[str, Any]) -> Settings:
        """With the options that are not None, checked. An empty one restores the default."""
        given = {
            name: options[name] for name in self.__struct_fields__ if options[name] is not None
        }
        for name in ("topics", "linker_weights"):
            if given.get(name):
                given[name] = str(Path(given[name]).absolute())
        new = replace(
            self, **{name: one or getattr(Settings(), name) for name, one in given.items()}
        )
        for name, choices in (("linker", LINKERS), ("snippets", SNIPPETS)):
            if getattr(new, name) not in choices:
                raise BadRequest(f"{name} must be one of {', '.join(choices)}")
        if new.linker_weights and not Path(new.linker_weights).is_file():
            raise NotFound(f"no such file of linker weights: {new.linker_weights}")
        if new.topics:
            load_topics(Path(new.topics))
        if given.get("model"):
            load_tagger("en", new.model)
        return new

    def fingerprint(self) -> str:
        """Changes when stored annotations have to be made again."""
        own = [_checksum(Path(path)) for path in (self.topics, self.linker_weights) if path]
        described = msgspec.json.encode(
            [astuple(self), _ANNOTATION_VERSION, _shipped_checksum(), own]
        )
        return hashlib.blake2b(described, digest_size=6).hexdigest()


def _checksum(path: Path) -> list[int]:
    files = sorted(path.rglob("*")) if path.is_dir() else [path]
    weights = (file for file in files if file.suffix in (".npz", ".json", ".toml"))
    return [zlib.crc32(file.read_bytes()) for file in weights if file.is_file()]


@cache
def _shipped_checksum() -> list[int]:
    return _checksum(Path(__file__).parents[1] / "models")


class KbVersion(Struct, frozen=True):
    """A built knowledge base. The fingerprint keeps a worker from using an older state of it."""

    folder: str
    fingerprint: str
