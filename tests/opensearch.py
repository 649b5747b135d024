"""Fixtures for a real OpenSearch server: one for the whole session, started when first needed."""

import os
import uuid

import pytest
import urllib3

from benchmarks.opensearch import HOW_TO_GET, Server, installed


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
def elastic_location(server_url):
    """Where no index is yet. Every index whose name starts so is deleted afterwards."""
    name = f"test-{uuid.uuid4().hex[:12]}"
    yield f"{server_url}/{name}"
    for index in urllib3.request("GET", f"{server_url}/{name}*/_alias").json():
        urllib3.request("DELETE", f"{server_url}/{index}")


@pytest.fixture
def embedded_location(tmp_path):
    return str(tmp_path / "index")


@pytest.fixture(params=["embedded", "elastic"])
def location(request):
    """Where no index is yet, on each kind of store."""
    return request.getfixturevalue(f"{request.param}_location")
