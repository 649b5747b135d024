import gzip

import namesakes
from namesakes import demo
from namesakes.indexer.readers import ReadOptions, read
from namesakes.records import Document, Problem


def test_the_collection_is_small_clean_and_credited():
    credits = (demo.sources()[0].parent / "CREDITS.md").read_text(encoding="utf-8")
    assert sum(len(gzip.decompress(path.read_bytes())) for path in demo.sources()) < 3_000_000
    for path in demo.sources():
        kinds = {type(item) for item in read(path, ReadOptions())}
        assert Document in kinds and Problem not in kinds
        assert path.name in credits


def test_each_suggestion_shows_what_it_promises(tmp_path):
    with namesakes.open(tmp_path) as index:
        index.add(demo.sources(), workers=1)
        found = {one["query"]: index.search(one["query"]) for one in demo.suggestions()}
        entities = {
            document["title"]: {one["id"] for one in document["entities"]}
            for document in index.export()
        }

    def are_apart(query, *titles):
        offered = {entity.id for entity in found[query].entities}
        meant = [entities[title] & offered for title in titles]
        return all(meant) and len(set().union(*meant)) == sum(map(len, meant))

    assert are_apart("Ian Fleming", "Ian Fleming", "Ian Fleming (actor)", "Ian Fleming (chemist)")
    assert are_apart("George Clinton", "George Clinton", "A Blow for Me, A Toot for You")
    assert are_apart("wright, richard", "Pink Floyd", "Richard Wright (author)")
    chosen = found["Michael Collins lunar orbit"].selected
    assert chosen in entities["Apollo 11"] - entities["Michael Collins (Irish leader)"]
    assert [entity.documents > 5 for entity in found["Boris Johnson"].entities] == [True]
    assert {"Canon S100", "Canon G3"} <= {entity.name for entity in found["canon"].entities}
    previews = [hit.snippet for hit in found["nomad battery"].hits[:3]]
    assert [(one.kind, "batter" in one.text) for one in previews] == [("supporting", True)] * 3
