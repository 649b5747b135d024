import pytest

import namesakes
from namesakes.indexer.resolution import snapshots
from tests.samples import CYCLIST, DENTIST, NAMESAKES, entities_of, marked

EDITED = [one | {"text": f"Updated today. {one['text']}"} for one in NAMESAKES]


@pytest.fixture
def ids(ruiz_index):
    return entities_of(ruiz_index)


def edit(index):
    index.add(EDITED)


def remove_and_add(index):
    index.remove(source="python")
    index.add(NAMESAKES)


def recluster(index):
    index.resolve()


upheavals = pytest.mark.parametrize("upheaval", [edit, remove_and_add, recluster])


@upheavals
def test_a_merge_shows_at_once_and_lasts(ruiz_index, ids, upheaval):
    ruiz_index.merge(ids["dentist-1"], ids["cyclist-1"])
    assert ruiz_index.search(entity=ids["cyclist-1"]).total == 4
    upheaval(ruiz_index)
    assert set(entities_of(ruiz_index).values()) == {ids["dentist-1"]}
    assert [one.documents for one in ruiz_index.search("Ana Ruiz").entities] == [4]


@upheavals
def test_a_move_shows_at_once_and_lasts(ruiz_index, ids, upheaval):
    new = ruiz_index.move("dentist-2", ids["dentist-2"]).entities[-1]
    assert [hit.id for hit in ruiz_index.search(entity=new).hits] == ["dentist-2"]
    upheaval(ruiz_index)
    assert entities_of(ruiz_index) == ids | {"dentist-2": new}


@upheavals
def test_a_label_lasts(ruiz_index, ids, upheaval):
    ruiz_index.rename(ids["dentist-1"], "my aunt")
    upheaval(ruiz_index)
    assert "my aunt" in [one.label for one in ruiz_index.search("Ana Ruiz").entities]


@upheavals
def test_not_a_name_lasts_and_spares_the_namesake(ruiz_index, ids, upheaval):
    ruiz_index.not_a_name(ids["dentist-1"])
    upheaval(ruiz_index)
    assert set(entities_of(ruiz_index)) == {"cyclist-1", "cyclist-2"}


def test_not_a_name_guides_later_documents_until_undone(empty_index):
    empty_index.add(marked("a", "Read More about us", "Read More"))
    empty_index.not_a_name(entities_of(empty_index, "More")["a"])
    empty_index.add(marked("b", "Read More about cheese", "Read More"))
    assert entities_of(empty_index, "More") == {}
    empty_index.undo()
    assert set(entities_of(empty_index, "More")) == {"a", "b"}


def test_a_merge_guides_later_documents(empty_index):
    empty_index.add([DENTIST[0], CYCLIST[0]])
    kept = empty_index.merge(entities_of(empty_index).values()).entities[-1]
    empty_index.add([DENTIST[1], CYCLIST[1]])
    assert set(entities_of(empty_index).values()) == {kept}


def test_one_mention_can_be_moved(ruiz_index, ids):
    offset = CYCLIST[0]["text"].index("Ruiz, who")
    ruiz_index.move("cyclist-1", ids["cyclist-1"], to=ids["dentist-1"], at=offset)
    edit(ruiz_index)
    [document] = ruiz_index.export(["cyclist-1"])
    named = [one["entity"] for one in document["mentions"] if one["entity"] in ids.values()]
    assert named == [ids["cyclist-1"], ids["dentist-1"]]


@pytest.mark.parametrize(
    "correct",
    [
        lambda index, ids: index.merge(ids["dentist-1"], ids["cyclist-1"]),
        lambda index, ids: index.move("dentist-2", ids["dentist-1"]),
        lambda index, ids: index.move("dentist-2", ids["dentist-1"], ids["cyclist-1"]),
        lambda index, ids: index.rename(ids["dentist-1"], "my aunt", "Anita"),
        lambda index, ids: index.not_a_name(ids["dentist-1"]),
        lambda index, ids: index.confirm("dentist-2", ids["dentist-1"]),
    ],
)
def test_undo_puts_everything_back(ruiz_index, ids, correct):
    def state():
        cards = ruiz_index.search("Ana Ruiz").entities
        return entities_of(ruiz_index), {(one.id, one.name, one.documents) for one in cards}

    before = state()
    correct(ruiz_index, ids)
    ruiz_index.undo()
    assert state() == before
    assert ruiz_index.corrections() == []


def test_the_later_of_two_judgements_wins(ruiz_index, ids):
    ruiz_index.move("dentist-2", ids["dentist-1"], ids["cyclist-1"])
    ruiz_index.move("dentist-2", ids["cyclist-1"], ids["dentist-1"])
    edit(ruiz_index)
    assert entities_of(ruiz_index) == ids


@pytest.mark.parametrize("documents_first", [True, False])
def test_corrections_carry_over_to_an_index_with_other_ids(
    ruiz_index, ids, tmp_path, documents_first
):
    ruiz_index.move("dentist-2", ids["dentist-1"], ids["cyclist-1"])
    ruiz_index.rename(ids["cyclist-1"], "my aunt")
    with namesakes.open(tmp_path / "other") as other:
        other.add(EDITED if documents_first else [])
        assert other.import_corrections(ruiz_index.corrections()) == 2
        assert other.import_corrections(ruiz_index.corrections()) == 0
        other.add(EDITED)
        cards = other.search("Ana Ruiz").entities
    assert [one.documents for one in cards] == [3, 1]
    assert cards[0].label == "my aunt"


def test_a_mistaken_correction_names_its_cause_and_changes_nothing(ruiz_index, ids):
    with pytest.raises(namesakes.NotFound, match="no such entity: nobody"):
        ruiz_index.merge(ids["dentist-1"], "nobody")
    with pytest.raises(namesakes.NotFound, match="cyclist-1 does not mention"):
        ruiz_index.move("cyclist-1", ids["dentist-1"])
    with pytest.raises(namesakes.NotFound, match="nothing to undo"):
        ruiz_index.undo()
    assert entities_of(ruiz_index) == ids


@pytest.mark.parametrize("grown", [False, True])
def test_a_large_merge_is_undone_whether_or_not_it_has_grown(ruiz_index, monkeypatch, grown):
    monkeypatch.setattr(snapshots, "LARGE", 1)
    ids = entities_of(ruiz_index)
    number = ruiz_index.merge(ids["dentist-1"], ids["cyclist-1"]).number
    if grown:
        ruiz_index.add(DENTIST[0] | {"id": "copy"})
    assert (snapshots.restored(ruiz_index.store, number) is None) == grown
    ruiz_index.undo()
    counts = {one.id: one.documents for one in ruiz_index.search("ana ruiz").entities}
    assert counts == {ids["dentist-1"]: 2 + grown, ids["cyclist-1"]: 2}
    assert ruiz_index.search(entity=ids["cyclist-1"]).total == 2
