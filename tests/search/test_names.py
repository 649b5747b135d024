import pytest

from namesakes.errors import NotFound
from namesakes.records import Entity
from namesakes.search import plans
from namesakes.text.topics import load_topics
from tests.search.collection import annotated, build, ids
from tests.store.samples import commit


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    return build(tmp_path_factory.mktemp("names"))


@pytest.mark.parametrize(
    "query",
    [
        "Michael Jackson",
        "MICHAEL JACKSON",
        "jackson, michael",
        "jackson,michael",
        "jackson michael",
        "Michaël Jackson's",
        "Mr Michael Jackson",
        "michael q. jackson",
        "mike jackson",
        '"michael jackson"',
    ],
)
def test_a_name_is_found_however_it_is_typed(index, query):
    result = index.search(query)
    assert [(card.id, card.documents) for card in result.entities] == [("singer", 3), ("writer", 2)]
    assert result.selected is None


def test_without_a_choice_hits_cover_everyone_and_then_plain_matches(index):
    hits = [hit.id for hit in index.search("michael jackson").hits]
    assert (set(hits[:5]), set(hits[5:])) == ({"s1", "s2", "s3", "w1", "w2"}, {"stray", "apart"})


def test_a_quoted_name_matches_only_as_written(index):
    assert ids(index.search('"michael jackson"')) == ["s1", "s3", "stray", "w1"]


@pytest.mark.parametrize("query", ["michael jackson", "jackson", ""])
@pytest.mark.parametrize("id", ["singer", "old-singer"])
def test_a_choice_finds_every_spelling_and_shows_the_canonical_id(index, query, id):
    result = index.search(query, id)
    assert (ids(result), result.selections) == (["s1", "s2", "s3"], ["singer"])
    assert {hit.entities[0] for hit in result.hits} == {"singer"}


def test_an_unknown_entity_is_an_error(index):
    with pytest.raises(NotFound, match="nobody"):
        index.search("jackson", "nobody")


def test_documents_without_an_entity_are_counted_and_reachable(index):
    assert index.search("jackson, michael", "singer").unassigned == 1
    assert ids(index.search("jackson, michael", "singer", unassigned=True)) == ["stray"]


def test_two_names_are_each_choosable(index):
    result = index.search("michael jackson ana ruiz", choose=False)
    assert [(name.name, len(name.choices)) for name in result.names] == [
        ("Michael Jackson", 2),
        ("Ana Ruiz", 2),
    ]
    assert ids(index.search("michael jackson ana ruiz", ["singer", "cyclist"])) == ["s3"]
    assert ids(index.search("michael jackson ana ruiz", ["singer", "dentist"])) == []


def test_the_other_words_choose_say_so_and_can_be_overruled(index):
    result = index.search("michael jackson beers")
    assert (result.selected, ids(result)) == ("writer", ["w1"])
    assert result.names[0].automatic and "beers" in result.names[0].reason
    assert index.search("michael jackson beers", choose=False).selected is None


def test_another_name_chooses(index):
    assert index.search("ana ruiz general motors").selected == "cyclist"


def test_words_that_fit_several_choose_nobody(index):
    result = index.search("michael jackson tour")
    assert (result.selected, ids(result)) == (None, ["s2", "w2"])


def test_a_label_chooses_when_no_document_has_the_word(index):
    result = index.search("michael jackson singer")
    assert (result.selected, ids(result)) == ("singer", ["s1", "s2", "s3"])


def test_topics_choose_when_nothing_has_the_word(tmp_path):
    index = build(tmp_path)
    entities = index.store.entities(["singer", "writer"])
    entities["singer"].topics = load_topics().vector("album song band singer guitar concert")
    entities["writer"].topics = load_topics().vector("novel book author published writer")
    commit(index.store, entities=list(entities.values()))
    assert index.search("michael jackson guitarist").selected == "singer"
    assert index.search("michael jackson volcano").selected is None


def test_hits_chosen_without_the_word_are_ranked_by_its_topics(tmp_path):
    index = build(tmp_path)
    last = index.search("michael jackson singer").hits[-1].id
    record = index.store.records([last])[last]
    record.chains[0].topics = load_topics().vector("singer")
    commit(index.store, record)
    pages = [index.search("michael jackson singer", limit=2, page=page) for page in (1, 2)]
    order = [hit.id for page in pages for hit in page.hits]
    assert (order[0], sorted(order)) == (last, ["s1", "s2", "s3"])


@pytest.mark.parametrize("query", ["michael jackson", "jackson", "michael jackson toured"])
def test_a_very_common_name_finds_the_same_documents_page_by_page(index, query, monkeypatch):
    usual = index.search(query, limit=30)
    monkeypatch.setattr(plans, "_VERY_COMMON", 1)
    pages = [index.search(query, limit=2, page=page) for page in range(1, 6)]
    assert sorted(hit.id for page in pages for hit in page.hits) == ids(usual)
    assert {page.total for page in pages} == {usual.total}
    assert pages[0].hits[0].about


def test_two_names_beat_a_longer_one_that_straddles_them(tmp_path):
    index = build(tmp_path)
    odd = Entity("odd", "Jackson General Motors", "place", "", 1, keys=["jackson general motors"])
    commit(index.store, entities=[odd])
    names = index.search("michael jackson general motors").names
    assert [name.text for name in names] == ["michael jackson", "general motors"]


@pytest.mark.parametrize(
    ("query", "offered"), [("ana jackson", 0), ("jackson, ana", 0), ("tour jackson", 2)]
)
def test_an_unknown_full_name_is_not_answered_with_others_of_its_surname(index, query, offered):
    assert len(index.search(query).entities) == offered


@pytest.mark.parametrize(
    ("query", "total"), [("brown sugar", 5), ("a brown egg", 4), ("battery life phone", 4)]
)
def test_an_ordinary_word_is_not_taken_for_a_name(index, query, total):
    result = index.search(query)
    assert (result.entities, result.selected, result.total) == ([], None, total)


def test_a_capitalised_ordinary_word_offers_choices_but_hides_nothing(index):
    result = index.search("Brown sugar")
    assert (len(result.entities), result.selected, result.total) == (2, None, 5)


def test_choices_can_be_narrowed(index):
    assert [card.id for card in index.search("ana ruiz", which="lee").entities] == ["dentist"]
    assert ids(index.search("ana ruiz", profession="dentist")) == ["d1"]
    assert ids(index.search("ana ruiz", type="place")) == []


def test_someone_past_the_first_hundred_is_found_and_can_be_chosen(tmp_path):
    index = build(tmp_path)
    crowd = [f"n{n:03}" for n in range(130)]
    commit(
        index.store,
        *(annotated(id, f"[Jo Q. Lee]({id}) keeps bees{id}.") for id in crowd),
        entities=[
            Entity(id, "Jo Lee", "person", f"owner of {id}", 1, keys=["jo lee"]) for id in crowd
        ],
    )
    result = index.search("jo lee")
    assert (len(result.entities), result.names[0].total) == (100, 130)
    assert (result.total, result.unassigned) == (130, 0)
    chosen = index.search("jo lee beesn129")
    assert chosen.selected == "n129" and "n129" in [card.id for card in chosen.entities]
    assert [card.id for card in index.search("jo lee", which="n125").entities] == ["n125"]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("micheal jackson", "Michael Jackson"),
        ("micheal jakson beer", "Michael Jackson beer"),
        ("jakson", "Jackson"),
        ("ruiz anna", "Ana Ruiz"),
        ("michael jackson", None),
        ("xylophone", None),
    ],
)
def test_did_you_mean(index, typed, meant):
    assert index.search(typed).did_you_mean == meant


def test_suggestions_name_the_person(index):
    assert [(s.query, s.entity and s.entity.id, s.namesakes) for s in index.suggest("micha")] == [
        ("Michael Jackson", None, 2),
        ("Michael Jackson", "singer", 0),
        ("Michael Jackson", "writer", 0),
    ]
    assert index.suggest("tour general mo")[0].query == "tour General Motors Corp."
    assert [s.entity.id for s in index.suggest("brown, t")] == ["brown2"]
    assert index.suggest("") == index.suggest("zzz") == []


def test_an_expansion_is_plain_data(index):
    expansion = index.expand('jackson, michael "new album" live -beer', choose=False)
    singer = expansion.names[0].choices[0]
    assert (singer.ids, singer.spellings) == (
        ["singer", "old-singer"],
        ["Michael Jackson", "Jackson"],
    )
    assert expansion.rest == '"new album" live -beer'
    assert (expansion.words, expansion.phrases, expansion.excluded) == (
        ["live"],
        ["new album"],
        ["beer"],
    )
