"""Documents of an odd size or make-up, from the file to the export and the search."""

import gzip
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

import namesakes
from tests.samples import marked


def names_in(document):
    return [document[one["field"]][one["start"] : one["end"]] for one in document["mentions"]]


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


def test_names_are_found_all_through_five_million_characters(empty_index):
    # Wherever the text is cut into chunks, its first part has a name on or beside the cut.
    dense = "It was signed by Pedro Alvarez. " * 7000
    filler = "Nevertheless, the committee considered the recommendations unsatisfactory. "
    text = dense + filler * (4_800_000 // len(filler)) + "The report was written by Ana Ruiz."
    empty_index.add({"text": text})
    [document] = empty_index.export()
    assert len(document["text"]) > 5_000_000
    assert names_in(document) == ["Pedro Alvarez"] * 7000 + ["Ana Ruiz"]
    assert "Ana Ruiz" in empty_index.search("ana ruiz").hits[0].snippet.text


def test_a_name_of_forty_kilobytes_is_stored_found_and_removed(empty_index):
    name = " ".join(f"Ruiz{'abcdefgh'[n % 8]}" for n in range(7000))
    rows = [marked("person", name, name), marked("firm", name, name, type="organization")]
    rows += [{"id": "prose", "text": f"He met {name} today."}]
    rows += [{"id": name, "text": "The lens is sharp.", "product": name}]
    assert empty_index.add(rows).added == 4
    assert all(len(entity.id) < 100 for entity in empty_index.store.scan_entities())
    assert empty_index.search("ruiza").total >= 3
    assert empty_index.remove([name]) == 1


def test_nul_and_lone_surrogates_leave_offsets_right(empty_index, tmp_path):
    text = "\0 \ud800 \U0001f600 It was signed by Ana Ruiz.\0"
    row = {"id": "a\0b", "title": "\udc00", "text": text, "key\0": "\ud800"}
    (tmp_path / "a.jsonl").write_text(json.dumps(row))
    empty_index.add(tmp_path / "a.jsonl")
    [document] = empty_index.export()
    assert (document["text"], document["meta"]) == (
        text.replace("\ud800", "\ufffd"),
        {"key\0": "\ufffd"},
    )
    assert names_in(document) == ["Ana Ruiz"]
    assert [hit.id for hit in empty_index.search("ana ruiz").hits] == ["a\0b"]


def test_a_folder_with_a_cut_file_a_binary_and_a_loop(empty_index, tmp_path):
    (folder := tmp_path / "docs").mkdir()
    rows = "".join(f'{{"id": {n}, "text": "note {n}"}}\n' for n in range(100))
    (folder / "cut.jsonl.gz").write_bytes(gzip.compress(rows.encode(), 0)[:-300])
    (folder / "program").write_bytes(bytes(range(256)))
    (folder / "loop").symlink_to(folder)
    summary = empty_index.add(folder)
    assert [(one.position, one.cause) for one in summary.problems] == [
        ("line 91", "the compressed data is cut short"),
        ("", "a binary file of an unsupported kind"),
    ]
    assert empty_index.search("note").total == 90


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    with namesakes.open(tmp_path_factory.mktemp("offsets")) as opened:
        yield opened


PIECES = ["Ana Ruiz", "Dr. İpek Straße", "RUIZ, ANA", "The lens is great.", " said ", "Paris's"]
PIECES += ["\r\n", "\n\n", "<br>", "e\u0301", "\U0001f600", "ﬃ", "\0", "\u00a0", "...", " "]
TEXTS = st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=12).map("".join)


@given(TEXTS, TEXTS.filter(str.strip), st.sampled_from([None, 1, 3, 5]))
def test_detected_spans_lie_in_the_unchanged_text(index, title, text, rating):
    index.add({"id": "a", "title": title, "text": text, "rating": rating, "lang": "en"})
    [document] = index.export()
    assert (document["title"], document["text"]) == (title, text)
    for mention, name in zip(document["mentions"], names_in(document), strict=True):
        assert len(name.strip()) == mention["end"] - mention["start"] > 0
        assert mention["entity"]
    for snippet in filter(None, (document["snippet"], document.get("counter_snippet"))):
        assert 0 <= snippet["start"] < snippet["end"] <= len(text)


@given(TEXTS.filter(str.strip), TEXTS.filter(str.strip), st.data())
def test_given_spans_come_back_exactly(index, title, text, data):
    row, spans = {"id": "a", "title": title, "text": text}, set()
    for field in data.draw(st.lists(st.sampled_from(["title", "text"]), max_size=5)):
        start = data.draw(st.integers(0, len(row[field]) - 1))
        spans.add((field, start, data.draw(st.integers(start + 1, len(row[field])))))
    mentions = [{"field": f, "start": start, "end": end} for f, start, end in sorted(spans)]
    index.add(row | {"mentions": mentions})
    [document] = index.export()
    found = [(one["field"], one["start"], one["end"]) for one in document["mentions"]]
    assert sorted(found) == sorted(spans)
    assert all(one["entity"] for one in document["mentions"])
