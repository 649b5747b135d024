import shutil
from functools import partial
from types import SimpleNamespace

import pytest
from jinja2 import FileSystemBytecodeCache, StrictUndefined

import namesakes
from namesakes.plugin.server import create_app
from namesakes.store.protocol import Change
from namesakes.web.access import Access
from tests.samples import entities_of
from tests.web.collection import DOCUMENTS
from tests.web.reading import Page


@pytest.fixture(scope="session")
def original(tmp_path_factory):
    """The collection, in which the most doubtful decision is on Ana Ruiz in cyclist-2."""
    folder = tmp_path_factory.mktemp("web") / "index"
    with namesakes.open(folder) as index:
        index.add(DOCUMENTS, source="/home/someone/papers.jsonl")
        record = index.store.records(["cyclist-2"])["cyclist-2"]
        next(chain for chain in record.chains if "Ruiz" in chain.name).confidence = 0.01
        with index.store.writer() as writer:
            writer.commit(Change(records=[record]))
    return folder


@pytest.fixture(scope="session")
def ids(original):
    with namesakes.open(original) as index:
        ruiz = entities_of(index)
        return SimpleNamespace(
            dentist=ruiz["dentist-1"],
            cyclist=ruiz["cyclist-1"],
            smith=entities_of(index, "Smith")["meeting"],
            quill=entities_of(index, "Quill")["a/b?c#d&e"],
            product=index.reviews().products[0].id,
        )


@pytest.fixture(scope="session")
def urls(ids):
    """One of every kind of page."""
    return [
        "/",
        "/?q=ana+ruiz",
        "/?q=john+smith&which=john",
        "/?q=ana+ruiz+peloton",
        "/?q=harbour",
        "/?q=lumora&aspect=battery",
        "/?q=nowhere+at+all",
        f"/entity?id={ids.dentist}",
        f"/entity?id={ids.product}",
        f"/document?id=dentist-1&entity={ids.dentist}",
        "/document?id=review-3",
        "/browse",
        "/corrections",
        "/corrections/queue",
        f"/corrections/same?id={ids.dentist}",
        "/api",
    ]


@pytest.fixture
def folder(original, tmp_path):
    return shutil.copytree(original, tmp_path / "index")


@pytest.fixture
def index(folder):
    with namesakes.open(folder) as index:
        yield index


@pytest.fixture(scope="session")
def compiled(tmp_path_factory):
    """Shared between applications, so that each template is compiled once."""
    return FileSystemBytecodeCache(str(tmp_path_factory.mktemp("templates")))


@pytest.fixture
def client_for(index, compiled):
    def make(**access):
        app = create_app(index, Access(**access))
        app.testing = True
        # A misspelt variable fails here, and a host application may be as strict.
        app.jinja_options |= {"undefined": StrictUndefined, "bytecode_cache": compiled}
        return app.test_client()

    return make


@pytest.fixture
def client(client_for):
    return client_for()


@pytest.fixture
def visit(client):
    return partial(Page, client)
