import shutil
from contextlib import closing

import pytest

from namesakes.api.knowledge import could_be_meant, prepare_kb, remembered_kb
from namesakes.errors import NotFound
from namesakes.kb import Alias, Entry, write
from namesakes.records import Document, Entity, Record
from namesakes.store import open_store
from namesakes.store.protocol import Change

ROWS = "id,name,aliases\n1,Ann Lee,Annie\n2,Bo Li,\n"


@pytest.fixture
def store(tmp_path):
    with closing(open_store(str(tmp_path / "index"), create=True)) as store:
        commit(store, records=[Record(Document("d", "text", source="s"), "digest")])
        yield store


@pytest.fixture
def file(tmp_path):
    (tmp_path / "kb.csv").write_text(ROWS)
    return tmp_path / "kb.csv"


def commit(store, **change):
    with store.writer() as writer:
        writer.commit(Change(**change))


def link(store, given=None):
    prepared = prepare_kb(store, given)
    commit(store, values=prepared.values)
    return set(prepared.changed_keys)


def test_no_knowledge_base(store):
    assert prepare_kb(store, None) is None
    assert remembered_kb(store) is None


def test_all_keys_change_the_first_time_and_none_the_next(store, file):
    assert link(store, file) == {"ann lee", "annie", "bo li"}
    assert link(store) == link(store, file) == set()
    file.write_text(ROWS)
    assert link(store) == set()


def test_only_the_keys_of_changed_entries_change(store, file):
    link(store, file)
    file.write_text("id,name,aliases\n2,Bo Li,\n3,John F. Smith,\n4,Acme Ltd,\n")
    assert link(store) == {"ann lee", "annie", "john f smith", "john smith", "acme ltd", "acme"}
    assert list(remembered_kb(store).entries("1234")) == ["2", "3", "4"]


def test_a_run_that_was_cut_short_is_repeated_even_if_the_file_is_put_back(store, file):
    link(store, file)
    file.write_text(ROWS + "3,Cy Wu,\n")
    assert set(prepare_kb(store, None).changed_keys) == {"cy wu"}
    assert set(prepare_kb(store, None).changed_keys) == {"cy wu"}
    file.write_text(ROWS)
    assert link(store) == {"cy wu"}
    assert link(store) == set()


def test_a_folder_that_was_rebuilt_is_noticed(store, tmp_path):
    write([Entry("1", "Ann Lee"), Entry("2", "Bo Li")], tmp_path / "kb").close()
    link(store, tmp_path / "kb")
    write(
        [Entry("1", "Ann Lee"), Entry("2", "Bo Li", description="judge")], tmp_path / "kb"
    ).close()
    assert link(store) == {"bo li"}


def test_one_that_has_gone_is_an_error_and_moving_it_costs_nothing(store, file):
    link(store, file)
    moved = file.rename(file.with_name("moved.csv"))
    with pytest.raises(NotFound, match=r"kb\.csv, which has gone"):
        prepare_kb(store, None)
    assert link(store, moved) == set()


def test_an_empty_name_forgets_it(store, file):
    keys = link(store, file)
    assert link(store, "") == keys
    assert prepare_kb(store, None) is remembered_kb(store) is None
    assert link(store, file) == keys
    assert remembered_kb(store).size == 2


def test_without_its_own_files_the_index_links_everything_again_after_a_change(
    store, file, tmp_path
):
    link(store, file)
    commit(store, entities=[Entity("9", "Cy Wu", "person", keys=["cy wu"], in_kb=True)])
    shutil.rmtree(tmp_path / "index" / "kb")
    assert remembered_kb(store) is None
    assert link(store) == set()
    shutil.rmtree(tmp_path / "index" / "kb")
    file.write_text(ROWS.replace("Annie", ""))
    assert link(store) == {"ann lee", "bo li", "cy wu"}
    assert link(store) == set()


def test_bad_rows_are_reported_whenever_the_file_is_named_or_read(store, file):
    file.write_text(ROWS + ",Nobody,\n")
    assert [problem.position for problem in prepare_kb(store, file).problems] == ["line 4"]
    assert len(prepare_kb(store, file).problems) == 1
    link(store, file)
    assert prepare_kb(store, None).problems == []


def test_what_an_indexs_names_could_mean(store):
    keys = ["john smith", "j smith", "smith"]
    commit(
        store,
        entities=[Entity("e", "John Smith", "person", spellings={"John Smith": 1}, keys=keys)],
    )
    entries = [
        Entry("a", "John F. Smith", "person"),
        Entry("b", "The Captain", aliases=[Alias("JOHN SMITH")]),
        Entry("c", "James Smith", "person"),
        Entry("d", "Oslo", "place"),
    ]
    assert [entry.id for entry in filter(could_be_meant(store), entries)] == ["a", "b"]
