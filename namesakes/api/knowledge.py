"""The knowledge base that an index remembers, and what has changed in it since the last run."""

from collections.abc import Callable, Iterator, Sequence, Set
from contextlib import suppress
from functools import lru_cache
from hashlib import blake2b
from itertools import chain
from pathlib import Path

import msgspec
from msgspec import Struct
lazy from platformdirs import user_cache_path

from namesakes.errors import NotFound
from namesakes.records import Problem
from namesakes.store.protocol import Store
lazy from namesakes.kb import Entry, KnowledgeBase, layout, write
lazy from namesakes.kb.building import build
lazy from namesakes.kb.changes import ChangedKeys, differing_keys, write_ledger
lazy from namesakes.kb.dumps.staging import Progress
lazy from namesakes.kb.writer import is_whole
lazy from namesakes.text.folding import name_key
lazy from namesakes.text.names import lookup_keys

_KEY = "kb"
_NOTE = "built.json"


class PreparedKB(Struct):
    source: Path | None  # the file or folder that the user named
    folder: Path
    fingerprint: str
    size: int
    changed_keys: Set[str]  # the names to link again; it may hold millions
    values: dict[str, bytes]  # to commit once they are linked, so that a broken run repeats that
    problems: list[Problem]


class _Setting(Struct):
    source: str
    is_folder: bool
    ledger: str  # the file name of the version that the index last finished linking with


class _Reading(Struct):
    """The state of the file when it was last built, and what was wrong in it."""

    stamp: str
    problems: list[Problem]


def prepare_kb(
    store: Store, given: str | Path | None, progress: Progress | None = None
) -> PreparedKB | None:
    """Bring the given knowledge base, or the remembered one, up to date. Hold the write lock.

    Giving "" forgets it: that run links to an empty one, and later runs to none.
    """
    setting = _setting(store)
    if not given and not (setting and setting.source):
        return None
    home, problems = kb_home(store), []
    folder, source = home / "built", _locate(given, setting)
    if source is None:
        (home / _NOTE).unlink(missing_ok=True)
        write([], folder).close()
    elif source.is_dir():
        folder = source
    else:
        reading, is_new = _build_file(source, folder, progress)
        problems = reading.problems if is_new or given else []
    with KnowledgeBase.open(folder) as kb:
        ledger, changed = _changes(store, kb, home / "ledgers", setting.ledger if setting else "")
        value = msgspec.json.encode(_Setting(str(source or ""), folder == source, ledger))
        return PreparedKB(source, folder, kb.fingerprint, kb.size, changed, {_KEY: value}, problems)


def remembered_kb(store: Store) -> KnowledgeBase | None:
    """For queries: builds nothing, and gives None on a machine that lacks the files.

    The result is shared, so do not close it.
    """
    if not (setting := _setting(store)) or not setting.source:
        return None
    folder = Path(setting.source) if setting.is_folder else kb_home(store) / "built"
    try:
        return _opened(folder, layout.stamp(folder / layout.DATABASE))
    except FileNotFoundError:
        return None


def could_be_meant(store: Store) -> Callable[[Entry], bool]:
    """A test for the entries that some name in this index could mean."""
    keys: set[str] = set()
    spelled: set[str] = set()
    for entity in store.scan_entities():
        keys.update(entity.keys)
        spelled.update(map(name_key, entity.spellings))
    if not keys:
        raise NotFound(f"{store.location} holds no names yet; index the documents first")

    def test(entry: Entry) -> bool:
        own = entry.name_keys()
        if not keys.isdisjoint(chain(own, (name_key(alias.text) for alias in entry.aliases))):
            return True
        # Only as spelled: "j smith" is a key of every John Smith, and would keep every James.
        kinds = [entry.type] if entry.type else ["person", "organization"]
        return any(
            not spelled.isdisjoint(lookup_keys(key, kind)) for key in own[-1:] for kind in kinds
        )

    return test


def _setting(store: Store) -> _Setting | None:
    value = store.values([_KEY]).get(_KEY)
    return msgspec.json.decode(value, type=_Setting) if value else None


def _locate(given: str | Path | None, setting: _Setting | None) -> Path | None:
    if given is None and setting:
        if not Path(setting.source).exists():
            raise NotFound(
                f"this index links to the knowledge base {setting.source}, which has gone; "
                "put it back, name its new place with --kb, or forget it with --kb ''"
            )
        return Path(setting.source)
    if given and not Path(given).exists():
        raise NotFound(f"no such knowledge base: {given}")
    return Path(given).absolute() if given else None


def kb_home(store: Store) -> Path:
    if not store.location.startswith(("http://", "https://")):
        return Path(store.location).absolute() / "kb"
    name = blake2b(store.location.encode(), digest_size=8).hexdigest()
    return user_cache_path("namesakes") / "kb" / name


@lru_cache(maxsize=4)
def _opened(folder: Path, stamp: str) -> KnowledgeBase:
    return KnowledgeBase.open(folder)


def _build_file(source: Path, folder: Path, progress: Progress | None) -> tuple[_Reading, bool]:
    note, stamp = folder.with_name(_NOTE), layout.stamp(source)
    with suppress(FileNotFoundError, msgspec.DecodeError):
        reading = msgspec.json.decode(note.read_bytes(), type=_Reading)
        if reading.stamp == stamp and is_whole(folder):
            return reading, False
    note.unlink(missing_ok=True)
    reading = _Reading(stamp, build([source], folder, progress=progress).problems)
    note.write_bytes(msgspec.json.encode(reading))
    return reading, True


def _changes(store: Store, kb: KnowledgeBase, home: Path, finished: str) -> tuple[str, Set[str]]:
    """The current ledger's name, and the keys that differ from any version the index may hold.

    Ledgers are numbered. Those after the finished one belong to runs that were cut short.
    """
    home.mkdir(parents=True, exist_ok=True)
    ledgers = []
    for ledger in sorted(home.glob("*.ledger")):
        if ledger.name < finished:
            ledger.unlink()
        else:
            ledgers.append(ledger)
    suffix = f"-{kb.fingerprint}.ledger"
    if not (ledgers and ledgers[-1].name.endswith(suffix)):
        last = ledgers[-1].name if ledgers else finished or "0"
        ledgers.append(home / f"{int(last.partition('-')[0]) + 1:09}{suffix}")
        write_ledger(kb.folder, ledgers[-1])
    current = ledgers[-1].name
    is_same = finished.endswith(suffix) and len(ledgers) == 1
    if is_same or not store.sources():
        return current, frozenset()
    return current, ChangedKeys(_differing(store, ledgers, finished))


def _differing(store: Store, ledgers: Sequence[Path], finished: str) -> Iterator[str]:
    *earlier, current = ledgers
    for ledger in earlier:
        yield from differing_keys(current, ledger)
    if ledgers[0].name != finished:
        yield from differing_keys(current, None)
        if finished:  # linked on another machine, so what was removed is not on record here
            yield from (key for one in store.scan_entities() if one.in_kb for key in one.keys)
