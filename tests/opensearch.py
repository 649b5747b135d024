"""Fixtures for a real OpenSearch server: one for the whole session, started when first needed."""

import json
import os
import uuid

import pytest
import urllib3

from benchmarks.opensearch import HOW_TO_GET, Server, installed
from namesakes.store.elastic import address, client
from tests.proxy import proxy_to


def call(method, url, body=None):
    """A request as the owner of an index would send it."""
    data, headers = body and json.dumps(body), {"Content-Type": "application/json"}
    response = urllib3.request(method, url, body=data, headers=headers)
    assert response.status < 300, response.data
    return json.loads(response.data)


def indices_at(location):
    """The names of the indices that start as this one does."""
    return sorted(call("GET", f"{location}*/_alias"))


@pytest.fixture(scope="session")
def own_server():
    prefix = installed()
    if not prefix:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(HOW_TO_GET)
    with Server(prefix) as server:
        yield server


@pytest.fixture(scope="session")
def server_url(request):
    """NAMESAKES_TEST_SERVER may name one that is running."""
    return os.environ.get("NAMESAKES_TEST_SERVER") or request.getfixturevalue("own_server").url


@pytest.fixture
def elastic_location(server_url, monkeypatch, tmp_path):
    """Where no index is yet. Every index whose name starts so is deleted afterwards."""
    for variable in (address.USER, address.PASSWORD, address.API_KEY, address.CA_FILE):
        monkeypatch.setenv(variable, "")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    location = f"{server_url}/test-{uuid.uuid4().hex[:12]}"
    yield location
    for name in indices_at(location):
        call("DELETE", f"{server_url}/{name}")


@pytest.fixture
def embedded_location(tmp_path):
    return str(tmp_path / "index")


@pytest.fixture(params=["embedded", "elastic"])
def location(request):
    """Where no index is yet, on each kind of store."""
    return request.getfixturevalue(f"{request.param}_location")


@pytest.fixture
def proxy(elastic_location):
    with proxy_to(elastic_location) as proxy:
        yield proxy


@pytest.fixture
def impatient(monkeypatch):
    """Gives up on a failing server almost at once."""
    monkeypatch.setattr(client, "READER_PATIENCE", 0.1)
    monkeypatch.setattr(client, "WRITER_PATIENCE", 0.1)
