"""Adding and removing documents."""

import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Executor
from contextlib import contextmanager
from itertools import chain, islice
from pathlib import Path
from typing import Annotated, Any

import msgspec
from msgspec import Struct

from namesakes.api.handle import Handle
from namesakes.errors import BadRequest, NotFound
from namesakes.indexer.settings import KbVersion, Settings
from namesakes.indexer.summary import Gauge, Progress, Summary
from namesakes.store.protocol import Change
lazy from namesakes.api.knowledge import prepare_kb
lazy from namesakes.api.relinking import documents_concerned
lazy from namesakes.indexer.pipeline import Run, parse_batch
lazy from namesakes.indexer.readers import (
    Item,
    ReadOptions,
    read_all,
    size_of,
    source_name,
    to_documents,
)
lazy from namesakes.indexer.readers.fields import as_language
lazy from namesakes.indexer.workers import Workers

Source = str | Path
_EMPTY_PATH = "the source's name is empty; the current folder is written as a dot"


class IndexOptions(Struct, forbid_unknown_fields=True):
    """The keyword arguments of `add`; `namesakes index` has an option for each."""

    fields: dict[str, str] = {}
    lang: str | None = None
    product: str | None = None
    rating_scale: float | None = None
    id_prefix: str = ""
    date_order: str | None = None
    replace: bool = False
    sync: bool = False
    workers: Annotated[int, msgspec.Meta(ge=1)] | None = None
    # The index remembers the rest. None keeps what it has; an empty value restores the default.
    kb: str | None = None
    model: str | None = None
    topics: str | None = None
    linker: str | None = None
    linker_weights: str | None = None
    snippets: str | None = None
    facets: tuple[str, ...] | None = None

    @classmethod
    def checked(cls, options: Mapping[str, Any]) -> IndexOptions:
        plain = {key: str(one) if isinstance(one, Path) else one for key, one in options.items()}
        try:
            return msgspec.convert(plain, cls)
        except msgspec.ValidationError as error:
            raise BadRequest(f"bad option: {error}") from None

    def reading(self, exclude: str) -> ReadOptions:
        given = {name: getattr(self, name, None) for name in ReadOptions.__struct_fields__}
        given["lang"] = as_language(self.lang)
        if self.lang and not given["lang"]:
            raise BadRequest(f"--lang is a language code such as en or nl, not {self.lang!r}")
        return ReadOptions(**{k: v for k, v in given.items() if v}, exclude=(exclude,))


class Writing(Handle):
    def add(
        self,
        documents: Source | Mapping[str, Any] | Iterable[Source] | Iterable[Mapping[str, Any]] = (),
        *,
        source: str = "python",
        progress: Progress | None = None,
        executor: Executor | None = None,
        **options: Any,
    ) -> Summary:
        """Index files and folders, or dicts, which are remembered as coming from `source`.

        `options` are those of `IndexOptions`. With no documents it applies them to what is stored.
        """
        chosen = IndexOptions.checked(options)
        reading = chosen.reading(self.store.location)
        inputs: Iterator[Any] = iter(
            [documents] if isinstance(documents, str | Path | Mapping) else documents
        )
        head = list(islice(inputs, 1))
        items: Iterable[Item]
        if head and isinstance(head[0], str | Path):
            paths = [*head, *inputs]
            require_sources(paths)
            items, size = read_all(paths, reading), size_of(paths, reading) if progress else None
            roots = list(map(source_name, paths))
        else:
            items, size = to_documents(chain(head, inputs), source, reading), None
            roots = [source]
        with self._running(chosen, progress or Progress(), executor) as run:
            run.ingest(items, reading, chosen.replace, roots if chosen.sync else (), size)
        return run.summary

    def remove(self, ids: str | Iterable[str] = (), *, source: Source | None = None) -> int:
        """Remove documents by ID, or all from a file or folder. Returns how many went."""
        if source == "":
            raise BadRequest(_EMPTY_PATH)
        doomed = dict.fromkeys([ids] if isinstance(ids, str) else ids)
        with self.store.writer() as writer:
            if unknown := doomed.keys() - self.store.stamps(doomed).keys():
                raise NotFound(f"no such document: {', '.join(sorted(unknown)[:5])}")
            if source is not None:
                known = self.store.sources()
                root = str(source) if str(source) in known else source_name(source)
                if not (sources := [name for name in known if Path(name).is_relative_to(root)]):
                    raise NotFound(f"no document comes from {source}")
                doomed |= dict.fromkeys(chain.from_iterable(map(self.store.ids_from, sources)))
            Run(self.store, writer, self.settings(), Workers(1), Progress()).remove(doomed)
        return len(doomed)

    def settings(self) -> Settings:
        stored = self.store.values(["settings"]).get("settings")
        return msgspec.json.decode(stored, type=Settings) if stored else Settings()

    @contextmanager
    def _running(
        self, options: IndexOptions, progress: Progress, executor: Executor | None
    ) -> Iterator[Run]:
        """Each step can be repeated, and what says that it is done is written last."""
        started = time.monotonic()
        with self.store.writer() as writer, Workers(options.workers, executor) as workers:
            settings = self.settings().updated(msgspec.structs.asdict(options))
            kb = prepare_kb(self.store, options.kb)
            version = KbVersion(str(kb.folder), kb.fingerprint) if kb else None
            run = Run(self.store, writer, settings, workers, progress, version)
            run.summary.problems += kb.problems if kb else []
            state = {"settings": msgspec.json.encode(settings), "models": run.models.encode()}
            state |= kb.values if kb else {}
            stored = self.store.values(state)
            if stored != state:
                if self.store.sources():
                    # What an interrupted run left was made the old way too.
                    run.resolve_pending()
                    same_models = stored.get("models") == state["models"]
                    stale = documents_concerned(self.store, kb.changed_keys) if kb else set()
                    if not same_models:
                        stale |= {one.id for one in self.store.scan() if one.models != run.models}
                    progress.begin("Annotating again", len(stale))
                    run.reannotate(sorted(stale))
                writer.commit(Change(values=state))
            yield run
            run.resolve_pending()
        run.summary.seconds = time.monotonic() - started


def preview_sources(
    paths: Sequence[Source], location: str, progress: Progress, **options: Any
) -> Summary:
    """Read as `add` would, and store nothing."""
    reading = IndexOptions.checked(options).reading(location)
    summary, gauge = Summary(), Gauge(progress, size_of(paths, reading))
    progress.begin("Reading", None)
    for item in read_all(paths, reading):
        parsed = parse_batch(reading, [item])
        documents = len(summary.sort_out(parsed))
        summary.added += documents
        gauge.read(parsed)
        gauge.done(documents)
    return summary


def require_sources(paths: Sequence[Source]) -> None:
    """So that a slip in the last name does not show only after the first has been read."""
    for path in paths:
        if not isinstance(path, str | Path):
            raise BadRequest("give either paths or dicts, not both")
        if path == "":
            raise BadRequest(_EMPTY_PATH)
        if path != "-" and not Path(path).exists():
            raise NotFound(f"no such file or folder: {path}")
