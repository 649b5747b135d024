from pathlib import Path

import pytest
from hypothesis import settings

import namesakes
from tests.samples import NAMESAKES

pytest_plugins = ["tests.opensearch"]

settings.register_profile("seeded", derandomize=True, max_examples=50, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared_data():
    folder = Path(__file__).parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("needs ../shared/data")
    return folder


@pytest.fixture
def empty_index(tmp_path):
    with namesakes.open(tmp_path / "index") as index:
        yield index


@pytest.fixture
def ruiz_index(empty_index):
    """Two documents on a dentist and two on a cyclist, all called Ana Ruiz."""
    empty_index.add(NAMESAKES)
    return empty_index
