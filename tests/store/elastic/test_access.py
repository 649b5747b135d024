"""Credentials, TLS, and indices that are not ours."""

import logging
import ssl
import traceback
from base64 import b64encode

import pytest
import trustme
from click.testing import CliRunner

import namesakes
from namesakes.cli import cli
from namesakes.errors import BadRequest, NamesakesError
from namesakes.plugin.server import create_app
from namesakes.store.elastic import address, layout
from namesakes.web.access import Access
from tests.opensearch import call
from tests.proxy import proxy_to
from tests.samples import NAMESAKES

SECRET = "s3cr3t:p@ss"
TOKEN = b64encode(f"ana:{SECRET}".encode()).decode()


def with_password(location):
    return location.replace("://", "://ana:s3cr3t%3Ap%40ss@")


def is_clean(text):
    return "s3cr3t" not in text and TOKEN not in text


@pytest.mark.parametrize(
    ("environment", "options", "header"),
    [
        ({address.USER: "ana", address.PASSWORD: SECRET}, [], f"Basic {TOKEN}"),
        ({address.API_KEY: TOKEN}, [], f"ApiKey {TOKEN}"),
        ({address.API_KEY: "other"}, ["--basic-auth", f"ana:{SECRET}"], f"Basic {TOKEN}"),
        ({address.USER: "other"}, ["--api-key", f"ana:{SECRET}"], f"ApiKey {TOKEN}"),
    ],
)
def test_credentials_come_from_the_environment_or_options(
    proxy, monkeypatch, environment, options, header
):
    for variable, value in environment.items():
        monkeypatch.setenv(variable, value)
    CliRunner().invoke(cli, ["export", "--index", proxy.location, *options])
    assert {call.headers["Authorization"] for call in proxy.calls} == {header}


def test_no_secret_reaches_a_log_an_error_or_a_page(proxy, caplog, impatient):
    caplog.set_level(logging.DEBUG)
    with namesakes.open(with_password(proxy.location)) as index:
        index.add(NAMESAKES)
        assert proxy.calls[-1].headers["Authorization"] == f"Basic {TOKEN}"
        pages = create_app(index, Access()).test_client()
        shown = [repr(index.info()), pages.get("/").text, pages.get("/api/info").text]
        for status in (401, 403, 500, 503):
            echo = {"error": {"type": "echo", "reason": f"{SECRET} in Basic {TOKEN}"}}
            proxy.rule = lambda call, answer=(status, echo): answer
            with pytest.raises(NamesakesError) as caught:
                index.search("ana")
            shown += [*traceback.format_exception(caught.value), pages.get("/?q=ana").text]
    assert is_clean("".join([*shown, caplog.text]))


@pytest.mark.parametrize(
    "url",
    [
        "http://ana:s3cr3t/x@127.0.0.1:9/name",
        "http://ana:s3cr3t#@127.0.0.1:9/name",
        "http://ana:s3cr3t@127.0.0.1:9",
        "http://ana:s3cr3t@127.0.0.1:9/Name",
        "http://ana:s3cr3t@127.0.0.1:9/logs-*",
        "http://ana:s3cr3t@127.0.0.1:9/a,b",
        "http://ana:s3cr3t@127.0.0.1:9/_all",
    ],
)
def test_a_malformed_address_is_refused_without_being_quoted(url):
    with pytest.raises(BadRequest) as caught:
        address.Address.parse(url)
    assert is_clean("".join(traceback.format_exception(caught.value)))


@pytest.mark.parametrize(
    ("host", "trusted", "works"),
    [("127.0.0.1", True, True), ("127.0.0.1", False, False), ("other.example", True, False)],
)
def test_tls_is_verified(elastic_location, tmp_path, host, trusted, works):
    authority, context = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert(host).configure_cert(context)
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    namesakes.open(elastic_location).close()
    with proxy_to(elastic_location, context) as proxy:
        options = ["--ca-file", str(tmp_path / "ca.pem")] if trusted else []
        done = CliRunner().invoke(cli, ["export", "--index", proxy.location, *options])
    assert (done.exit_code == 0, bool(proxy.calls)) == (works, works)
    assert works or "cannot trust the certificate" in str(done.exception)


def test_an_index_of_someone_elses_is_left_alone(proxy, elastic_location):
    call("PUT", f"{elastic_location}/_doc/1", {"text": "theirs"})
    with pytest.raises(NamesakesError, match="not made by namesakes"):
        namesakes.open(proxy.location)
    assert {call.method for call in proxy.calls} == {"GET"}


def test_an_index_replaced_since_it_was_opened_is_left_alone(elastic_location):
    with namesakes.open(elastic_location) as index:
        call("DELETE", elastic_location)
        call("PUT", elastic_location)
        with pytest.raises(NamesakesError, match="not made by namesakes"):
            index.add(NAMESAKES)
    assert call("GET", f"{elastic_location}/_stats")["_all"]["total"]["translog"]["operations"] == 0


def test_a_newer_format_is_refused(elastic_location):
    marks = {"namesakes": {"format": layout.FORMAT + 1}}
    call("PUT", elastic_location, {"mappings": {"_meta": marks}})
    with pytest.raises(NamesakesError, match="upgrade namesakes"):
        namesakes.open(elastic_location)
