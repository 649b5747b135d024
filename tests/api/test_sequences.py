"""Whatever is added, removed and corrected, in whatever order, the index stays consistent."""

from collections import defaultdict
from contextlib import suppress

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import namesakes
from tests.samples import NAMESAKES, marked

VERSIONS = [marked("", one["text"], "Ana Ruiz") for one in NAMESAKES] + [
    marked("", "Ana Ruiz met Tom Baker, and Ruiz left.", "Ana Ruiz", "Tom Baker", "Ruiz")
]
picks = st.integers(0, 4)
actions = st.sampled_from(["add", "remove", "merge", "merge", "move", "move", "undo", "resolve"])
steps = st.lists(st.tuples(actions, picks, picks), min_size=4, max_size=10)


def carry_out(index, action, first, second):
    documents = list(index.export())
    named = [(one["id"], mention) for one in documents for mention in one["mentions"]]
    if action == "add" or not named:
        index.add(VERSIONS[second] | {"id": str(first)})
        return
    (document, mention), (_, other) = named[first % len(named)], named[-1 - second % len(named)]
    with suppress(namesakes.BadRequest):
        if action == "remove":
            index.remove(document)
        elif action == "merge":
            index.merge(mention["entity"], other["entity"])
        elif action == "move":
            to, at = (
                other["entity"] if second % 2 else None,
                mention["start"] if first % 2 else None,
            )
            index.move(document, mention["entity"], to, at)
        elif action == "resolve":
            index.resolve()
        elif standing := index.corrections():
            index.undo(standing[first % len(standing)].number)


def assert_consistent(index):
    holders = defaultdict(set)
    for document in index.export():
        assert len(document["mentions"]) == (3 if "Baker" in document["text"] else 1)
        for mention in document["mentions"]:
            holders[mention["entity"]].add(document["id"])
    stored = list(index.store.scan_entities())
    canonical = {one.id: one for one in stored if not one.redirect}
    assert {id: one.documents for id, one in canonical.items()} == {
        id: len(ids) for id, ids in holders.items()
    }
    assert all(one.id in canonical[one.redirect].members for one in stored if one.redirect)
    for id, ids in holders.items():
        assert {hit.id for hit in index.search(entity=id).hits} == ids


def history(location, steps):
    """What the index holds after each step."""
    states = []
    with namesakes.open(location) as index:
        index.add([one | {"id": str(number)} for number, one in enumerate(VERSIONS)])
        for step in steps:
            carry_out(index, *step)
            assert_consistent(index)
            states.append((list(index.export()), list(index.store.scan_entities())))
    return states


@settings(max_examples=25, suppress_health_check=list(HealthCheck))
@given(steps)
def test_any_sequence_leaves_the_index_consistent(tmp_path_factory, steps):
    history(tmp_path_factory.mktemp("index"), steps)


@settings(max_examples=8, suppress_health_check=list(HealthCheck))
@given(steps)
def test_any_sequence_gives_the_same_on_a_server(tmp_path_factory, elastic_location, steps):
    folder = tmp_path_factory.mktemp("index")
    assert history(f"{elastic_location}-{folder.name}", steps) == history(folder, steps)
