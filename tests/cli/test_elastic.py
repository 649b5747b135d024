"""Every command, on a server."""

import json

from click.testing import CliRunner

from namesakes.cli import cli
from tests.opensearch import call, indices_at
from tests.samples import NAMESAKES

REVIEWS = [
    {"id": "r1", "product": "Lumora Z5", "rating": 5, "text": "The battery lasts for two days."},
    {"id": "r2", "product": "Lumora Z5", "rating": 1, "text": "The screen is far too dim to read."},
]


def run(*arguments, status=0):
    done = CliRunner().invoke(cli, list(map(str, arguments)), catch_exceptions=False)
    assert done.exit_code == status, done.output
    return done


def answers(location, folder):
    """What the commands print that does not depend on the time or on the order of ties."""

    def on_index(*arguments):
        return run(*arguments, "--index", location).stdout

    def as_json(*arguments):
        return json.loads(on_index(*arguments, "--json"))

    on_index("index", folder / "documents.jsonl")
    found = as_json("search", "ana ruiz")
    first, second = (entity["id"] for entity in found["entities"])
    own = sorted(hit["id"] for hit in as_json("search", "", "--entity", first)["hits"])
    said = [found["total"], found["entities"], own, as_json("info") | {"location": ""}]
    said += [on_index("who", "ana ruiz", "--json"), on_index("reviews", "lumora z5", "--json")]
    said.append(on_index("evaluate", "--gold", folder / "gold.csv"))
    for correction in (
        ("confirm", own[0], first),
        ("move", own[1], "--from", first),
        ("merge", first, second),
        ("rename", first, "everyone"),
        ("not-a-name", first),
        ("undo",),
        ("resolve",),
        ("remove", own[1]),
    ):
        said += [on_index(*correction), on_index("export")]
    lines = on_index("corrections", "--json").splitlines()
    return said, [json.loads(line)["summary"] for line in lines]


def test_the_commands_answer_alike_on_both_stores(elastic_location, embedded_location, tmp_path):
    (tmp_path / "documents.jsonl").write_text("\n".join(map(json.dumps, NAMESAKES + REVIEWS)))
    labels = [f"{one['id']},Ana Ruiz,{one['id'][:-2]}" for one in NAMESAKES]
    (tmp_path / "gold.csv").write_text("\n".join(["doc,name,entity", *labels]))
    assert answers(elastic_location, tmp_path) == answers(embedded_location, tmp_path)


def test_copy_says_what_arrived(ruiz_index, elastic_location):
    assert "holds 4 documents" in run("copy", ruiz_index.store.location, elastic_location).stderr
    exports = (run("export", "--index", at) for at in (ruiz_index.store.location, elastic_location))
    assert len({done.stdout for done in exports}) == 1


def test_enrich_says_what_it_would_do_and_what_it_did(elastic_location):
    call("PUT", f"{elastic_location}/_doc/1?refresh", {"prose": "Tom Baker sells fish."})
    url = elastic_location.replace("://", "://ana:s3cr3t@")
    said = run("enrich", url, "--field", "text=prose", "--dry-run").stderr
    assert "prose as text" in said and "Would write namesakes.* in 1 document" in said
    assert len(indices_at(elastic_location)) == 1
    said += run("enrich", url, "--field", "text=prose").stderr
    assert "Wrote namesakes.* in 1 document" in said and f"{elastic_location}-namesakes" in said
    assert "s3cr3t" not in said
