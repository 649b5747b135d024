import csv
import datetime
import gzip
import io
import json

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from namesakes.records import Problem
from namesakes.text.tables import column_key, read_rows, streams

CLEAN = 'id,text\n1,"José, “Zoë”"\n2,René\n'
ROWS = [{"id": "1", "text": "José, “Zoë”"}, {"id": "2", "text": "René"}]


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tables")

    def write_and_read(content, name="a.csv"):
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
        rows = read_rows(folder / name, lambda heading: column_key(heading) in ("id", "text"))
        return [f"{r.position}: {r.cause}" if isinstance(r, Problem) else r[1] for r in rows]

    return write_and_read


@pytest.mark.parametrize(
    "content",
    [
        *(CLEAN.encode(encoding) for encoding in ("utf-8-sig", "utf-16", "cp1252")),
        *(CLEAN.replace("\n", end) for end in ("\r\n", "\r", "\n\n,\n")),
        *(f"id{s}text\n1{s}José, “Zoë”\n2{s}René" for s in ";\t|"),
        "sep=;\nid;text\n1;José, “Zoë”\n2;René",
        'id, text\n1, "José, “Zoë”"\n2, René',
        "Export of 4 March\n\n" + CLEAN,
        CLEAN.replace("\n", ",\n"),
        gzip.compress(CLEAN.encode(), mtime=0),
    ],
)
def test_csv_as_people_save_it(read, content):
    assert read(content) == ROWS


@pytest.mark.parametrize(
    "content",
    [
        json.dumps(ROWS),
        json.dumps(ROWS, indent=2).encode("utf-16"),
        "".join(json.dumps(row, indent=2) for row in ROWS),
        "\r\n\r\n".join(map(json.dumps, ROWS)),
        f"```json\n{json.dumps(ROWS, indent=2)}\n```",
    ],
)
def test_json_as_people_save_it(read, content):
    assert read(content, "a.json") == ROWS


@given(
    st.lists(st.text(st.characters(codec="utf-8"), max_size=20), min_size=1),
    st.sampled_from(",;\t"),
)
def test_what_csv_writes_is_read_back(read, texts, separator):
    rows = [{"id": f"row number {n}", "text": text} for n, text in enumerate(texts)]
    buffer = io.StringIO()
    writer = csv.DictWriter(buffer, ["id", "text"], delimiter=separator)
    writer.writeheader()
    writer.writerows(rows)
    assert read(buffer.getvalue()) == rows


def test_a_huge_cell_and_a_late_accent(read):
    rows = read(f"id,text\n1,{'a' * 200_000}\n2,René".encode("cp1252"))
    assert [row["text"] for row in rows] == ["a" * 200_000, "René"]


def test_bad_csv_lines_cost_only_themselves(read):
    assert read('id,text\n1,"open\n2,b,c\n3,"Hi" she said\n4,"ok"\n') == [
        "line 2: a quotation mark is never closed",
        "line 3: 3 cells under 2 headings; is a separator not quoted?",
        {"id": "3", "text": '"Hi" she said'},
        {"id": "4", "text": "ok"},
    ]


def test_bad_json_lines_cost_only_themselves(read):
    deep = '{"a":' * 200 + "1" + "}" * 200
    assert read(f'{{"a": \n[1]\n{deep}\n{"[" * 99999}\n{{"a": NaN}}', "a.jsonl") == [
        "line 1: not valid JSON (expecting value)",
        "line 2: not a JSON object",
        "line 3: nested deeper than the limit of 100 levels",
        "line 4: nested deeper than the limit of 100 levels",
        {"a": None},
    ]


def test_a_long_array_is_streamed_up_to_where_it_is_cut(read):
    rows = [{"id": n, "text": "é\\" * n, "on": True} for n in range(400)]
    assert read(json.dumps(rows), "a.json") == rows
    *good, last = read(json.dumps(rows)[:-40], "a.json")
    assert good == rows[:-1] and last.startswith("record 400: the file is cut short")


@pytest.mark.parametrize(("name", "line"), [("a.jsonl", '{{"text": "{}"}}\n'), ("a.csv", "{}\n")])
def test_a_truncated_gzip_keeps_its_good_part(read, name, line):
    data = gzip.compress("".join(line.format(n) for n in ["text", *range(5000)]).encode())
    *good, last = read(data[:-20], name)
    assert len(good) > 4900 and last.endswith("cut short")


def test_a_line_past_the_limit_is_passed_over(read, monkeypatch):
    monkeypatch.setattr(streams, "MAX_RECORD", 100)
    problem, row = read(f"text\n{'a' * 500}\nshort\n")
    assert problem.startswith("line 2: larger than the limit") and row == {"text": "short"}


def test_a_workbook(read):
    book, buffer = openpyxl.Workbook(), io.BytesIO()
    for row in ["Report"], [], ["id", "text", "on"], [1, "Zoë", datetime.date(2019, 3, 4)]:
        book.active.append(row)
    book.save(buffer)
    assert read(buffer.getvalue(), "a.xlsx") == [{"id": 1, "text": "Zoë", "on": "2019-03-04"}]
