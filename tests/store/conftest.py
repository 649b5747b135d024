"""Every test that takes `store` or `location` runs on each kind of store."""

import pytest

from namesakes.store import open_store


@pytest.fixture
def embedded_location(tmp_path):
    return str(tmp_path / "index")


@pytest.fixture(params=["embedded"])
def location(request):
    """Where no index is yet."""
    return request.getfixturevalue(f"{request.param}_location")


@pytest.fixture
def store(location):
    store = open_store(location, create=True)
    yield store
    store.close()
