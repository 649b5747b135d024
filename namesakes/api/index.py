"""The object that `namesakes.open` returns."""

from typing import Self

from namesakes.api.corrections import Correcting
from namesakes.api.exporting import Exporting
from namesakes.api.identifying import Identifying
from namesakes.api.reviews import Reviewing
from namesakes.api.searching import Searching


class Index(Identifying, Searching, Reviewing, Correcting, Exporting):
    """An index, embedded or on a server. Threads may share one."""

    def close(self) -> None:
        self.store.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()
