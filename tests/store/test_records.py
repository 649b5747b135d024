import pytest

from namesakes.errors import Busy, NotFound
from namesakes.records import Judgement
from namesakes.store import open_store
from namesakes.store.protocol import Change, Counts, Stamp
from namesakes.store.query import AllOf, Text
from tests.store.samples import commit, entity, found, record


def test_a_missing_index_is_not_made_by_a_reader(location):
    with pytest.raises(NotFound):
        open_store(location)


def test_a_new_index_is_empty(store):
    assert store.counts() == Counts(0, 0, {})
    assert store.find(AllOf(), 10).total == 0


def test_records_come_back_unchanged_in_code_point_order(store):
    ids = ["B", "a", "a\0b", "x" * 3000, "é", "\uffee", "😀"]
    records = [record(id, "a\0b", meta={"big": 2**70, "a.b": [None, 1.5]}) for id in ids]
    commit(store, *reversed(records))
    assert list(store.scan()) == records
    assert store.records([*ids, "absent"]) == {r.id: r for r in records}


def test_a_scan_runs_past_one_page(store):
    commit(store, *(record(f"{n:04}") for n in range(1100)))
    assert [r.id for r in store.scan()] == [f"{n:04}" for n in range(1100)]


def test_a_staged_version_is_stamped_but_not_read(store):
    commit(store, record("a", "old", source="one"))
    with store.writer() as writer:
        writer.stage([record("b", source="two"), record("a", "new", source="two")])
        assert [r.id for r in writer.pending(1)] == ["a"]
        assert writer.count_pending() == 2
    assert store.records(["a", "b"]) == {"a": record("a", "old", source="one")}
    assert store.stamps(["a"]) == {"a": Stamp("two", "new", None, "")}
    assert store.sources() == {"two": 2}
    assert sorted(store.ids_from("two")) == ["a", "b"]


def test_committing_or_removing_ends_pending(store):
    with store.writer() as writer:
        writer.stage([record("a"), record("b"), record("c")])
        writer.commit(Change(records=[record("a")], removed=["b"]))
        assert [r.id for r in writer.pending(10)] == ["c"]


def test_a_replaced_or_removed_record_leaves_search(store):
    commit(store, record("a", "old"), record("b", "old"))
    commit(store, record("a", "new"), removed=["b"])
    assert (found(store, Text("old")), found(store, Text("new"))) == ([], ["a"])


def test_applying_a_change_twice_changes_nothing(store):
    for _ in range(2):
        commit(
            store, record("a"), entities=[entity("1"), entity("2")], removed=["z"], dropped=["9"]
        )
    assert store.counts() == Counts(1, 0, {"person": 2})
    assert store.count(AllOf()) == 1
    assert store.most_shared(5) == {"ana ruiz": 2}


def test_ids_mentioning_are_the_first_in_id_order(store):
    commit(store, record("d", entities=["1"]), record("b", entities=["2"]))
    commit(store, record("c", entities=["1", "2"]), record("a", entities=["3"]))
    assert store.ids_mentioning(["1", "2"]) == ["b", "c", "d"]
    assert store.ids_mentioning(["1", "2"], 2) == ["b", "c"]
    assert store.ids_mentioning([]) == []


def test_judgements_and_values_are_kept(store):
    first, second = (Judgement(n, "label", "now", "renamed") for n in (2, 10))
    commit(store, judgements=[second, first], values={"a": b"\0", "b": b"1"})
    commit(store, values={"b": b"2"})
    assert store.judgements() == [first, second]
    assert store.values(["b", "c"]) == {"b": b"2"}
    assert dict(store.scan_values()) == {"a": b"\0", "b": b"2"}


def test_a_second_writer_is_refused_until_the_first_is_done(store, location):
    other = open_store(location)
    with store.writer(), pytest.raises(Busy), other.writer():
        pass
    commit(other, record("a"))
    assert found(store, AllOf()) == ["a"]


def test_an_open_reader_sees_each_commit(store, location):
    reader = open_store(location)
    with store.writer() as writer:
        for count in (1, 2, 3):
            writer.commit(Change(records=[record(str(count))]))
            assert reader.count(Text("words")) == count
