"""Timing whole processes and single calls, and printing the results as Markdown."""

import math
import os
import subprocess
import sysconfig
import tempfile
import threading
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

from benchmarks.tables import print_table
from training.corpus import ROOT

Row = Sequence[object]
NAMESAKES = str(Path(sysconfig.get_path("scripts"), "namesakes"))
_SAMPLE_EVERY = 1.0  # seconds; reading a process's memory is not free
_LONGEST_LOOP = 20.0  # seconds


class Run(NamedTuple):
    wall: float
    cpu: float
    memory: list[float]  # in MB, of all its processes together, at even intervals
    output: str

    @property
    def peak(self) -> float:
        return max(self.memory, default=0)

    def cells(self) -> list[str]:
        return [f"{self.wall:,.1f}", f"{self.cpu:,.1f}", f"{self.peak:,.0f}" if self.peak else ""]


RUN_HEADINGS = ["Wall s", "CPU s", "Peak MB"]


def run(*command: object, statuses: Sequence[int] = (0,)) -> Run:
    """Pages that processes share count once (PSS), where the system can tell."""
    words = list(map(str, command))
    memory: list[float] = []
    cpu: dict[int, float] = {}
    ended = threading.Event()

    def sample() -> None:
        while not ended.wait(_SAMPLE_EVERY):
            memory.append(_sample(process.pid, cpu))

    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as messages:
        before, start = os.times(), time.perf_counter()
        process = subprocess.Popen(words, stdout=output, stderr=messages, cwd=ROOT)
        sampler = threading.Thread(target=sample)
        sampler.start()
        try:
            status = process.wait()
            wall, after = time.perf_counter() - start, os.times()
        finally:
            ended.set()
            process.terminate()
            sampler.join()
        output.seek(0)
        messages.seek(0)
        if status not in statuses:
            raise SystemExit(f"{' '.join(words)} ended with {status}:\n{messages.read()[-3000:]}")
        # The system's total misses workers that were not waited for; samples miss last moments.
        waited = sum(after[2:4]) - sum(before[2:4])
        return Run(wall, max(waited, sum(cpu.values())), memory, output.read())


def _sample(pid: int, cpu: dict[int, float]) -> float:
    total = 0
    with suppress(psutil.Error):
        root = psutil.Process(pid)
        for process in [root, *root.children(recursive=True)]:
            with suppress(psutil.Error):
                usage = process.memory_full_info()
                total += getattr(usage, "pss", usage.rss)
                cpu[process.pid] = sum(process.cpu_times()[:2])
    return total / 1e6


def time_each[T](call: Callable[[T], object], items: Iterable[T]) -> list[float]:
    """In milliseconds. Stops early if the items take long."""
    times: list[float] = []
    end = time.perf_counter() + _LONGEST_LOOP
    for item in items:
        start = time.perf_counter()
        call(item)
        times.append(1000 * (time.perf_counter() - start))
        if time.perf_counter() > end:
            break
    return times


def percentile(values: Sequence[float], share: float) -> float:
    """By nearest rank."""
    return sorted(values)[math.ceil(share * len(values)) - 1]


def verdict(target: str, is_met: bool) -> str:
    return f"{target}: {'met' if is_met else '**missed**'}"


def table(title: str, headings: Sequence[str], rows: Iterable[Row]) -> None:
    """Each row is printed as soon as `rows` gives it."""
    print(f"### {title}\n", flush=True)
    print_table(headings, rows)
