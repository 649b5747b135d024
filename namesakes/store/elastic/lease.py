"""The write lock: a document that its holder keeps rewriting, each time with `if_seq_no`.

No two clocks are compared. A lease has expired when whoever wants it has seen it stand still.
"""

import logging
import os
import tempfile
import threading
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from namesakes.errors import Busy, NamesakesError
from namesakes.store.elastic import client as connection
from namesakes.store.elastic.client import Client, Json
from namesakes.store.embedded.lock import locked

TERM = 30.0  # seconds without renewal, after which it may be taken over
_RENEWALS = 15  # in a term
_DOCUMENT = "/_doc/lease"

log = logging.getLogger(__name__)


class Lease:
    def __init__(self, client: Client) -> None:
        self._client = client
        self._token = uuid.uuid4()
        self._turn = threading.Lock()
        self._written: Json = {}
        self._renewed = 0.0

    @contextmanager
    def held(self) -> Iterator[None]:
        """Raises `Busy`."""
        witness, done = _witness(self._token), threading.Event()
        try:
            with locked(witness):
                self._acquire()
                heart = threading.Thread(target=self._keep_alive, args=(done,), daemon=True)
                heart.start()
                try:
                    yield
                finally:
                    done.set()
                    self._client.patience = connection.READER_PATIENCE
                    with suppress(NamesakesError):
                        self._release()
        finally:
            if not self._written:  # else it tells the next writer on this machine not to wait
                witness.unlink(missing_ok=True)

    def renew(self) -> int:
        """Returns a number above any that an earlier renewal, by anyone, has returned."""
        with self._turn:
            while not self._write(self._written):
                # An earlier renewal that was given up on may have got through.
                self._written = self._read()
                if not self._is_ours(self._written):
                    self._written = {}
                    raise self._lost()
            return int(self._written["_seq_no"])

    def check(self) -> None:
        """Make sure that it is ours for a while yet."""
        if not self._written or time.monotonic() - self._renewed > TERM / 2:
            self.renew()

    def _acquire(self) -> None:
        seen: Json = {}
        while not self._write(seen, take=True):
            first_try, seen = not seen, self._read()
            if self._is_ours(seen):
                continue
            if seen and not (first_try and self._has_expired(seen)):
                raise Busy(f"another process is writing to the index at {self._client.address}")

    def _has_expired(self, seen: Json) -> bool:
        witness = _witness(uuid.UUID(seen["_source"]["holder"]))
        if os.access(witness, os.W_OK):
            with locked(witness) as has_died:
                pass
            if has_died:
                with suppress(OSError):
                    witness.unlink()
            return has_died
        for look in range(2 * _RENEWALS):
            time.sleep(TERM / _RENEWALS / 2)
            if not (now := self._read()):
                seen.clear()
                return True
            if now["_seq_no"] != seen["_seq_no"]:
                return False
            if look == 4:
                log.warning("The last writer has gone silent; its lock expires within %d s.", TERM)
        return True

    def _keep_alive(self, done: threading.Event) -> None:
        while not done.wait(TERM / _RENEWALS) and self._written:
            with suppress(NamesakesError):  # `check` tells the writer
                self.renew()

    def _write(self, over: Json, take: bool = False) -> bool:
        if not over and not take:
            raise self._lost()
        started = time.monotonic()
        body = {"kind": "lease", "holder": self._token.hex, "renewal": uuid.uuid4().hex}
        condition = _unchanged(over) if over else {"op_type": "create"}
        answer = self._client.request("PUT", _DOCUMENT, body, expect=[409], **condition)
        # The conflict may be with this very write, sent again because its answer was lost.
        if answer["_status"] == 409 and (answer := self._read()).get("_source") != body:
            return False
        self._written, self._renewed = answer, started
        return True

    def _read(self) -> Json:
        answer = self._client.request("GET", _DOCUMENT, expect=[404])
        return answer if answer.get("found") else {}

    def _release(self) -> None:
        if not self._turn.acquire(timeout=TERM / 3):  # a renewal is waiting for the server
            return
        try:
            while self._written:
                condition = _unchanged(self._written)
                answer = self._client.request("DELETE", _DOCUMENT, expect=[404, 409], **condition)
                now = self._read() if answer["_status"] == 409 else {}
                self._written = now if self._is_ours(now) else {}
        finally:
            self._turn.release()

    def _is_ours(self, seen: Json) -> bool:
        return bool(seen) and seen["_source"]["holder"] == self._token.hex

    def _lost(self) -> Busy:
        return Busy(
            f"this process fell silent and lost its lock on {self._client.address}; "
            "the same command finishes the job"
        )


def _unchanged(seen: Json) -> Json:
    return {"if_seq_no": seen["_seq_no"], "if_primary_term": seen["_primary_term"]}


def _witness(holder: uuid.UUID) -> Path:
    """A file that the holder keeps locked: on its own machine, its death shows at once."""
    return Path(tempfile.gettempdir(), f"namesakes-lease-{holder.hex}")
