"""JSON over HTTP, in the dialect that Elasticsearch 8 and 9 and OpenSearch 2 and 3 share."""

import json
import os
import ssl
import time
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from typing import Any
from urllib.parse import urlencode

import msgspec
import urllib3

from namesakes.errors import BadRequest, NamesakesError, NotFound
from namesakes.store.elastic.address import API_KEY, CA_FILE, PASSWORD, USER, Address
lazy from namesakes.text.tables.json_rows import storable

Json = dict[str, Any]

READER_PATIENCE = 2.0  # seconds of trying again: someone is waiting for the answer
WRITER_PATIENCE = 180.0  # a server can restart in this time
_TIMEOUT = urllib3.Timeout(connect=10, read=120)
_PASSING = frozenset({429, 502, 503, 504})


class Unavailable(NamesakesError):
    """The server could not be reached, or gave no whole answer, for as long as we tried."""


class TooLarge(NamesakesError):
    """The server, or a proxy before it, takes no request of this size."""


def attempts(patience: float) -> Iterator[None]:
    """Yields at once, and then after ever longer pauses until `patience` seconds of them are up."""
    yield
    pause, deadline = 0.05, time.monotonic() + patience
    while (left := deadline - time.monotonic()) > 0:
        time.sleep(min(pause, left))
        pause = min(2 * pause, 5)
        yield


class Client:
    """Threads may share one. A request that fails in passing is sent again."""

    def __init__(self, address: Address) -> None:
        self.address = address
        self.patience = READER_PATIENCE
        tls = _tls() if address.server.startswith("https:") else None
        self._pool = urllib3.PoolManager(maxsize=8, ssl_context=tls, timeout=_TIMEOUT)

    def request(
        self,
        method: str,
        endpoint: str = "",
        body: Json | bytes | None = None,
        *,
        expect: Collection[int] = (),
        of_index: bool = True,
        flaw: Callable[[Json], str] = lambda answer: "",
        before: Callable[[], None] = lambda: None,
        **parameters: object,
    ) -> Json:
        """The answer, with its `_status`. Any error status that is not in `expect` is raised.

        `flaw` says why an answer will not do, and `before` runs ahead of each attempt.
        """
        url = self.address.server + (self.address.path if of_index else "") + endpoint
        url += f"?{urlencode(parameters)}" if parameters else ""
        headers = {"Accept": "application/json"}
        if body is not None:
            headers["Content-Type"] = f"application/{'x-ndjson' if type(body) is bytes else 'json'}"
        if self.address.authorization:
            headers["Authorization"] = self.address.authorization
        data = body if body is None or isinstance(body, bytes) else msgspec.json.encode(body)
        cause = ""
        for _ in attempts(self.patience):
            before()
            try:
                # No retries also means no redirects, which could take the credentials elsewhere.
                response = self._pool.request(method, url, data, headers=headers, retries=False)
            except urllib3.exceptions.HTTPError as error:
                cause = self._network_cause(error)
                continue
            status, answer = response.status, _decoded(response.data)
            if status in _PASSING:
                cause = f"it answered {status} {self.reason(answer)}".strip()
            elif answer is None or not (status in (200, 201) or status in expect):
                raise self._refusal(status, answer)
            elif not (cause := flaw(answer)):
                return answer | {"_status": status}
        raise Unavailable(f"no complete answer from {self.address}: {self._scrubbed(cause)}")

    def search(self, body: Json, **options: Any) -> Json:
        options |= {"allow_partial_search_results": "false"}
        return self.request("POST", "/_search", body, flaw=self.incompleteness, **options)

    def mappings(self) -> dict[str, Json]:
        """Those of the index, or of each index behind an alias."""
        answer = self.request("GET", "/_mapping")
        try:
            return {name: one["mappings"] for name, one in answer.items() if name != "_status"}
        except KeyError, TypeError:
            raise self._refusal(answer["_status"], None) from None

    def refresh(self) -> None:
        def flaw(answer: Json) -> str:
            shards = answer["_shards"]  # its total includes replicas that have no node
            is_whole = shards["successful"] and not shards["failed"]
            return "" if is_whole else "a shard was not refreshed"

        self.request("POST", "/_refresh", flaw=flaw)

    def incompleteness(self, answer: Json) -> str:
        shards = answer["_shards"]
        if answer.get("timed_out"):
            return "the search timed out"
        if missing := shards["failed"] or shards["total"] - shards["successful"]:
            why = self.reason({"error": (shards.get("failures") or [{}])[0].get("reason")})
            return f"{missing} of {shards['total']} shards failed {why}".strip()
        return ""

    def reason(self, answer: Json | None) -> str:
        """What the server says went wrong: the innermost cause."""
        error = (answer or {}).get("error") or ""
        if isinstance(error, dict):
            error = (error.get("root_cause") or [error])[0]
            while "caused_by" in error:
                error = error["caused_by"]
            error = f"{error.get('type')}: {error.get('reason')}"
        return f"({' '.join(self._scrubbed(str(error)).split())[:400]})" if error else ""

    def close(self) -> None:
        self._pool.clear()

    def _refusal(self, status: int, answer: Json | None) -> NamesakesError:
        where, reason = self.address, self.reason(answer)
        if status == 401:
            return NamesakesError(
                f"{where.server} {'rejected the' if where.authorization else 'asks for'} "
                f"credentials: set {USER} and {PASSWORD}, or {API_KEY}"
            )
        if status == 413:
            return TooLarge(f"{where.server} refused a request as too large (413)")
        if "index_not_found" in reason:
            return NotFound(f"no index at {where}")
        if "maxClauseCount" in reason or "too_many_clauses" in reason:
            return BadRequest("query has more words than the server allows")
        if answer is None:
            return NamesakesError(
                f"{where.server} answered {status}, and not as Elasticsearch or OpenSearch would"
            )
        return NamesakesError(f"{where} refused a request with {status} {reason}".strip())

    def _network_cause(self, error: Exception) -> str:
        cause = error.__cause__ or next((a for a in error.args if isinstance(a, Exception)), error)
        if isinstance(cause, ssl.SSLCertVerificationError):
            raise NamesakesError(
                f"cannot trust the certificate of {self.address.server}: {cause.verify_message}; "
                f"name its authority's certificate with --ca-file or {CA_FILE}"
            ) from None
        return getattr(cause, "strerror", None) or str(cause)

    def _scrubbed(self, text: str) -> str:
        for secret in self.address.secrets:
            text = text.replace(secret, "***")
        return text


def _decoded(data: bytes) -> Json | None:
    with suppress(msgspec.DecodeError):
        return msgspec.json.decode(data, type=Json)
    with suppress(ValueError):  # others' documents may hold lone surrogates, which msgspec refuses
        if isinstance(answer := storable(json.loads(data)), dict):
            return answer
    return None


def _tls() -> ssl.SSLContext:
    path = os.environ.get(CA_FILE) or None
    try:
        context = ssl.create_default_context(cafile=path)
    except OSError as error:
        raise BadRequest(f"cannot read certificates from {path}: {error.strerror}") from None
    # The authority that Elasticsearch makes for itself fails Python's strict checks of form.
    context.verify_flags &= ~ssl.VERIFY_X509_STRICT
    return context
