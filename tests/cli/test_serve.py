import signal
import socket
import subprocess
from http.client import HTTPConnection

import pytest
import urllib3

from tests.samples import NAMESAKES
from tests.web.serving import command, served


@pytest.fixture
def folder(empty_index):
    return empty_index.store.location


def refusal(folder, *options):
    done = subprocess.run(command(folder, *options), capture_output=True, text=True, timeout=120)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    return done.stderr


def test_it_serves_new_documents_on_loopback_until_interrupted(empty_index, folder):
    def listen():  # a test run in the background passes on an ignored Ctrl-C
        signal.signal(signal.SIGINT, signal.default_int_handler)

    with served(folder, stderr=subprocess.PIPE, preexec_fn=listen) as (address, process):
        assert address.startswith("http://127.0.0.1:")
        assert urllib3.request("GET", f"{address}/api/search?q=ruiz").json()["total"] == 0
        empty_index.add(NAMESAKES)
        assert urllib3.request("GET", f"{address}/api/search?q=ruiz").json()["total"] == 4
        process.send_signal(signal.SIGINT)
        assert (process.wait(), process.stderr.read()) == (0, "")


def test_the_server_lets_the_guards_see_a_request_as_it_came(folder):
    with served(folder) as (address, _):
        statuses = [
            urllib3.request("GET", f"{address}/api/corrections", headers=headers).status
            for headers in ({}, {"X-Forwarded-For": "192.0.2.7"}, {"Host": "evil.example"})
        ]
    assert statuses == [200, 403, 403]


def test_a_huge_request_is_refused_before_it_is_read(folder):
    with served(folder) as (address, _):
        connection = HTTPConnection(address.removeprefix("http://"), timeout=60)
        connection.request("POST", "/api/group", headers={"Content-Length": str(10**10)})
        assert connection.getresponse().status == 413
        connection.close()


@pytest.mark.parametrize("options", [("--host", "0.0.0.0"), ("--allow-host", "search.example")])
def test_a_public_server_says_who_can_read_it(folder, options):
    with served(folder, *options, stderr=subprocess.PIPE) as (address, process):
        assert urllib3.request("GET", f"{address}/api/corrections").status == 403
        assert "Anyone who can reach this server can read" in process.stderr.readline()


def test_a_missing_index_gets_one_line(tmp_path):
    assert "nowhere" in refusal(tmp_path / "nowhere")
    assert not (tmp_path / "nowhere").exists()


def test_a_port_in_use_gets_one_line(folder):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "in use" in refusal(folder, "--port", str(taken.getsockname()[1]))
