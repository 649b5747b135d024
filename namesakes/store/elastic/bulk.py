"""Many writes in few requests, each write accounted for."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor
from math import inf
from typing import NamedTuple

import msgspec

from namesakes.errors import NamesakesError
from namesakes.store.elastic.client import Client, Json, TooLarge, attempts

REQUEST_BYTES = 4_000_000
_AT_ONCE = 2
_ANSWER = "items.*.status,items.*.error,error"

_encode = msgspec.json.Encoder().encode


class Write(NamedTuple):
    label: str  # names it in a message
    lines: bytes

    @classmethod
    def of(cls, label: str, action: str, target: Json, source: Json | None = None) -> Write:
        head = _encode({action: target})
        return cls(label, head + b"\n" if source is None else b"%b\n%b\n" % (head, _encode(source)))


class Failure(NamedTuple):
    label: str
    status: int
    cause: str


class Bulk:
    """`guard` runs before each request, and stops the writing by raising."""

    def __init__(self, client: Client, guard: Callable[[], None] = lambda: None) -> None:
        self._client, self._guard = client, guard
        self.request_bytes = REQUEST_BYTES  # shrinks when the server refuses that much
        self._accepted = 0
        self._refused = inf

    def send(self, writes: Sequence[Write]) -> list[Failure]:
        """In no particular order. Returns those that failed for good."""
        abandoned = False

        def before() -> None:
            if abandoned:
                raise CancelledError
            self._guard()

        batches = list(self._batches(writes))
        if len(batches) == 1:
            return self._deliver(batches[0], before)
        with ThreadPoolExecutor(_AT_ONCE) as pool:
            try:
                outcomes = pool.map(lambda batch: self._deliver(batch, before), batches)
                return [failure for failures in outcomes for failure in failures]
            finally:
                abandoned = True

    def surely_takes(self, size: int) -> bool:
        """Asks for more than is needed, so as to ask seldom."""
        return size <= self._accepted or (2 * size < self._refused and self.takes(2 * size))

    def takes(self, size: int) -> bool:
        """Whether a request of this size gets through, tried with one that deletes nothing."""
        if size > self._accepted:
            try:
                self._post(
                    [Write("", b'{"delete":{"_id":"none"}%b}\n' % (b" " * size))], self._guard
                )
            except TooLarge:
                return False
        return True

    def _batches(self, writes: Sequence[Write]) -> Iterator[list[Write]]:
        batch: list[Write] = []
        size = 0
        for write in writes:
            if batch and size + len(write.lines) > self.request_bytes:
                yield batch
                batch, size = [], 0
            batch.append(write)
            size += len(write.lines)
        if batch:
            yield batch

    def _deliver(self, writes: list[Write], before: Callable[[], None]) -> list[Failure]:
        failures: list[Failure] = []
        while writes:
            waiting: list[tuple[Write, Failure]] = []
            for _ in attempts(self._client.patience):
                outcomes = [
                    one for batch in self._batches(writes) for one in self._try(batch, before)
                ]
                waiting = [(write, failure) for write, failure in outcomes if _may_pass(failure)]
                failures += [failure for _, failure in outcomes if not _may_pass(failure)]
                if len(waiting) < len(writes):
                    break  # a server that makes headway is worth all our patience again
            else:
                return failures + [failure for _, failure in waiting]
            writes = [write for write, _ in waiting]
        return failures

    def _try(self, batch: list[Write], before: Callable[[], None]) -> list[tuple[Write, Failure]]:
        try:
            items = self._post(batch, before)
        except TooLarge:
            if len(batch) == 1:
                return [(batch[0], Failure(batch[0].label, 413, "too large for the server (413)"))]
            half = len(batch) // 2
            parts = [*self._batches(batch[:half]), *self._batches(batch[half:])]
            return [outcome for part in parts for outcome in self._try(part, before)]
        return [
            (write, Failure(write.label, item["status"], self._cause(item)))
            for write, answer in zip(batch, items, strict=True)
            for item in answer.values()
            if "error" in item  # deleting what is not there gives 404, but no error
        ]

    def _cause(self, item: Json) -> str:
        return f"the server answered {item['status']} {self._client.reason(item)}"

    def _post(self, batch: list[Write], before: Callable[[], None]) -> list[Json]:
        def flaw(answer: Json) -> str:
            return "" if len(answer.get("items", ())) == len(batch) else "writes went unanswered"

        body = b"".join([write.lines for write in batch])
        try:
            answer = self._client.request(
                "POST", "/_bulk", body, flaw=flaw, before=before, filter_path=_ANSWER
            )
        except TooLarge:
            self._refused = min(self._refused, len(body))
            self.request_bytes = min(self.request_bytes, max(len(body) // 2, 1000))
            raise
        self._accepted = max(self._accepted, len(body))
        items: list[Json] = answer["items"]
        return items


def _may_pass(failure: Failure) -> bool:
    return failure.status == 429 or failure.status >= 500


def refusal(where: object, failures: Sequence[Failure], sequel: str) -> NamesakesError:
    named = ", ".join(failure.label[:200] for failure in failures[:10])
    more = f" and {len(failures) - 10:,} more" if len(failures) > 10 else ""
    return NamesakesError(f"{where} did not take {named}{more}: {failures[0].cause}; {sequel}")
