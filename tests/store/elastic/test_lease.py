import subprocess
import sys
import uuid
from contextlib import closing

import pytest

from namesakes.errors import Busy
from namesakes.store import open_store
from namesakes.store.elastic import lease
from namesakes.store.protocol import Change
from namesakes.store.query import AllOf
from tests.opensearch import call
from tests.store.samples import commit, found, record

HOLD = """
import sys
from namesakes.store import open_store
with open_store(sys.argv[1]).writer():
    print(flush=True)
    input()
"""


@pytest.fixture
def store(elastic_location):
    with closing(open_store(elastic_location, create=True)) as store:
        yield store


def take_from_elsewhere(store):
    call("PUT", f"{store.location}/_doc/lease", {"kind": "lease", "holder": uuid.uuid4().hex})


def test_a_silent_writers_lease_expires(store, monkeypatch):
    monkeypatch.setattr(lease, "TERM", 0.3)
    take_from_elsewhere(store)
    commit(store, record("a"))
    assert found(store, AllOf()) == ["a"]


def test_a_live_writer_on_another_machine_keeps_its_lease(store, monkeypatch, tmp_path):
    monkeypatch.setattr(lease, "TERM", 6)
    with closing(open_store(store.location)) as other, store.writer() as writer:
        monkeypatch.setattr(lease.tempfile, "tempdir", str(tmp_path))
        with pytest.raises(Busy, match="another process is writing"):
            commit(other, record("theirs"))
        writer.commit(Change(records=[record("ours")]))
    assert found(store, AllOf()) == ["ours"]


def test_a_writer_killed_on_this_machine_is_not_waited_for(store, monkeypatch):
    monkeypatch.setattr(lease.time, "sleep", lambda _: pytest.fail("it waited"))
    command = [sys.executable, "-c", HOLD, store.location]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        holder.stdout.readline()
        with pytest.raises(Busy):
            commit(store, record("a"))
        holder.kill()
    commit(store, record("b"))
    assert found(store, AllOf()) == ["b"]


def test_a_writer_that_lost_its_lease_writes_no_more(store):
    with pytest.raises(Busy, match="lost its lock"), store.writer() as writer:
        take_from_elsewhere(store)
        writer.commit(Change(records=[record("a")]))
    call("POST", f"{store.location}/_refresh")
    assert found(store, AllOf()) == []
