import json

import pytest

import namesakes
from namesakes.indexer.summary import Progress
from tests.samples import NAMESAKES, entities_of


def write(path, *rows):
    path.parent.mkdir(exist_ok=True)
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def texts(index):
    return {document["id"]: document["text"] for document in index.export()}


def test_indexing_a_source_again_changes_nothing(empty_index, tmp_path):
    source = write(tmp_path / "a.jsonl", *NAMESAKES)
    empty_index.add(source)
    before = list(empty_index.export())
    summary = empty_index.add(source)
    assert (summary.added, summary.updated, summary.unchanged) == (0, 0, 4)
    assert list(empty_index.export()) == before


def test_a_changed_document_replaces_its_old_self(empty_index, tmp_path):
    empty_index.add(write(tmp_path / "a.jsonl", {"id": "1", "text": "apples"}))
    empty_index.add(write(tmp_path / "a.jsonl", {"id": "1", "text": "pears"}))
    assert texts(empty_index) == {"1": "pears"}
    assert empty_index.search("apples").total == 0


def test_two_files_numbered_from_one_do_not_overwrite_each_other(empty_index, tmp_path):
    first = write(tmp_path / "a.jsonl", {"id": 1, "text": "apples"})
    second = write(tmp_path / "b.jsonl", {"id": 1, "text": "pears"})
    [problem] = empty_index.add([first, second]).problems
    assert problem.file == str(second)
    assert "--id-prefix" in problem.cause
    empty_index.add(second, id_prefix="b-")
    assert texts(empty_index) == {"1": "apples", "b-1": "pears"}
    empty_index.add(second, replace=True)
    assert texts(empty_index)["1"] == "pears"


def test_sync_drops_what_has_left_but_not_what_was_moved_or_is_unreadable(empty_index, tmp_path):
    folder = tmp_path / "docs"
    for name in ("gone", "moved", "broken"):
        write(folder / f"{name}.jsonl", {"id": name, "text": f"{name} text"})
    empty_index.add(folder)
    empty_index.add({"id": "other", "text": "from elsewhere"})
    (folder / "gone.jsonl").unlink()
    (folder / "moved.jsonl").rename(folder / "renamed.jsonl")
    (folder / "broken.jsonl").write_text('{"id": "broken", "text": \n')
    assert empty_index.add(folder, sync=True).removed == 1
    assert set(texts(empty_index)) == {"moved", "broken", "other"}
    assert empty_index.remove(source=folder / "renamed.jsonl") == 1


def test_removing_an_unknown_id_removes_nothing(ruiz_index):
    with pytest.raises(namesakes.NotFound, match="no such document: typo"):
        ruiz_index.remove(["dentist-1", "typo"])
    assert len(texts(ruiz_index)) == 4


def capture(folder, year):
    body = f"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n\r\n<p>The news of {year}.</p>"
    folder.mkdir(exist_ok=True)
    path = folder / f"{year}.warc"
    path.write_bytes(
        "WARC/1.0\r\nWARC-Type: response\r\nWARC-Target-URI: http://example.org/\r\n"
        f"WARC-Date: {year}-01-01T00:00:00Z\r\nContent-Type: application/http; "
        f"msgtype=response\r\nContent-Length: {len(body)}\r\n\r\n{body}\r\n\r\n".encode()
    )
    return path


@pytest.mark.parametrize("years", [(2020, 2024), (2024, 2020)])
def test_the_newest_capture_of_a_page_wins(empty_index, tmp_path, years):
    assert not any(empty_index.add(capture(tmp_path, year)).problems for year in years)
    assert texts(empty_index) == {"http://example.org/": "The news of 2024."}


def test_sync_falls_back_on_an_older_capture_when_the_newest_has_left(empty_index, tmp_path):
    _, newest = (capture(tmp_path / "crawls", year) for year in (2020, 2024))
    empty_index.add(tmp_path / "crawls")
    newest.unlink()
    empty_index.add(tmp_path / "crawls", sync=True)
    assert texts(empty_index) == {"http://example.org/": "The news of 2020."}


def test_new_settings_annotate_again_and_keep_the_ids(ruiz_index):
    ids = entities_of(ruiz_index)
    assert ruiz_index.add(facets=["section"]).reannotated == 4
    assert entities_of(ruiz_index) == ids
    assert ruiz_index.add(NAMESAKES).reannotated == 0
    assert ruiz_index.settings().facets == ("section",)


def test_a_bad_option_is_refused_and_not_remembered(ruiz_index):
    with pytest.raises(namesakes.BadRequest, match="linker must be one of"):
        ruiz_index.add(linker="magic")
    with pytest.raises(namesakes.BadRequest, match="colour"):
        ruiz_index.add(colour="red")
    assert ruiz_index.settings().linker == "learned"


def test_sync_says_what_it_spared_and_covers_other_files(empty_index, tmp_path):
    folder = tmp_path / "docs"
    write(folder / "a.json", {"id": "kept", "text": "kept"}, {"id": "gone", "text": "gone"})
    write(folder / "a.jsonl", {"id": "broken", "text": "broken"})
    empty_index.add(folder)
    empty_index.add({"id": "taken", "text": "from elsewhere"})
    write(folder / "a.json", {"id": "kept", "text": "kept"}, {"id": "taken", "text": "a clash"})
    (folder / "a.jsonl").write_text('{"id": "broken", "text": \n')
    summary = empty_index.add(folder, sync=True)
    assert (summary.removed, summary.spared, len(summary.problems)) == (1, 1, 2)
    assert set(texts(empty_index)) == {"kept", "broken", "taken"}


def test_a_linked_file_belongs_to_the_folder_that_holds_the_link(empty_index, tmp_path):
    (tmp_path / "blob").write_text("text\napples\n")
    (folder := tmp_path / "docs").mkdir()
    (folder / "a.csv").symlink_to(tmp_path / "blob")
    empty_index.add(folder)
    assert list(texts(empty_index).values()) == ["apples"]
    assert empty_index.remove(source=folder) == 1


def test_a_file_that_needs_an_option_does_not_stop_the_others(empty_index, tmp_path):
    unclear = write(tmp_path / "a.jsonl", {"notes": "apples"})
    with pytest.raises(namesakes.BadRequest, match="--field text=COLUMN: notes"):
        empty_index.add(unclear)
    summary = empty_index.add([unclear, write(tmp_path / "b.jsonl", {"id": "b", "text": "pears"})])
    assert [problem.file for problem in summary.problems] == [str(unclear)]
    assert texts(empty_index) == {"b": "pears"}


def test_an_empty_name_does_not_mean_the_current_folder(empty_index, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    empty_index.add(write(tmp_path / "a.jsonl", {"id": "a", "text": "apples"}))
    with pytest.raises(namesakes.BadRequest, match="empty"):
        empty_index.remove(source="")
    with pytest.raises(namesakes.BadRequest, match="empty"):
        empty_index.add("")
    assert texts(empty_index) == {"a": "apples"}


def test_other_fields_come_back_untouched(empty_index):
    meta = {"Big": 10**30, "none": None, "a.b": {"": [1.5, {}, "Zoë"]}, "source": "x", "name": ""}
    empty_index.add({"text": "apples", **meta}, lang="nl-BE")
    [document] = empty_index.export()
    assert (document["meta"], document["lang"]) == (meta, "nl")


def test_progress_follows_the_documents_through_a_file(empty_index, tmp_path):
    class Recorder(Progress):
        def begin(self, stage, total):
            stages[stage] = self.steps = []

        def advance(self, documents, share=None):
            if documents:
                self.steps.append((documents, share))

    stages = {}
    rows = ({"text": f"note {n}", "padding": "x" * 1000} for n in range(2000))
    empty_index.add(write(tmp_path / "a.jsonl", *rows), progress=Recorder(), workers=1)
    done = 0
    for documents, share in stages["Reading"]:
        done += documents
        assert share == pytest.approx(done / 2000, abs=0.05)
    assert done == sum(documents for documents, _ in stages["Resolving"]) == 2000
    assert len(stages["Reading"]) > 2
