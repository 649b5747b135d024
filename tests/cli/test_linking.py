import json
import random
from unittest.mock import patch

import click
import pytest
from click.testing import CliRunner

from namesakes.cli import main

JARGON = {
    "QX": "flarn brizzle quopt vendrick snorl tavish",
    "ZK": "moltry gaspen drivvle yurn clabber ostrem",
    "WV": "plinth harrock zembly froon wexel darvy",
}
SINGER = {"id": "Q1", "name": "Anna Visser", "type": "person", "description": "Dutch singer"}
TEXT = "Anna Visser released an album with Tom Bakker."


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("NAMESAKES_INDEX", raising=False)


@pytest.fixture
def save(tmp_path):
    def write(name, rows):
        (tmp_path / name).write_text("".join(json.dumps(row) + "\n" for row in rows))
        return name

    return write


@click.command(context_settings={"ignore_unknown_options": True})
@click.argument("arguments", nargs=-1)
def program(arguments):
    """The real entry point, which turns errors into messages and statuses."""
    with patch("sys.argv", ["namesakes", *arguments]):
        main()


def run(*arguments, status=0, stdin=None):
    result = CliRunner().invoke(program, arguments, input=stdin, catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


def entities(*arguments):
    names = json.loads(run("annotate", *arguments, "--json").stdout)["names"]
    return {name["mentions"][0]["text"]: name["entity"] for name in names}


def staff_pages():
    chance = random.Random(0)
    return [
        {"text": f"She works on {' and '.join(chance.sample(words.split(), 4))}.", "unit": unit}
        for unit, words in [*JARGON.items()] * 15
    ]


def test_annotate_shows_links_and_strangers(save):
    shown = run("annotate", "-", "--kb", save("kb.jsonl", [SINGER]), stdin=TEXT).stdout
    assert "Anna Visser → Q1" in shown
    assert "the only entry of this name" in shown
    assert "Tom Bakker → not linked" in shown


def test_annotate_uses_the_indexs_knowledge_base(save):
    assert "give one with --kb" in run("annotate", TEXT).stderr
    run(
        "index",
        save("docs.jsonl", [{"text": TEXT}]),
        "--kb",
        save("kb.jsonl", [SINGER]),
        "--workers",
        "1",
    )
    assert entities(TEXT) == {"Anna Visser": "Q1", "Tom Bakker": None}


@pytest.mark.parametrize("option", ["--kb", "--index", "--topics"])
def test_annotate_names_what_is_missing(option):
    assert "nowhere" in run("annotate", TEXT, option, "nowhere", status=2).stderr


def test_own_profiles_link_people_by_their_unit(save):
    result = run("train", save("staff.jsonl", staff_pages()), "--property", "unit", "--out", "own")
    assert "3 for unit" in result.stderr
    people = [
        {"id": unit, "name": "Anna Visser", "properties": {"unit": [unit]}} for unit in JARGON
    ]
    kb = save("kb.jsonl", people)
    for unit, words in JARGON.items():
        text = f"Anna Visser works on {' and '.join(words.split()[:3])}."
        assert entities(text, "--kb", kb, "--topics", "own", "--lang", "en")["Anna Visser"] == unit


def test_training_twice_gives_the_same_model(save, tmp_path):
    for out in ("one", "two"):
        run("train", save("staff.jsonl", staff_pages()), "--topics", "3", "--out", out)
    one, two = (json.loads((tmp_path / out / "model.json").read_text()) for out in ("one", "two"))
    assert one == two
    assert {frozenset(words[:6]) for words in one["topics"]} == {
        frozenset(words.split()) for words in JARGON.values()
    }
    assert (
        entities(TEXT, "--kb", save("kb.jsonl", [SINGER]), "--topics", "one")["Anna Visser"] == "Q1"
    )


@pytest.mark.parametrize(
    ("rows", "options", "cause"),
    [
        (staff_pages()[:3], (), "at least 10 documents"),
        (staff_pages(), ("--property", "team"), "their fields: unit"),
        (staff_pages(), ("--topics", "40"), "too few words"),
        ([{"text": f"{n}"} for n in range(20)], (), "too few words"),
        (staff_pages(), ("--out", "staff.jsonl"), "cannot write"),
    ],
)
def test_train_says_what_is_wrong(save, rows, options, cause):
    assert (
        cause in run("train", save("staff.jsonl", rows), "--out", "own", *options, status=2).stderr
    )


def test_tuned_weights_are_used(save):
    entries = [
        {"id": "big", "name": "Perth", "aliases": [{"text": "Perth", "count": 900}]},
        {"id": "small", "name": "Perth (Scotland)", "description": "city on the Tay"},
    ]
    kb, text = save("kb.jsonl", entries), "Perth lies on the Tay."
    good = {"text": text, "mentions": [{"start": 0, "end": 5, "entity": "small"}]}
    bad = {"text": text, "mentions": [{"start": 0, "end": 500, "entity": "small"}]}
    result = run("tune", save("gold.jsonl", [good, bad]), "--kb", kb, "--out", "w.json", status=1)
    assert "line 2: the mention 0–500 is outside the text" in result.stderr
    assert "100.0%" in result.stderr
    assert entities(text, "--kb", kb, "--linker", "kea")["Perth"] == "big"
    assert (
        entities(text, "--kb", kb, "--linker", "kea", "--linker-weights", "w.json")["Perth"]
        == "small"
    )


def test_tune_needs_labels_and_spares_its_input(save):
    kb, source = save("kb.jsonl", [SINGER]), save("gold.jsonl", [{"text": TEXT, "mentions": []}])
    assert "no labelled mention" in run("tune", source, "--kb", kb, "--out", "w", status=2).stderr
    assert "overwrite" in run("tune", source, "--kb", kb, "--out", source, status=2).stderr
