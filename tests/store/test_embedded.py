"""What can happen to a folder."""

import os
import resource
import shutil
import signal
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest

import namesakes
from namesakes.errors import Busy, NamesakesError
from namesakes.store import analysis, open_store
from namesakes.store.embedded import checksums, pending, recall
from namesakes.store.embedded.database import FILE, FORMAT, Database
from namesakes.store.embedded.fulltext import Updater
from namesakes.store.protocol import Change
from namesakes.store.query import AllOf, Text
from tests.store.samples import commit, found, record

WRITE_FOREVER = """
import itertools, sys
from namesakes.store import open_store
from namesakes.store.protocol import Change
from tests.store.samples import entity, record
with open_store(sys.argv[1]).writer() as writer:
    for n in itertools.count(1):
        records = [record(id, f"version v{n}") for id in "abc"]
        writer.commit(Change(records=records, entities=[entity("e", n)]))
        print(n, flush=True)
"""


@pytest.fixture
def folder(tmp_path):
    with closing(open_store(tmp_path / "index", create=True)) as store:
        commit(store, record("a", "apple"), record("b", "banana"))
    return tmp_path / "index"


@pytest.fixture
def writing(folder):
    command = [sys.executable, "-c", WRITE_FOREVER, folder]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, cwd=Path(__file__).parents[2]
    ) as process:
        assert process.stdout.readline()
        yield process
        process.kill()


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def search_folder(folder):
    (only,) = folder.glob("search-*")
    return only


def test_a_newer_format_is_refused_untouched(folder):
    with closing(sqlite3.connect(folder / FILE)) as db:
        db.execute(f"PRAGMA user_version = {FORMAT + 1}")
    before = contents(folder)
    with pytest.raises(NamesakesError, match="upgrade namesakes"):
        open_store(folder, create=True)
    assert contents(folder) == before


@pytest.mark.parametrize(("name", "cause"), [("notes.txt", "other files"), (FILE, "damaged")])
def test_a_foreign_folder_is_refused_untouched(tmp_path, name, cause):
    (tmp_path / name).write_text("my own notes " * 100)
    before = contents(tmp_path)
    with pytest.raises(NamesakesError, match=cause):
        open_store(tmp_path, create=True)
    assert contents(tmp_path) == before


def unmapped(path):
    """Puts a copy in its place: cutting a file that Tantivy's threads still map is a bus error."""
    content = path.read_bytes()
    path.unlink()
    path.write_bytes(content)
    return path


def test_a_file_is_not_an_index(folder):
    with pytest.raises(NamesakesError, match="is a file"):
        open_store(folder / FILE, create=True)


@pytest.mark.parametrize("pattern", ["meta.json", "*.idx", "*.term", "*.pos", "*.fast", "*.store"])
@pytest.mark.parametrize(
    "harm",
    [
        Path.unlink,
        lambda path: os.truncate(path, path.stat().st_size // 2),
        lambda path: path.write_bytes(b"\xff" * path.stat().st_size),
    ],
    ids=["lost", "cut", "overwritten"],
)
def test_a_reader_rebuilds_a_damaged_search_index(folder, pattern, harm):
    commit(open_store(folder), record("c", "red apple"))
    for path in search_folder(folder).glob(pattern):
        harm(unmapped(path))
    assert found(open_store(folder), Text("red apple")) == ["c"]


@pytest.mark.parametrize("always_checked", [0, 1_000_000])
@pytest.mark.parametrize("pattern", ["*.idx", "*.term", "*.pos", "*.fast", "*.fieldnorm"])
def test_one_changed_byte_in_the_search_index_is_noticed(
    folder, pattern, always_checked, monkeypatch
):
    monkeypatch.setattr(checksums, "_ALWAYS_CHECKED", always_checked)
    before = search_folder(folder)
    assert found(open_store(folder), Text("apple")) == ["a"] and before.exists()
    path = next(before.glob(pattern))
    first, *rest = path.read_bytes()
    unmapped(path).write_bytes(bytes([first ^ 1, *rest]))
    later = (before / "meta.json").stat().st_mtime + 1
    os.utime(path, (later, later))
    assert found(open_store(folder), Text("apple")) == ["a"] and not before.exists()


@pytest.mark.parametrize(
    ("harm", "kept"),
    [
        (Path.unlink, []),
        (lambda path: os.truncate(path, path.stat().st_size - 1), ["c"]),
        (lambda path: path.write_bytes(path.read_bytes().replace(b"cherry", b"\0" * 6)), ["d"]),
    ],
    ids=["lost", "cut", "zeroed"],
)
def test_pending_records_that_missed_the_disk_count_as_unread(folder, harm, kept):
    store = open_store(folder)
    with store.writer() as writer:
        writer.stage([record("c", "cherry"), record("d", "date")])
    harm(folder / pending.FILE)
    with store.writer() as writer:
        assert list(store.stamps(["c", "d"])) == [one.id for one in writer.pending(9)] == kept


def test_no_copy_of_a_pending_record_outlives_it(folder):
    with open_store(folder).writer() as writer:
        writer.stage([record("c"), record("d")])
        writer.commit(Change(records=[record("c")]))
        assert [one.id for one in writer.pending(9)] == ["d"]
        writer.commit(Change(removed=["d"]))
    assert not (folder / pending.FILE).exists()


def test_a_large_commit_reaches_the_file_itself_before_the_writer_ends(folder, tmp_path):
    store = open_store(folder)
    commit(store, *(record(str(n)) for n in range(200)))
    (tmp_path / "copy").mkdir()
    shutil.copy(folder / FILE, tmp_path / "copy")
    assert open_store(tmp_path / "copy").count(AllOf()) == 202


def test_many_facets_with_many_values_are_counted(folder):
    names = [f"field{n}" for n in range(40)]
    facets = {name: list(map(str, range(2000))) for name in names}
    store = open_store(folder)
    commit(store, record("c", facets=facets))
    assert store.count_values(AllOf(), names, 1) == {name: {"0": 1} for name in names}


def test_a_writer_in_another_process_is_refused_by_name(folder, writing):
    with pytest.raises(Busy, match="another process is writing"):
        commit(open_store(folder), record("d"))


def test_a_search_index_lost_under_a_writer_is_rebuilt(folder):
    store = open_store(folder)
    with store.writer() as writer:
        shutil.rmtree(search_folder(folder))
        assert found(store, Text("apple")) == ["a"]
        shutil.rmtree(search_folder(folder))
        writer.commit(Change(records=[record("c", "apple")]))
    assert found(store, Text("apple")) == ["a", "c"]


def test_a_search_index_ahead_of_a_restored_record_is_rebuilt(folder):
    copy = (folder / FILE).read_bytes()
    with closing(open_store(folder)) as store:
        commit(store, record("c", "apple"), removed=["a"])
    (folder / FILE).write_bytes(copy)
    assert found(open_store(folder), Text("apple")) == ["a"]


def test_another_stemmer_means_a_rebuild(folder, monkeypatch):
    before = search_folder(folder)
    monkeypatch.setattr(analysis, "VERSION", "other")
    assert found(open_store(folder), Text("apple")) == ["a"]
    assert search_folder(folder) != before


def test_a_lagging_search_index_is_caught_up_not_rebuilt(folder, monkeypatch):
    before = search_folder(folder)
    with monkeypatch.context() as patch:
        patch.setattr(Updater, "catch_up", lambda *_: None)
        commit(open_store(folder), record("a", "cherry"), record("c", "apple"), removed=["b"])
    store = open_store(folder)
    assert (found(store, Text("apple")), found(store, AllOf())) == (["c"], ["a", "c"])
    assert search_folder(folder) == before


def test_readers_see_whole_commits_while_another_process_writes(folder, writing):
    store = open_store(folder)

    def read(_):
        versions = {record.digest for record in store.records(["a", "b", "c"]).values()}
        return len(versions), sorted(found(store, Text("version")))

    with ThreadPoolExecutor(8) as pool:
        assert all(seen == (1, ["a", "b", "c"]) for seen in pool.map(read, range(400)))


def test_a_killed_writer_leaves_whole_commits_and_no_lock(folder, writing):
    writing.stdout.readline()
    writing.kill()
    writing.wait()
    store = open_store(folder)
    version = store.entities(["e"])["e"].documents
    assert found(store, Text(f"v{version}")) == ["a", "b", "c"]
    commit(store, record("d"))
    assert store.count(AllOf()) == 4


def test_a_full_disk_is_named_and_loses_nothing(folder, monkeypatch):
    connect = Database._connect

    def cramped(database):
        db = connect(database)
        db.execute("PRAGMA max_page_count = 1")
        return db

    with monkeypatch.context() as patch:
        patch.setattr(Database, "_connect", cramped)
        with pytest.raises(NamesakesError, match="the disk is full"):
            commit(open_store(folder), record("c", "apple " * 50_000), removed=["a"])
    assert found(open_store(folder), Text("apple")) == ["a"]


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_a_full_disk_while_staging_is_named_and_stages_nothing(folder):
    store = open_store(folder)
    with store.writer() as writer:
        (folder / pending.FILE).symlink_to("/dev/full")
        with pytest.raises(NamesakesError, match="the disk is full"):
            writer.stage([record("c")])
        (folder / pending.FILE).unlink()
        writer.stage([record("d")])
        assert [one.id for one in writer.pending(9)] == ["d"]


def test_a_search_index_that_cannot_be_written_is_an_error_and_loses_nothing(folder):
    with closing(open_store(folder)) as store:
        commit(
            store, *(record(str(n), " ".join(f"w{n}x{m}" for m in range(300))) for n in range(200))
        )
    shutil.rmtree(search_folder(folder))
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    handler = signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (40_000, limits[1]))
    try:
        with pytest.raises(NamesakesError, match="cannot use the index"):
            found(open_store(folder), Text("apple"))
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        signal.signal(signal.SIGXFSZ, handler)
    assert found(open_store(folder), Text("apple")) == ["a"]


def test_a_kept_answer_ends_with_the_next_commit(tmp_path, monkeypatch):
    monkeypatch.setattr(recall, "_SLOW", 0)
    with namesakes.open(tmp_path / "i") as writer, namesakes.open(tmp_path / "i") as reader:

        def found():
            result = reader.search("crowns", offers=True)
            return [hit.id for hit in result.hits], reader.store.count(Text("crowns"))

        writer.add([{"id": "a", "text": "She fits crowns."}])
        assert found() == found() == (["a"], 1)
        reader.store.find(Text("crowns"), 5).scores.clear()
        assert list(reader.store.find(Text("crowns"), 5).scores) == ["a"]
        writer.add([{"id": "a", "text": "She fits braces."}])
        assert found() == ([], 0)
