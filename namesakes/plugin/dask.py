"""A Dask cluster as the executor of annotation and resolution."""

import threading
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Executor, Future
from contextlib import contextmanager
from functools import partial
from importlib import import_module
from typing import Any

import namesakes
from namesakes.errors import NamesakesError
from namesakes.indexer.settings import Settings

PATIENCE = 30  # seconds, for the scheduler to answer and for a first worker to join
_turn = threading.Lock()


class Cluster(Executor):
    """For `Index.add(executor=cluster, workers=cluster.size)`."""

    def __init__(self, executor: Executor, size: int) -> None:
        self._executor, self.size = executor, size

    def submit[**P, T](self, fn: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> Future[T]:
        # As one opaque object, or Dask would search every document for references to other tasks.
        return self._executor.submit(_Job(partial(fn, *args, **kwargs)))


class _Job:
    def __init__(self, call: Callable[[], Any]) -> None:
        self._call = call

    def __call__(self) -> Any:
        with _turn:  # a worker's threads would share models and stemmers, which keep state
            return self._call()


@contextmanager
def dask_executor(address: str) -> Iterator[Cluster]:
    """Refuses a cluster whose workers would annotate otherwise than this process."""
    try:
        distributed = import_module("distributed")
    except ImportError:
        raise NamesakesError("--scheduler needs Dask: pip install 'namesakes[dask]'") from None
    try:
        client = distributed.Client(address, timeout=PATIENCE, set_as_default=False)
    except (OSError, ValueError) as error:
        raise NamesakesError(f"cannot reach a Dask scheduler at {address}: {error}") from None
    with client:
        size = _checked_size(client, address)
        try:
            yield Cluster(client.get_executor(pure=False), size)
        except (distributed.KilledWorker, CancelledError) as error:
            raise NamesakesError(
                f"the Dask cluster at {address} lost its scheduler or kept losing workers; the "
                "work so far is kept, and the same command finishes the rest"
            ) from error


def _installed() -> str:
    return f"{namesakes.__version__} {Settings().fingerprint()}"


def _checked_size(client: Any, address: str) -> int:
    try:
        client.wait_for_workers(1, timeout=PATIENCE)
    except TimeoutError:
        raise NamesakesError(f"the Dask cluster at {address} has no workers") from None
    theirs = client.run(_installed, on_error="return")
    if odd := [worker for worker, one in theirs.items() if one != _installed()]:
        raise NamesakesError(
            f"the Dask worker {odd[0]} does not have this version of namesakes installed"
        )
    return len(theirs)
