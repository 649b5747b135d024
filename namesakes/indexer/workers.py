"""Runs pure jobs in order, here, in local processes or on any other executor."""

import gc
import os
import signal
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future
from itertools import chain, islice
from typing import Self
lazy from multiprocessing import resource_tracker

lazy import loky

from namesakes.errors import NamesakesError

_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
# loky would take a worker that has loaded the models for a leak, warn the user and restart it.
_ENVIRONMENT = _ONE_THREAD | {"LOKY_MAX_MEMORY_LEAK_SIZE": "1e12"}
_WORTH_A_POOL = 4  # jobs; fewer are done before a process has started


def relax_garbage_collection() -> None:
    """Records hold no cycles, and looking for them costs a fifth of the time."""
    gc.set_threshold(200_000, 50, 50)


def _start_worker(parent: int) -> None:
    def end_with_parent() -> None:
        while os.getppid() == parent:
            time.sleep(0.2)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    relax_garbage_collection()
    threading.Thread(target=end_with_parent, daemon=True).start()


def _launch(pool: Executor) -> None:
    """Its processes inherit a blocked Ctrl-C, so that one cannot break off their imports."""
    if os.name == "posix":
        resource_tracker.ensure_running()  # its first start unblocks the signal
        before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
        try:
            pool.submit(int)
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, before)


class Workers:
    """`count` defaults to every core. A given executor is used as it is, and left running."""

    def __init__(self, count: int | None = None, executor: Executor | None = None) -> None:
        self._count = count
        self._executor = executor
        self._stop: Callable[[], None] | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        if self._stop:
            self._stop()

    def _start(self) -> None:
        self._count = self._count or loky.cpu_count()
        if self._count != 1:
            # Unlike the standard pool, it neither forks our threads nor re-runs the user's script.
            pool = loky.ProcessPoolExecutor(
                self._count, initializer=_start_worker, initargs=(os.getpid(),), env=_ENVIRONMENT
            )
            self._executor = pool
            self._stop = lambda: pool.shutdown(kill_workers=True)
            _launch(pool)

    def map[Job, Result](
        self,
        function: Callable[[Job], Result],
        jobs: Iterable[Job],
        is_light: Callable[[Job], bool] = lambda job: False,
    ) -> Iterator[Result]:
        """Reads only a few jobs ahead. A light job is not worth sending anywhere."""
        jobs = iter(jobs)
        first = list(islice(jobs, _WORTH_A_POOL))
        many = len(first) == _WORTH_A_POOL
        running: deque[Future[Result]] = deque()
        try:
            for job in chain(first, jobs):
                if many and self._executor is None and self._count != 1 and not is_light(job):
                    self._start()
                if self._executor is None or is_light(job):
                    running.append(Future())
                    running[-1].set_result(function(job))
                else:
                    running.append(self._executor.submit(function, job))
                while running and (running[0].done() or len(running) > 3 * (self._count or 8)):
                    yield running.popleft().result()
            while running:
                yield running.popleft().result()
        except BrokenExecutor as error:
            raise NamesakesError(
                "a worker process died, perhaps for lack of memory; the work so far is kept,"
                " and the same command finishes the rest"
            ) from error
