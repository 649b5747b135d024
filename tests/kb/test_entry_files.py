import bz2
import gzip
import json

import pytest

from namesakes.errors import BadRequest
from namesakes.kb import Alias, Entry

ANA = Entry(
    "7",
    "Ana Ruíz",
    "person",
    "Dutch singer",
    aliases=[Alias("Ruiz"), Alias("AR")],
    links=["8"],
    properties={"profession": ["singer", "actor"]},
)
CSV = (
    "id,name,type,description,aliases,links,profession\n"
    "7,Ana Ruíz,person,Dutch singer,Ruiz|AR,8,singer|actor\n"
)
ROW = {
    "id": 7,
    "name": "Ana Ruíz",
    "type": "Human",
    "description": "Dutch singer",
    "url": None,
    "aliases": ["Ruiz", {"text": "AR", "count": None}],
    "links": [8],
    "properties": {"profession": ["singer", "actor"]},
}
FORMS = {
    "plain.csv": CSV,
    "excel.csv": ("Staff list\n\n" + CSV.replace(",", ";")).replace("\n", "\r\n").encode("cp1252"),
    "unicode.txt": CSV.replace(",", "\t").encode("utf-16"),
    "packed.csv.gz": gzip.compress(CSV.encode("utf-8-sig")),
    "staff.csv": "Employee ID,First name,Last_Name,Type,Description,Alias,Links,Occupation\n"
    "7,Ana,Ruíz,PER,Dutch singer, Ruiz | AR ,8,singer|actor\n",
    "pairs.csv": CSV.replace(",profession", ",properties").replace(
        "singer|actor", "profession:singer|profession:actor"
    ),
    "lines.jsonl": json.dumps(ROW) + "\n",
    "lines.jsonl.bz2": bz2.compress(json.dumps(ROW).encode()),
    "array.json": json.dumps([ROW], indent=2),
}


@pytest.mark.parametrize("name", FORMS)
def test_every_form_gives_the_same_entry(built, name):
    kb, report = built({name: FORMS[name]})
    assert (list(kb.scan()), report.problems) == ([ANA], [])


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("{broken", "not valid JSON"),
        ('{"name": "No One"}', "has no id"),
        ('{"id": "b", "name": " "}', "has no name"),
        ('{"id": "b", "name": ["x"]}', "`name` should hold text"),
        ('{"id": "b", "name": "B", "aliases": [{"text": "x", "count": "many"}]}', "`aliases`"),
        ('{"id": "b", "name": "B", "aliases": [{"text": "x", "count": -1}]}', "out of range"),
        (json.dumps({"id": "b", "name": "x" * 40_000}), "longer than 500"),
        ('{"id": "a", "name": "Another"}', "different entry has the ID 'a'"),
    ],
    ids=lambda text: text[:30],
)
def test_a_bad_entry_is_reported_and_the_rest_is_kept(built, line, cause):
    kb, report = built(
        {"kb.jsonl": f'{{"id": "a", "name": "A"}}\n{line}\n{{"id": "c", "name": "C"}}'}
    )
    assert [entry.name for entry in kb.scan()] == ["A", "C"]
    (problem,) = report.problems
    assert problem.position == "line 2"
    assert cause in problem.cause


def test_a_file_without_entries_leaves_the_old_ones(built):
    kb, _ = built({"kb.csv": CSV})
    with pytest.raises(BadRequest, match=r"no entries.*it has person, job"):
        built({"kb.csv": "person,job\nAna,singer\n"})
    assert kb.open(kb.folder).size == 1


def test_entries_left_out_still_count_in_priors_and_in_links(built):
    rows = "id,name,aliases,links\nheiress,Paris Hilton,Paris,\ncity,Paris,,heiress\n"
    kb, report = built({"kb.csv": rows}, keep=lambda entry: entry.id == "heiress")
    assert (kb.size, kb.population, report.left_out) == (1, 2, 1)
    assert [one.prior for one in kb.meanings("paris").candidates] == [0.5]
    assert len(kb.in_links(["heiress"])["heiress"]) == 1
    whole, _ = built({"kb.csv": rows})
    assert whole.fingerprint != kb.fingerprint
    assert whole.meanings("paris").count == 2
