import json
import subprocess
import sys

import pytest
from click.testing import CliRunner

from namesakes.cli import cli
from namesakes.cli.search import info, search, who
from namesakes.records import Entity
from tests.search.collection import annotated, build
from tests.store.samples import commit

ESCAPES = "\x1b]0;owned\x07\x9b2J\u202e[bold]"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cli")
    record = annotated(f"id{ESCAPES}", f"[Eve Odd](odd) wrote {ESCAPES} here.", url=ESCAPES)
    odd = Entity("odd", "Eve Odd", "person", ESCAPES, 1, {ESCAPES: 1}, ["eve odd"], terms=[ESCAPES])
    commit(build(folder).store, record, entities=[odd])
    return str(folder)


@pytest.fixture
def run(folder):
    def run(command, *arguments, status=0):
        result = CliRunner().invoke(
            command, [*arguments, "--index", folder], catch_exceptions=False
        )
        assert result.exit_code == status
        return result.output

    return run


def test_a_shared_name_asks_which_one(run):
    output = run(search, "michael", "jackson")
    assert output.startswith("Which Michael Jackson?")
    assert "singer  American singer" in output and "7 documents" in output


def test_an_automatic_choice_is_explained_and_can_be_undone(run):
    assert "Chosen because" in run(search, "michael jackson beer")
    assert "Which Michael Jackson?" in run(search, "michael jackson beer", "--everyone")


def test_a_choice_points_to_the_unassigned(run):
    assert "1 more holds the name" in run(search, "michael jackson", "--entity", "writer")


def test_json_holds_the_documented_fields(run):
    result = json.loads(run(search, "michael jackson", "--entity", "writer", "--json"))
    assert (result["selected"], result["selections"], result["total"]) == ("writer", ["writer"], 2)
    assert {"id", "name", "type", "label", "documents"} <= set(result["entities"][0])
    hit = result["hits"][0]
    assert {"id", "title", "url", "date", "source", "score", "entities"} <= set(hit)
    assert {"text", "kind", "polarity"} <= set(hit["snippet"])


@pytest.mark.parametrize("query", [["-stage tour"], ["tour", "-stage"], ["-hall", "whisky"]])
def test_a_query_may_start_with_a_minus(run, query):
    assert [hit["id"] for hit in json.loads(run(search, *query, "--json"))["hits"]] == ["w2"]


def test_a_word_to_leave_out_is_not_taken_for_the_help_option(folder):
    for command in ("search", "reviews"):
        ran = CliRunner().invoke(cli, [command, "tour", "-whisky", "--json", "--index", folder])
        assert json.loads(ran.stdout)["query"] == "tour -whisky"
        assert CliRunner().invoke(cli, [command, "-h"]).stdout.startswith("Usage:")


def test_a_mistyped_option_is_not_searched_for(run):
    assert "--limt" in run(search, "tour", "--limt", "3", status=2)


def test_a_review_shows_stars_and_a_sign(run):
    output = run(search, "battery", "--filter", "site=shop.example")
    assert "★★★★☆" in output and "− The battery dies" in output


def test_who_and_info(run):
    assert "Michael Jackson (2), Jackson (1)" in run(who, "singer")
    assert "shares the tour" in run(who, "--document", "s2")
    assert "8 people" in run(info)


@pytest.mark.parametrize(
    ("command", "arguments"),
    [(search, ["eve odd"]), (who, ["odd"]), (who, ["--document", f"id{ESCAPES}"])],
)
def test_a_documents_text_cannot_drive_the_terminal(run, command, arguments):
    output = run(command, *arguments)
    assert "owned" in output and "[bold]" in output
    assert not set(output) & set("\x1b\x07\x9b\u202e")


def test_a_search_imports_no_heavy_library(folder):
    script = (
        "import sys; from namesakes.cli.search import search;"
        "search(['michael jackson beer', '--index', sys.argv[1]], standalone_mode=False);"
        "sys.exit({'numpy', 'scipy', 'sklearn', 'spacy', 'gensim'} & set(sys.modules) or 0)"
    )
    done = subprocess.run([sys.executable, "-c", script, folder], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
