"""Every test that takes `store` or `location` runs on each kind of store."""

import pytest

from namesakes.store import open_store


@pytest.fixture
def store(location):
    store = open_store(location, create=True)
    yield store
    store.close()
