"""A server that is busy, refuses, hangs up or restarts: nothing is lost, doubled or passed off."""

import threading
from contextlib import closing
from itertools import count

import pytest

import namesakes
from namesakes.errors import NamesakesError
from namesakes.store import open_store
from namesakes.store.elastic.client import Unavailable
from namesakes.store.protocol import Counts
from namesakes.store.query import AllOf
from tests.opensearch import call
from tests.proxy import Call, proxy_to
from tests.samples import NAMESAKES
from tests.store.samples import commit, entity, found, record

BUSY = {"status": 429, "error": {"type": "es_rejected_execution_exception", "reason": "queue full"}}


@pytest.fixture
def expected(ruiz_index):
    return list(ruiz_index.export()), list(ruiz_index.store.scan_entities())


def loaded(location):
    with namesakes.open(location) as index:
        assert not index.add(NAMESAKES).problems
        return list(index.export()), list(index.store.scan_entities())


def rejecting(is_rejected):
    def rule(call):
        if not call.is_bulk:
            return call.forward()
        writes = [(write, is_rejected(write)) for write in call.writes()]
        taken = b"".join(write for write, rejected in writes if not rejected)
        items = iter(call.forward(taken)[1]["items"] if taken else ())
        return 200, {"items": [{"index": BUSY} if no else next(items) for _, no in writes]}

    return rule


def test_items_that_get_429_are_sent_again(proxy, expected):
    turns = count()
    proxy.rule = rejecting(lambda write: next(turns) % 2 == 0)
    assert loaded(proxy.location) == expected


def test_an_item_that_always_gets_429_is_named_and_lands_next_time(proxy, expected, impatient):
    proxy.rule = rejecting(lambda write: b'"document:cyclist-1"' in write)
    with pytest.raises(NamesakesError, match=r"document cyclist-1.*429.*queue full"):
        loaded(proxy.location)
    proxy.rule = Call.forward
    assert loaded(proxy.location) == expected


def test_requests_shrink_after_413_and_a_document_too_large_is_reported(proxy, expected):
    proxy.rule = lambda call: (413, b"<h1>No</h1>") if len(call.body) > 12_000 else call.forward()
    with namesakes.open(proxy.location) as index:
        summary = index.add([*NAMESAKES, {"id": "huge", "text": "many words " * 2000}])
        assert [(one.position, "too large" in one.cause) for one in summary.problems] == [
            ("id huge", True)
        ]
        assert summary.added == len(NAMESAKES)
        assert (list(index.export()), list(index.store.scan_entities())) == expected


@pytest.mark.parametrize("arrives", [False, True], ids=["request lost", "answer lost"])
def test_every_other_connection_may_drop(proxy, expected, arrives):
    turns = count()

    def rule(call):
        if next(turns) % 2:
            return call.forward()
        if arrives:
            call.forward()
        return None

    proxy.rule = rule
    assert loaded(proxy.location) == expected


@pytest.mark.parametrize("last", [2, 3, 4, 5])
def test_a_load_cut_off_at_any_write_is_finished_by_the_same_command(
    proxy, expected, impatient, last
):
    def rule(call):
        bulks = sum(one.is_bulk for one in proxy.calls)
        if bulks == last and call.is_bulk and call is proxy.calls[-1]:
            writes = call.writes()
            call.forward(b"".join(writes[: len(writes) // 2 + 1]))
        return call.forward() if bulks < last else None

    proxy.rule = rule
    with pytest.raises(Unavailable, match="the same command finishes"):
        loaded(proxy.location)
    proxy.rule = Call.forward
    assert loaded(proxy.location) == expected


def test_a_load_outlasts_a_restart(own_server, expected):
    location, restart = f"{own_server.url}/restarted", threading.Thread(target=own_server.start)

    def rule(call):
        if b'"document:' in call.body and call.is_bulk and not restart.ident:
            call.forward(call.writes()[0])
            own_server.kill()
            restart.start()
        return None if restart.is_alive() else call.forward()

    with proxy_to(location) as proxy:
        proxy.rule = rule
        try:
            assert loaded(proxy.location) == expected
        finally:
            restart.join()
    call("DELETE", location)


def test_a_write_that_arrives_late_undoes_no_later_one(proxy):
    with closing(open_store(proxy.location, create=True)) as store:
        commit(store, record("a", "old"))
        late = next(call for call in proxy.calls if call.is_bulk and b'"document:a"' in call.body)
        commit(store, record("a", "new"))
        late.forward()
        commit(store, record("b"))
        assert store.records(["a"]) == {"a": record("a", "new")}


@pytest.mark.parametrize(
    ("flaw", "message"),
    [
        ({"timed_out": True}, "timed out"),
        ({"_shards": {"total": 3, "successful": 2, "failed": 1}}, "1 of 3 shards failed"),
        ({"_shards": {"total": 3, "successful": 1, "failed": 0}}, "2 of 3 shards failed"),
    ],
)
def test_a_partial_answer_is_an_error(proxy, impatient, flaw, message):
    with closing(open_store(proxy.location, create=True)) as store:
        commit(store, record("a"), entities=[entity("e")])
        proxy.rule = lambda call: (200, call.forward()[1] | flaw)
        for read in (store.counts, lambda: found(store, AllOf()), lambda: list(store.scan())):
            with pytest.raises(Unavailable, match=message):
                read()
        proxy.rule = Call.forward
        assert store.counts() == Counts(1, 0, {"person": 1})


@pytest.mark.parametrize("answer", [b"<h1>Welcome</h1>", {"hello": "world"}])
def test_another_kind_of_server_is_named_as_such(proxy, answer):
    proxy.rule = lambda call: (200, answer)
    with pytest.raises(NamesakesError, match="not as Elasticsearch or OpenSearch would"):
        open_store(proxy.location, create=True)
