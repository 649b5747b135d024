"""A proxy before the test server, through which a test makes things go wrong."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

import urllib3

_pool = urllib3.PoolManager(maxsize=8)


class Call(NamedTuple):
    server: str
    method: str
    path: str
    headers: dict
    body: bytes

    def forward(self, body=None):
        """The real server's status and answer."""
        headers = {"Content-Type": self.headers.get("Content-Type", "application/json")}
        sent = body or self.body or None
        response = _pool.request(self.method, self.server + self.path, sent, headers=headers)
        return response.status, json.loads(response.data)

    @property
    def is_bulk(self):
        return "/_bulk" in self.path

    def writes(self):
        """The lines of each write in a bulk request."""
        lines = iter(self.body.splitlines(keepends=True))
        return [line if line.startswith(b'{"delete"') else line + next(lines) for line in lines]


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle_call(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        call = Call(self.server.target, self.command, self.path, dict(self.headers), body)
        self.server.calls.append(call)
        if (outcome := self.server.rule(call)) is None:
            self.close_connection = True
            return
        status, answer = outcome
        data = answer if isinstance(answer, bytes) else json.dumps(answer).encode()
        self.send_response(status)
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)

    do_GET = do_PUT = do_POST = do_DELETE = handle_call

    def log_message(self, *_):
        pass


@contextmanager
def proxy_to(location, tls=None):
    """Set `rule` to a function from a `Call` to (status, answer), or to None to hang up."""
    target, _, name = location.rpartition("/")
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as proxy:
        if tls:
            proxy.socket = tls.wrap_socket(proxy.socket, server_side=True)
        proxy.target, proxy.calls, proxy.rule = target, [], Call.forward
        proxy.location = f"http{'s' if tls else ''}://127.0.0.1:{proxy.server_port}/{name}"
        threading.Thread(target=proxy.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield proxy
        finally:
            proxy.shutdown()
