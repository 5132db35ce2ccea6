"""The time and peak memory of this process's descendants, by sampling, which works on every system."""

import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

import psutil

_SAMPLE_SECONDS = 0.01
_SAMPLES_PER_SEARCH = 10
"""Searching for new processes costs far more than a sample."""


class Reading(NamedTuple):
    """Seconds on the wall, seconds of all cores together, and the peak of resident bytes."""

    wall: float
    cpu: float
    memory: int


def measure(work: Callable[[], object]) -> Reading:
    """What the descendants use while the work goes on."""
    watch = _Watch()
    watch.sample(search=True)
    before = sum(watch.cpu.values())
    watch.start()
    start = time.perf_counter()
    try:
        work()
        seconds = time.perf_counter() - start
    finally:
        watch.ended.set()
        watch.join()
    watch.sample(search=False)
    return Reading(seconds, sum(watch.cpu.values()) - before, watch.peak)


class _Watch(threading.Thread):
    def __init__(self) -> None:
        super().__init__()
        self.ended = threading.Event()
        self.cpu: dict[int, float] = {}
        self.peak = 0
        self._processes: list[psutil.Process] = []

    def run(self) -> None:
        count = 0
        while not self.ended.wait(_SAMPLE_SECONDS):
            count += 1
            self.sample(search=count % _SAMPLES_PER_SEARCH == 0 or not self._processes)

    def sample(self, *, search: bool) -> None:
        if search:
            self._processes = psutil.Process().children(recursive=True)
        resident = 0
        for process in self._processes:
            with suppress(psutil.Error):  # it has just ended
                resident += process.memory_info().rss
                self.cpu[process.pid] = sum(process.cpu_times()[:2])
        self.peak = max(self.peak, resident)
