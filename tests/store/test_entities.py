from tests.store.samples import commit, entity


def ids(entities):
    return [entity.id for entity in entities]


def test_a_name_lists_most_documents_first_then_by_id(store):
    commit(store, entities=[entity("b", 2), entity("c", 9), entity("a", 2), entity("d", 1)])
    assert {key: ids(e) for key, e in store.named(["ruiz", "no"], 3).items()} == {
        "ruiz": ["c", "a", "b"]
    }
    assert store.count_named(["ruiz", "no"]) == {"ruiz": 4}


def test_keys_and_blocks_follow_an_update(store):
    commit(store, entities=[entity("a", 1, blocks=["x"]), entity("b", 2, blocks=["x"])])
    commit(store, entities=[entity("a", 3, keys=["ana soler"], blocks=["x", "y"])])
    assert ids(store.named(["ruiz"], 5)["ruiz"]) == ["b"]
    assert ids(store.in_blocks(["x"], 5)["x"]) == ["a", "b"]
    assert store.most_shared(5) == {}


def test_a_dropped_entity_leaves_no_trace(store):
    commit(store, entities=[entity("a", blocks=["x"]), entity("b")])
    commit(store, entities=[entity("c", keys=["other"])], dropped=["a", "b"])
    assert ids(store.scan_entities()) == ["c"]
    assert store.named(["ruiz"], 5) == store.in_blocks(["x"], 5) == store.most_shared(5) == {}


def test_a_redirect_is_stored_but_not_listed(store):
    redirect = entity("b", 0, keys=[], redirect="a")
    commit(store, entities=[entity("a", members=["b"], profile=b"\0\xff"), redirect])
    assert store.entities(["b", "z"]) == {"b": redirect}
    assert ids(store.most_mentioned("person", 5)) == ["a"]
    assert store.counts().entities == {"person": 1}


def test_a_prefix_finds_each_entity_once(store):
    entities = [entity("a", 1, ["ruiz", "ruiz soler"]), entity("b", 40), entity("c", 5, ["rust"])]
    commit(store, entities=entities)
    assert ids(store.starting("ru", 5)) == ["b", "c", "a"]
    assert ids(store.starting("ruiz s", 5)) == ["a"]


def test_a_prefix_finds_the_well_known_behind_thousands(store):
    crowd = [entity(str(n), keys=[f"sa{n}"]) for n in range(4500)]
    commit(store, entities=[*crowd, entity("star", 100, ["szabo"])])
    assert ids(store.starting("s", 1)) == ["star"]


def test_a_shared_surname_is_no_shared_name(store):
    places = [entity(f"p{n}", keys=["paris"], type="place", name="Paris") for n in range(3)]
    people = [entity("a"), entity("b"), entity("c", keys=["eva ruiz", "ruiz"])]
    commit(store, entities=places + people)
    assert list(store.most_shared(5).items()) == [("paris", 3), ("ana ruiz", 2)]


def test_initials_are_no_shared_name(store):
    commit(store, entities=[entity(id, name="N.Z.", keys=["n z"]) for id in "ab"])
    assert store.most_shared(10) == {}


def test_redirects_are_told_from_entities(store):
    commit(store, entities=[entity("a"), entity("b", keys=[], redirect="a")])
    assert store.redirects(["a", "b", "c"]) == {"b": "a"}
