import sqlite3
import tempfile
from contextlib import closing

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from namesakes.errors import BadRequest, Busy, NamesakesError, NotFound
from namesakes.kb import Alias, Entry, KnowledgeBase, layout, link_number, write

WORDS = ["ann", "lee", "bbc", "é"]
IDS = list("abcd")
names = st.lists(st.sampled_from(WORDS), min_size=1, max_size=3).map(" ".join)
entry_lists = st.lists(
    st.builds(
        Entry,
        id=st.sampled_from(IDS),
        name=names,
        type=st.sampled_from([None, "person", "place"]),
        aliases=st.lists(st.builds(Alias, names, st.integers(0, 3)), max_size=2),
        links=st.lists(st.sampled_from(IDS), max_size=3),
    ),
    unique_by=lambda entry: entry.id,
)


def test_priors_are_shares_of_a_keys_count(tmp_path):
    singer = Entry(
        "a", "Michael Jackson", aliases=[Alias("Jackson", 50), Alias("JACKSON", 25, 0.2)]
    )
    city = Entry("b", "Jackson (Mississippi)", aliases=[Alias("Jackson", 25)])
    kb = write([city, singer], tmp_path)
    assert kb.meanings("nobody") is None
    assert kb.meanings("jackson").link_probability == 0.2
    found = [(one.id, one.prior, one.is_name) for one in kb.meanings("jackson").candidates]
    assert found == [("a", 0.75, False), ("b", 0.25, True)]


@pytest.mark.parametrize(
    "name", ["Ruiz, José", "Ruiz, José, 1950-", "Ruiz, José (Pepe), 1950-2001", "José Ruiz (chef)"]
)
def test_a_person_is_found_in_natural_order_and_by_surname(tmp_path, name):
    kb = write([Entry("a", name)], tmp_path)
    assert kb.meanings("jose ruiz").candidates[0].is_name
    assert [(one.id, one.key) for one in kb.people(["ruiz"])["ruiz"]] == [("a", "jose ruiz")]


def test_places_are_not_people_and_jr_is_no_surname(tmp_path):
    kb = write([Entry("a", "Paris, Texas", "place"), Entry("b", "Tom King, Jr.")], tmp_path)
    assert list(kb.people(["paris", "texas", "king", "jr"])) == ["king"]
    assert not kb.meanings("texas paris")


def test_in_links_reverse_links(tmp_path):
    kb = write(
        [Entry("a", "A", links=["b", "b"]), Entry("b", "B"), Entry("c", "C", links=["b"])], tmp_path
    )
    assert {id: list(links) for id, links in kb.in_links("abc").items()} == {
        "b": sorted(map(link_number, "ac"))
    }


@given(entry_lists, st.lists(st.sampled_from(["ann", "lee", "bbc", "e", "other"]), max_size=12))
@settings(max_examples=25)
def test_spotting_finds_exactly_the_runs_that_are_keys(entries, words):
    with tempfile.TemporaryDirectory() as folder, write(entries, folder) as kb:
        runs = [(i, j) for i in range(len(words)) for j in range(i + 1, len(words) + 1)]
        expected = [(i, j) for i, j in runs if kb.meanings(" ".join(words[i:j]))]
        assert all(kb.may_open(words[first]) for first, _ in expected)
        assert expected == [
            (first, first + length)
            for first in range(len(words))
            for length, key in kb.likely_keys([word] for word in words[first:])
            if kb.meanings(key)
        ]


def contents(kb):
    with closing(sqlite3.connect(kb.folder / layout.DATABASE)) as db:
        tables = [sorted(db.execute(f"SELECT * FROM {t}")) for t in ("aliases", "names", "people")]
    links = {id: list(sources) for id, sources in kb.in_links(IDS).items()}
    return kb.fingerprint, kb.size, list(kb.scan()), tables, links


@given(entry_lists, entry_lists)
@settings(max_examples=40)
def test_updating_gives_what_building_afresh_does(before, after):
    after += [entry for entry in before[:2] if entry.id not in {one.id for one in after}]
    with tempfile.TemporaryDirectory() as old, tempfile.TemporaryDirectory() as new:
        write(before, old).close()
        with write(after, old) as updated, write(reversed(after), new) as fresh:
            assert contents(updated) == contents(fresh)


def test_an_open_knowledge_base_outlives_its_update(tmp_path):
    old = write([Entry("a", "Ann Lee")], tmp_path)
    new = write([Entry("b", "Bo Li")], tmp_path)
    assert old.fingerprint != new.fingerprint
    assert [bool(kb.meanings("ann lee")) for kb in (old, new)] == [True, False]


def test_someone_elses_folder_is_left_alone(tmp_path):
    (tmp_path / "thesis.txt").write_text("mine")
    for out in (tmp_path, tmp_path / "thesis.txt"):
        with pytest.raises(BadRequest, match="not a knowledge base"):
            write([Entry("a", "A")], out)
    assert [file.name for file in tmp_path.iterdir()] == ["thesis.txt"]


def test_a_second_builder_is_refused(tmp_path):
    with layout.building(tmp_path), pytest.raises(Busy):
        write([Entry("a", "A")], tmp_path)


def test_opening_says_what_is_wrong(tmp_path):
    with pytest.raises(NotFound, match="holds no knowledge base"):
        KnowledgeBase.open(tmp_path)
    write([Entry("a", "A")], tmp_path).close()
    with closing(sqlite3.connect(tmp_path / layout.DATABASE)) as db:
        db.execute("PRAGMA user_version = 99")
    with pytest.raises(BadRequest, match="format 99"):
        KnowledgeBase.open(tmp_path)
    (tmp_path / layout.DATABASE).write_bytes(b"rubbish" * 100)
    with pytest.raises(NamesakesError, match="damaged"):
        KnowledgeBase.open(tmp_path)
