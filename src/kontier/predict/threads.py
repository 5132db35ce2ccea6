"""Using a second core. NumPy and SciPy let other threads run while they work on large arrays."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from functools import cache
from typing import Any, TypeVar

from threadpoolctl import ThreadpoolController

A = TypeVar("A")

_MIN_LINES_FOR_THREAD = 300


class _SingleThreadedBlas:
    """A context that limits BLAS to one thread for as long as any thread is inside it.

    The library's helper threads wait by spinning, which beside ours makes learning ten times as slow.
    """

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._inside = 0
        self._limit: Any = None

    def __enter__(self) -> None:
        with self._lock:
            if not self._inside:
                self._limit = _libraries().limit(limits=1, user_api="blas")
            self._inside += 1

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._inside -= 1
            if not self._inside:
                self._limit.restore_original_limits()


_libraries = cache(ThreadpoolController)
_SINGLE_THREADED_BLAS = _SingleThreadedBlas()


def run_in_thread(lines: int, job: Callable[[], A]) -> Callable[[], A]:
    """Start a job on this many lines, in a thread if that pays. Returns a function that awaits the result."""
    outcome: Future[A] = Future()
    if lines < _MIN_LINES_FOR_THREAD:
        outcome.set_result(job())
    else:
        _start(job, outcome)
    return outcome.result


def in_slices(lines: int, size: int, job: Callable[[slice], A]) -> list[A]:
    """Run a job on each slice of this size, on two threads. There is at least one slice."""
    slices = [slice(start, start + size) for start in range(0, max(lines, 1), size)]
    half = len(slices) // 2
    with _SINGLE_THREADED_BLAS:
        if not half:
            return [job(slices[0])]
        second_half: Future[list[A]] = Future()
        _start(lambda: list(map(job, slices[half:])), second_half)
        return [*map(job, slices[:half]), *second_half.result()]


def _start(job: Callable[[], A], outcome: Future[A]) -> None:
    """Run a job in a new thread. An executor would refuse work from a thread that outlives the main one."""

    def work() -> None:
        try:
            outcome.set_result(job())
        except BaseException as error:
            outcome.set_exception(error)

    threading.Thread(target=work).start()
