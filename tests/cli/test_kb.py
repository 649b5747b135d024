import json

import pytest
from click.testing import CliRunner

import namesakes
from namesakes.cli import cli
from namesakes.errors import NotFound

SINGER = {
    "id": "Q1",
    "name": "Marta Velasquez",
    "type": "person",
    "description": "Spanish singer",
    "aliases": ["La Alondra"],
}
JUDGE = {"id": "Q2", "name": "Henrik Lindqvist", "type": "person", "description": "Swedish judge"}
DOCUMENTS = [
    {"id": "song", "text": "The Spanish singer Marta Velasquez released an album of new songs."},
    {"id": "court", "text": "The Swedish judge Henrik Lindqvist heard the appeal in court."},
]


def save(path, *rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def run(*arguments):
    return CliRunner().invoke(cli, list(map(str, arguments)), catch_exceptions=False)


def people(index):
    records = index.store.scan()
    ids = {r.id: next(c.entity for c in r.chains if c.type == "person") for r in records}
    return {document: index.entity(id).entity.id for document, id in ids.items()}


def test_a_bad_record_gives_status_1_and_what_is_shown_builds_the_same_again(tmp_path):
    source = save(tmp_path / "kb.jsonl", SINGER, {"name": "No One"}, JUDGE)
    result = run("kb", "build", source, "--out", tmp_path / "kb")
    assert (result.exit_code, result.stdout) == (1, "")
    assert "kb.jsonl: line 2: the entry has no id" in result.stderr
    assert run("kb", "show", tmp_path / "kb", "la alondra").stdout.startswith("Q1\tMarta Velasquez")
    shown = run("kb", "show", tmp_path / "kb", "--json").stdout
    source.write_text(shown)
    assert run("kb", "build", source, "--out", tmp_path / "again").exit_code == 0
    assert run("kb", "show", tmp_path / "again", "--json").stdout == shown


def test_for_index_keeps_what_its_names_could_mean(tmp_path):
    with namesakes.open(tmp_path / "index") as index:
        index.add(DOCUMENTS[:1], workers=1)
    source = save(tmp_path / "kb.jsonl", SINGER, JUDGE)
    run("kb", "build", source, "--out", tmp_path / "kb", "--for-index", tmp_path / "index")
    assert [line[:2] for line in run("kb", "show", tmp_path / "kb").stdout.splitlines()] == ["Q1"]


def test_an_index_follows_its_knowledge_base(tmp_path):
    source = save(tmp_path / "kb.jsonl", SINGER)
    with namesakes.open(tmp_path / "index") as index:
        index.add(DOCUMENTS, kb=source, workers=1)
        discovered = people(index)["court"]
        assert people(index)["song"] == "Q1" != discovered

        save(source, SINGER, JUDGE)
        assert index.add(workers=1).reannotated == 1
        assert people(index) == {"song": "Q1", "court": "Q2"}
        assert index.entity(discovered).entity.id == "Q2"

        save(source, SINGER, JUDGE | {"description": "Swedish judge and lawyer"})
        index.add(workers=1)
        assert index.entity("Q2").entity.label == "Swedish judge and lawyer"

        save(source, SINGER)
        index.add(workers=1)
        assert people(index)["court"] != "Q2"

        source.unlink()
        with pytest.raises(NotFound, match="has gone"):
            index.add(workers=1)


def test_an_alias_that_no_document_uses_finds_the_entitys_documents(tmp_path):
    with namesakes.open(tmp_path / "index") as index:
        index.add(DOCUMENTS, kb=save(tmp_path / "kb.jsonl", SINGER), workers=1)
        assert [hit.id for hit in index.search("la alondra").hits] == ["song"]
