import pytest
from flask import Flask, abort, redirect, request
from jinja2 import DictLoader

import namesakes
from namesakes.plugin.flask import Namesakes
from tests.samples import CYCLIST, NAMESAKES, entities_of
from tests.web.reading import Page


@pytest.fixture
def host():
    return Flask("host")


def total(client, prefix="/namesakes"):
    return client.get(f"{prefix}/api/search").json["total"]


def test_the_host_keeps_its_own_pages_and_headers(host, ruiz_index):
    Namesakes(host, ruiz_index)
    host.add_url_rule("/", "home", lambda: "home")
    client = host.test_client()
    assert client.get("/").text == "home"
    assert "Content-Security-Policy" not in client.get("/").headers
    assert total(client) == 4


def test_every_link_stays_under_the_prefix(host, ruiz_index):
    Namesakes(host, ruiz_index, url_prefix="/staff/find/", authorize=lambda: True)
    page = Page(host.test_client(), "/staff/find/", q="ana ruiz")
    for node in page.html.css("[href^='/'], [src], [action], [data-suggest]"):
        for name in {"href", "src", "action", "data-suggest"} & node.attributes.keys():
            assert node.attributes[name].startswith("/staff/find/")
    assert "/staff/find/?q=" in page.submit(".hit form").url


def test_one_extension_serves_several_applications(ruiz_index, tmp_path):
    with namesakes.open(tmp_path / "other") as other:
        other.add(CYCLIST)
    extension, first, second = Namesakes(), Flask("first"), Flask("second")
    second.config["NAMESAKES_INDEX"] = tmp_path / "other"
    extension.init_app(first, ruiz_index)
    extension.init_app(second, url_prefix="/find")
    assert (total(first.test_client()), total(second.test_client(), "/find")) == (4, 2)
    with second.app_context(), extension.index as index:
        assert index.search().total == 2


def test_one_application_serves_several_indexes(host, ruiz_index, tmp_path):
    with namesakes.open(tmp_path / "other") as other:
        Namesakes(host, ruiz_index)
        Namesakes(host, other, url_prefix="/other", name="other")
        assert (total(host.test_client()), total(host.test_client(), "/other")) == (4, 0)


def test_the_host_starts_before_its_index_exists(host, tmp_path, caplog):
    extension = Namesakes(host, tmp_path / "later")
    response = host.test_client().get("/namesakes/")
    assert (response.status_code, "later" in response.text) == (503, False)
    assert str(tmp_path / "later") in caplog.text
    with namesakes.open(tmp_path / "later") as index:
        index.add(NAMESAKES)
    with host.app_context(), extension.index:
        assert total(host.test_client()) == 4


@pytest.mark.parametrize(
    ("authorize", "status"),
    [(None, 403), (lambda: False, 403), (lambda: redirect("/login"), 403), (lambda: True, 200)],
)
def test_it_is_read_only_unless_the_host_says_yes(host, ruiz_index, authorize, status):
    Namesakes(host, ruiz_index, authorize=authorize)
    client = host.test_client()
    response = client.post(
        "/namesakes/api/correct",
        json={"action": "rename", "entity": entities_of(ruiz_index)["dentist-1"], "label": "x"},
        headers={"X-CSRF-Token": client.get("/namesakes/api/csrf").json["csrf_token"]},
    )
    assert (response.status_code, len(ruiz_index.corrections())) == (status, status == 200)


def test_it_sits_behind_the_hosts_login(host, ruiz_index):
    Namesakes(host, ruiz_index, authorize=lambda: True)
    host.before_request(lambda: None if "X-User" in request.headers else abort(401))
    host.register_error_handler(401, lambda error: redirect("/login"))
    client = host.test_client()
    rules = [rule for rule in host.url_map.iter_rules() if not rule.arguments]
    assert len(rules) > 20
    for rule in rules:
        method = "POST" if "POST" in rule.methods else "GET"
        assert client.open(rule.rule, method=method).location == "/login"
    assert client.get("/namesakes/", headers={"X-User": "ana"}).status_code == 200


def test_the_host_can_put_the_pages_in_its_own_layout(host, ruiz_index):
    host.jinja_loader = DictLoader(
        {
            "site.html": "<h1>Acme</h1><main>{% block main %}{% endblock %}</main>",
            "namesakes/layout.html": '{% extends "site.html" %}{% block main %}'
            "{% block namesakes_search %}{% endblock %}"
            "{% block namesakes_content %}{% endblock %}{% endblock %}",
        }
    )
    Namesakes(host, ruiz_index)
    page = Page(host.test_client(), "/namesakes/browse").submit(".search", q="ana ruiz")
    assert (page.text("h1"), page.text(".which h2")) == ("Acme", "Which Ana Ruiz?")
    assert not page.texts(".brand")


def test_the_host_can_change_one_block(host, ruiz_index):
    layout = '{% extends "namesakes/base.html" %}{% block site_title %}Acme{% endblock %}'
    host.jinja_loader = DictLoader({"namesakes/layout.html": layout})
    Namesakes(host, ruiz_index)
    page = Page(host.test_client(), "/namesakes/browse")
    assert (page.text("title"), page.text(".brand")) == ("Browse – Acme", "Acme")
