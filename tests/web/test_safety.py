import csv
import io
from urllib.parse import urlencode

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import namesakes
from namesakes.errors import BadRequest, NamesakesError
from namesakes.web.access import Access
from namesakes.web.api.endpoints import ENDPOINTS, LARGEST_BODY
from namesakes.web.blueprint import LARGEST_FORM, PAGES
from tests.web.collection import MARKUP
from tests.web.reading import Page

TOKEN = "correct horse battery"


@pytest.fixture
def rename(ids):
    """Sends a correction with a good CSRF token, unless told otherwise."""

    def send(client, form=(), **how):
        token = client.get("/api/csrf", base_url=how.get("base_url")).json["csrf_token"]
        fields = {"action": "rename", "entity": ids.cyclist, "label": "x", "csrf_token": token}
        return client.post("/corrections", data=fields | dict(form), **how)

    return send


def test_a_local_user_may_correct(client, rename, index):
    assert rename(client, headers={"Origin": "http://localhost"}).status_code == 303
    assert len(index.corrections()) == 1


@pytest.mark.parametrize("token", ["", "0" * 64, "é"])
def test_a_correction_needs_the_csrf_token(client, rename, index, token):
    response = rename(client, {"csrf_token": token})
    assert (response.status_code, index.corrections()) == (403, [])
    assert "CSRF" in response.text


def test_the_api_needs_the_csrf_token_too(client):
    assert client.post("/api/correct", json={"action": "undo"}).status_code == 403


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "http://localhost:9999"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
    ],
)
def test_another_site_cannot_correct_even_with_a_token(client, rename, headers):
    assert rename(client, headers=headers).status_code == 403


@pytest.mark.parametrize(
    ("host", "status"),
    [
        ("localhost:8000", 200),
        ("127.0.0.1:8000", 200),
        ("[::1]:8000", 200),
        ("evil.example", 403),
        ("localhost.evil.example", 403),
        ("127.0.0.1.evil.example:8000", 403),
        ("", 403),
    ],
)
def test_on_loopback_a_foreign_host_is_refused(client, host, status):
    for url in ("/?q=ruiz", "/api/search?q=ruiz"):
        response = client.get(url, environ_overrides={"HTTP_HOST": host})
        assert (response.status_code, "Ruiz" in response.text) == (status, status == 200)


@pytest.mark.parametrize(
    "how",
    [
        {"headers": {"X-Forwarded-For": "127.0.0.1"}},
        {"headers": {"Forwarded": "for=192.0.2.7"}},
        {"headers": {"X-Real-IP": "192.0.2.7"}},
        {"headers": {"Via": "1.1 proxy"}},
        {"headers": {"Origin": "https://public.example", "Sec-Fetch-Site": "same-origin"}},
        {"environ_overrides": {"SERVER_PROTOCOL": "HTTP/1.0"}},
        {"environ_overrides": {"REMOTE_ADDR": "192.0.2.7"}},
    ],
)
def test_a_request_through_a_proxy_is_not_local(client, rename, how):
    assert rename(client, **how).status_code == 403
    page = client.get("/?q=ruiz", **how)
    assert (page.status_code, "csrf_token" in page.text) == (200, False)


@pytest.mark.parametrize("access", [{"on_loopback": False}, {"hosts": frozenset({"a.example"})}])
def test_a_public_server_is_read_only(client_for, rename, ids, access):
    client = client_for(**access)
    assert rename(client).status_code == 403
    for url in ("/corrections", "/corrections/queue", "/api/corrections", "/api/doubtful"):
        assert client.get(url).status_code == 403
    assert not Page(client, "/entity", id=ids.dentist).texts("form[method=post]")


def test_the_admin_token_signs_in_and_out(client_for, rename):
    client = client_for(on_loopback=False, admin_token=TOKEN)
    assert rename(client).status_code == 403
    Page(client).follow("a", "Sign in").submit("main form", token=TOKEN)
    assert rename(client).status_code == 303
    Page(client).follow("a", "Sign out").submit("main form")
    assert rename(client).status_code == 403


def test_a_wrong_admin_token_opens_nothing(client_for, rename):
    client = client_for(admin_token=TOKEN)
    fields = {"csrf_token": client.get("/api/csrf").json["csrf_token"], "token": "guess"}
    assert client.post("/sign-in", data=fields).status_code == 403
    assert rename(client, headers={"Authorization": "Bearer guess"}).status_code == 403
    assert rename(client, headers={"Authorization": f"Bearer {TOKEN}"}).status_code == 303


def test_a_short_admin_token_is_refused():
    with pytest.raises(BadRequest, match="at least 12"):
        Access(admin_token="admin")


def test_behind_a_tls_proxy_the_cookies_are_secure(client_for):
    client = client_for(hosts=frozenset({"a.example"}), admin_token=TOKEN)
    how = {"base_url": "http://a.example", "headers": {"X-Forwarded-Proto": "https"}}
    first = client.get("/api/csrf", **how)
    second = client.post("/sign-in", data=first.json | {"token": TOKEN}, **how)
    assert all("Secure; HttpOnly" in one.headers["Set-Cookie"] for one in (first, second))


@pytest.mark.parametrize("back", ["//evil.example", "/\\evil.example", "https://evil.example"])
def test_a_correction_never_redirects_off_the_site(client, rename, back):
    assert rename(client, {"next": back}).location == "/corrections?done=1"


def test_titles_labels_snippets_and_queries_stay_text(visit, index, ids):
    index.rename(ids.quill, label=MARKUP, name=f"Vera Quill {MARKUP}")
    for url, parameters in [
        ("/", {"q": "zebra", "entity": ids.quill, "done": 1}),
        ("/", {"q": MARKUP, "site": MARKUP, f"facet.{MARKUP}": MARKUP}),
        ("/", {"q": "john smith", "which": MARKUP}),
        ("/entity", {"id": ids.quill}),
        ("/entity", {"id": MARKUP, "status": 404}),
        ("/document", {"id": "a/b?c#d&e", "entity": ids.quill}),
        ("/browse", {"limit": 60}),
        ("/corrections", {}),
        ("/corrections/same", {"id": ids.dentist, "q": "vera"}),
    ]:
        page = visit(url, **parameters)
        assert "<img src=x" in page.text("body"), url
        assert not page.html.css("[onerror], script:not([src])"), url


def test_a_javascript_url_is_not_a_link(client, visit):
    for page in (visit(q="zebra"), visit("/document", id="a/b?c#d&e")):
        assert "zebra" in page.text()
        assert not page.html.css("[href*=javascript]")
    assert "javascript:" not in client.get("/api/searxng?q=zebra").text


@pytest.mark.parametrize("title", ["=1+1", "+1", "-1", "@SUM(A1)", " =1", "\t=1", "a;=1", "a\n=1"])
def test_a_csv_cell_is_not_a_formula(client, index, title):
    index.add([{"id": "cell", "title": title, "text": "aardvark", "mentions": []}])
    table = client.get("/download?q=aardvark").data.decode("utf-8-sig")
    cell = next(csv.DictReader(io.StringIO(table)))["title"]
    assert cell.replace("'", "") == title
    pieces = cell.replace(";", "\n").replace("\t", "\n").split("\n")
    assert not any(piece.strip().startswith(tuple("=+-@")) for piece in pieces)


def test_every_answer_has_a_strict_policy(client, urls):
    for url in [*urls, "/elsewhere", "/?page=x", "/api/search", "/download"]:
        headers = client.get(url).headers
        rules = dict(rule.split(" ", 1) for rule in headers["Content-Security-Policy"].split("; "))
        assert rules["default-src"] == rules["frame-ancestors"] == "'none'"
        assert set(rules.values()) == {"'self'", "'none'"}
        assert headers["Referrer-Policy"] == "same-origin"


@pytest.mark.parametrize("path", ["/", "/api/search", "/download"])
def test_a_bad_parameter_gets_a_400_that_names_it(client, path):
    for name, value in [
        ("page", "two"),
        ("page", "9" * 5000),
        ("limit", "1.5"),
        ("since", "yesterday"),
        ("until", "2020-13"),
        ("type", "robot"),
        ("order", "doubt"),
        ("stars", "6"),
        ("polarity", "good"),
        ("choose", "maybe"),
        ("entity", "nobody"),
        ("site", ["a"] * 201),
        ("q", "x" * 2001),
        *([("page", "0"), ("limit", "-1"), ("page", "99999")] * (path != "/download")),
    ]:
        response = client.get(path, query_string={"q": "ruiz", name: value})
        assert response.status_code == 400, name
        said = response.json["error"] if response.is_json else response.text.split("</h1>")[1]
        assert name in said.replace(">", " ").replace(":", " ").split(), said


_NAMES = sorted({p.name for endpoint in ENDPOINTS for p in endpoint.parameters})
_VALUES = ["", "0", "-1", "1", "999999999999", "\0", '"', "ana ruiz", "lumora", "0000", "٢٠٢٠"]


@settings(max_examples=60, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    parameters=st.lists(
        st.tuples(
            st.sampled_from([*_NAMES, "keep", "done", "part", "at", "facet.", "facet.a b"]),
            st.sampled_from(_VALUES) | st.text(max_size=8) | st.binary(max_size=4),
        ),
        max_size=3,
    )
)
def test_no_parameter_causes_a_500(client, ids, parameters):
    for path in [*PAGES, *(one.path for one in ENDPOINTS if not one.body)]:
        id = "review-3" if "document" in path else ids.dentist
        query = urlencode([("id", id), *parameters])
        assert client.get(f"{path}?{query}").status_code in (200, 302, 400, 404)


@pytest.mark.parametrize(
    ("fields", "status", "cause"),
    [
        ({"action": "explode"}, 400, "action"),
        ({"action": "move"}, 400, "document"),
        ({"action": "move", "document": "dentist-1"}, 404, "does not mention"),
        ({"action": "move", "document": "cyclist-1", "at": "x"}, 400, "at"),
        ({"action": "move", "document": "cyclist-1", "at": "9" * 18}, 404, "offset"),
        ({"action": "merge", "ids": ["nobody"] * 9000}, 404, "nobody"),
        ({"action": "merge"}, 400, "two or more"),
        ({"action": "undo", "number": "7"}, 404, "7"),
        ({"entity": "\0"}, 404, "entity"),
        ({"label": "x" * 201}, 400, "label"),
    ],
)
def test_a_bad_correction_names_the_cause(client, rename, index, fields, status, cause):
    response = rename(client, fields)
    assert (response.status_code, index.corrections()) == (status, [])
    assert cause in response.text.split("</h1>")[1].split("</p>")[0]


def test_a_request_past_the_size_limit_is_refused(client, rename):
    assert rename(client, {"label": "x" * LARGEST_FORM}).status_code == 413
    response = client.post("/api/group", json={"name": "x" * LARGEST_BODY, "results": []})
    assert response.status_code == 413
    assert f"{LARGEST_BODY:,} bytes" in response.json["error"]


def test_a_correction_during_another_write_says_to_try_again(client, rename, folder):
    with namesakes.open(folder) as other, other.store.writer():
        response = rename(client)
    assert response.status_code == 409
    assert "try again" in response.text


def test_a_failing_store_does_not_tell_visitors_where_it_is(client, index, monkeypatch, caplog):
    def fail(*arguments, **options):
        raise NamesakesError("/secret/place is damaged")

    monkeypatch.setattr(index.store, "find", fail)
    response = client.get("/?q=ruiz")
    assert (response.status_code, "secret" in response.text) == (503, False)
    assert "/secret/place" in caplog.text
