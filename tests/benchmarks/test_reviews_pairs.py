import csv

import pytest

from benchmarks.reviews_pairs import QUESTION, Key, decide, read_judgements, write_pairs
from namesakes.errors import BadRequest
from namesakes.records import Document

METHODS = ("two-step", "strongest")
TEXT = "The zoom is absolutely fantastic! The battery life and picture quality are okay."


@pytest.fixture
def written(tmp_path):
    documents = [Document(str(n), TEXT, lang="en", rating=5, product="=1+1") for n in range(12)]
    documents.append(Document("same", "The zoom is fantastic.", lang="en", rating=5))
    path = tmp_path / "pairs.csv"
    key = write_pairs(documents, METHODS, path, most=100, seed=0)
    with path.open(encoding="utf-8-sig", newline="") as file:
        return key, list(csv.DictReader(file)), path


def save(path, rows):
    with path.open("w", newline="") as file:
        writer = csv.DictWriter(file, rows[0], delimiter=";")
        writer.writeheader()
        writer.writerows(rows)


def test_pairs_are_blind_shuffled_and_safe_in_a_spreadsheet(written):
    key, rows, path = written
    assert (len(rows), key.identical) == (12, 1)
    assert set(key.first.values()) == set(METHODS)
    assert "strongest" not in path.read_text()
    assert rows[0]["product"] == "'=1+1"


def test_a_judge_who_prefers_one_sentence_elects_its_method(written):
    key, rows, path = written
    save(path, [row | {QUESTION: 1 if "zoom" in row["sentence 1"] else 2} for row in rows])
    assert set(decide(key, read_judgements(path, key)).values()) == {"strongest"}


def test_an_unclear_answer_is_refused(written):
    key, rows, path = written
    save(path, [rows[0] | {QUESTION: "both"}])
    with pytest.raises(BadRequest, match="both"):
        list(read_judgements(path, key))


@pytest.mark.parametrize(
    ("answers", "winner"),
    [
        ("1 1 2", "strongest"),
        ("2 neither neither", "two-step"),
        ("1 2 neither", None),
        ("neither neither neither", None),
        ("1 2 neither 2", "two-step"),
    ],
)
def test_the_majority_rule_of_the_paper(answers, winner):
    key = Key(METHODS, {"1": "strongest"}, 0)
    assert decide(key, [("1", answer) for answer in answers.split()]) == {"1": winner}
