import json
import subprocess
import sys

import pytest

from tests.samples import NAMESAKES


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.delenv("NAMESAKES_DEBUG", raising=False)

    def run(*arguments, stdin=""):
        command = [sys.executable, "-m", "namesakes", *arguments]
        done = subprocess.run(command, input=stdin, cwd=tmp_path, capture_output=True, text=True)
        assert "Traceback" not in done.stderr
        return done

    return run


def test_from_standard_input_to_a_correction_and_its_export(run, tmp_path):
    assert run("index", "-", stdin="\n".join(map(json.dumps, NAMESAKES))).returncode == 0
    first, second = json.loads(run("search", "ana ruiz", "--json").stdout)["entities"]
    assert run("merge", first["id"], second["id"]).stdout.strip() == first["id"]
    exported = [json.loads(line) for line in run("export").stdout.splitlines()]
    assert all(first["id"] in [one["id"] for one in row["entities"]] for row in exported)
    (tmp_path / "saved.jsonl").write_text(run("corrections", "--json").stdout)
    imported = run("corrections", "--import", "saved.jsonl", "--index", "other")
    assert "Imported 1 correction." in imported.stderr


def test_an_unreadable_record_is_reported_and_the_rest_indexed(run, tmp_path):
    (tmp_path / "a.jsonl").write_text('{"text": "apples"}\n{"text": \n{"text": "pears"}\n')
    done = run("index", "a.jsonl")
    assert done.returncode == 1
    assert "a.jsonl: line 2" in done.stderr
    assert "2 new" in done.stderr


def test_a_dry_run_shows_the_columns_and_stores_nothing(run, tmp_path):
    (tmp_path / "a.csv").write_text("Headline,Body\nHello,Apples are red.\n")
    done = run("index", "a.csv", "--dry-run")
    assert "Headline as title, Body as text" in done.stderr
    assert not (tmp_path / "namesakes-index").exists()


@pytest.mark.parametrize("arguments", [("index", "missing.csv"), ("search", "x"), ("export",)])
def test_a_missing_file_or_index_gets_one_line(run, tmp_path, arguments):
    done = run(*arguments)
    assert done.returncode == 2
    assert len(done.stderr.splitlines()) == 1
    assert not (tmp_path / "namesakes-index").exists()


def test_a_query_imports_nothing_heavy(ruiz_index):
    script = (
        "import sys, namesakes; namesakes.open(sys.argv[1]).search('ana ruiz teeth');"
        "print(*{'spacy', 'gensim', 'sklearn', 'scipy'} & sys.modules.keys())"
    )
    command = [sys.executable, "-c", script, ruiz_index.store.location]
    assert subprocess.check_output(command, text=True).strip() == ""
