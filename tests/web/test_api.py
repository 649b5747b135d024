import msgspec
import pytest
from openapi_schema_validator import OAS31Validator
from openapi_spec_validator import validate

from tests.samples import NAMESAKES, entities_of

LISTINGS = [{"title": one["title"], "snippet": one["text"]} for one in NAMESAKES]


def test_a_search_gives_what_python_gives(client, index, ids):
    answer = client.get(f"/api/search?q=ana+ruiz&entity={ids.dentist}&limit=2&page=2").data
    assert answer == msgspec.json.encode(index.search("ana ruiz", ids.dentist, 2, 2))


def test_every_answer_fits_the_openapi_document(client, ids):
    description = client.get("/api/openapi.json").json
    validate(description)
    headers = {"X-CSRF-Token": client.get("/api/csrf").json["csrf_token"]}
    bodies = {
        "/api/group": {"name": "Ana Ruiz", "results": LISTINGS},
        "/api/correct": {"action": "rename", "entity": ids.dentist, "label": "x"},
    }
    queries = {
        "/api/entity": {"id": ids.dentist},
        "/api/document": {"id": "review-3"},
        "/api/reviews": {"q": "lumora"},
    }
    for path, operations in sorted(description["paths"].items()):
        [(method, operation)] = operations.items()
        query = queries.get(path, {"q": "ana ruiz", "offers": 1})
        response = client.open(
            path, method=method, query_string=query, json=bodies.get(path), headers=headers
        )
        assert response.status_code == 200, path
        schema = operation["responses"]["200"]["content"]["application/json"]["schema"]
        OAS31Validator(schema | {"components": description["components"]}).validate(response.json)


def test_suggestions_name_the_person(client, ids):
    offered = [one["entity"] for one in client.get("/api/suggest?q=ana+r").json if one["entity"]]
    assert [one["id"] for one in offered] == [ids.dentist, ids.cyclist]
    assert "dentist" in offered[0]["label"]


def test_a_script_can_correct_and_undo(client, index, ids):
    headers = {"X-CSRF-Token": client.get("/api/csrf").json["csrf_token"]}
    merge = {"action": "merge", "ids": [ids.dentist, ids.cyclist]}
    number = client.post("/api/correct", json=merge, headers=headers).json["number"]
    assert entities_of(index)["cyclist-1"] == ids.dentist
    client.post("/api/correct", json={"action": "undo", "number": number}, headers=headers)
    assert entities_of(index)["cyclist-1"] == ids.cyclist


def test_expanding_gives_the_choices_and_a_clause(client, ids):
    answer = client.get(f"/api/expand?q=ana+ruiz+crowns&entity={ids.dentist}&field=body").json
    assert [one["id"] for one in answer["names"][0]["choices"]] == [ids.dentist, ids.cyclist]
    assert answer["clause"]["bool"]["filter"] == [{"terms": {"namesakes.entities": [ids.dentist]}}]
    assert answer["clause"]["bool"]["must"][0]["multi_match"]["fields"] == ["body"]


def test_grouping_needs_no_token_and_no_right_to_correct(client_for):
    body = {"name": "Ana Ruiz", "results": LISTINGS}
    groups = client_for(on_loopback=False).post("/api/group", json=body).json["groups"]
    assert sorted([one["position"] for one in group["results"]] for group in groups) == [
        [0, 1],
        [2, 3],
    ]


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (b"", "body"),
        (b'{"name": "\xff", "results": []}', "body"),
        (b'{"results": []}', "name"),
        (b'{"name": "", "results": []}', "name"),
        (b'{"name": "A B", "results": [{"title": 7}]}', "results[0].title"),
        (b'{"name": "A B", "results": [%s{}]}' % (b"{}," * 500), "at most 500"),
        (b'{"name": "A B", "results": [], "x": %s}' % (b"[" * 100_000), "body"),
    ],
    ids=range(7),
)
def test_a_bad_body_gets_a_400_that_names_the_cause(client, body, cause):
    response = client.post("/api/group", data=body, content_type="application/json")
    assert response.status_code == 400
    assert cause in response.json["error"]


def test_a_form_of_another_site_cannot_post_json(client):
    response = client.post("/api/group", data='{"name": "A B", "results": []}')
    assert (response.status_code, "Content-Type" in response.json["error"]) == (400, True)


def test_a_wrong_path_or_method_is_refused_in_json(client):
    assert "error" in client.get("/api/nothing").json
    response = client.get("/api/group")
    assert (response.status_code, "POST" in response.allow) == (405, True)


def test_searxng_gets_a_url_and_a_title_for_every_hit(client):
    results = client.get("/api/searxng?q=ana+ruiz").json["results"]
    assert len(results) == 6
    assert all(one.keys() == {"url", "title", "content"} and all(one.values()) for one in results)
    assert "http://localhost/document?id=unmarked" in [one["url"] for one in results]


@pytest.mark.parametrize("label", ["", "!wp :fr (the same)"])
def test_each_searxng_suggestion_picks_one_namesake(client, index, ids, label):
    def ask(query):
        return client.get("/api/searxng", query_string={"q": query}).json

    for id in (ids.dentist, ids.cyclist) if label else ():
        index.rename(id, label)
    queries = [one["suggestion"] for one in ask("ana ruiz")["suggestions"]]
    assert [len(ask(query)["results"]) for query in queries] == [3, 2]
    assert not any(word[0] in "!:<" for query in queries for word in query.split())


def test_for_searxng_other_words_in_brackets_are_plain_words(client):
    assert len(client.get("/api/searxng?q=harbour+(storm)").json["results"]) == 1
