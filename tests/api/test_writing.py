import json

import pytest

import namesakes
from tests.samples import NAMESAKES, entities_of, marked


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


def test_the_newest_capture_of_a_page_wins_in_either_order(tmp_path):
    def capture(year):
        body = f"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n\r\n<p>The news of {year}.</p>"
        path = tmp_path / f"{year}.warc"
        path.write_bytes(
            "WARC/1.0\r\nWARC-Type: response\r\nWARC-Target-URI: http://example.org/\r\n"
            f"WARC-Date: {year}-01-01T00:00:00Z\r\nContent-Type: application/http; "
            f"msgtype=response\r\nContent-Length: {len(body)}\r\n\r\n{body}\r\n\r\n".encode()
        )
        return path

    for years in ((2020, 2024), (2024, 2020)):
        with namesakes.open(tmp_path / f"index-{years[0]}") as index:
            assert not any(index.add(capture(year)).problems for year in years)
            assert texts(index) == {"http://example.org/": "The news of 2024."}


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


def test_given_mentions_are_all_kept_however_odd(empty_index):
    text = "x" * 40_000 + " \0 ... Ana Ruiz"
    spans = [(0, 40_000), (40_001, 40_002), (40_003, 40_006), (40_007, 40_015), (40_011, 40_015)]
    mentions = [{"start": start, "end": end, "type": "person"} for start, end in spans]
    empty_index.add({"text": text, "mentions": mentions})
    [document] = empty_index.export()
    assert document["text"] == text
    assert [(one["start"], one["end"]) for one in document["mentions"]] == spans
    assert all(one["entity"] for one in document["mentions"])


def test_twenty_thousand_mentions_all_get_an_entity(empty_index):
    names = [f"{given} {'Ruiz' if n % 2 else f'Baker{n % 500}'}" for n, given in
             enumerate(["Ana", "Tom", "Pedro", "Mary"] * 5000)]  # fmt: skip
    empty_index.add(marked("list", "\n".join(names), *names))
    [document] = empty_index.export()
    assert len([one for one in document["mentions"] if one["entity"]]) == 20_000


def test_a_name_at_the_end_of_five_million_characters_is_found(empty_index):
    filler = "Nevertheless, the committee considered the recommendations unsatisfactory. "
    text = filler * (5_000_000 // len(filler)) + "The report was written by Ana Ruiz."
    empty_index.add({"id": "long", "text": text})
    assert "long" in entities_of(empty_index)
