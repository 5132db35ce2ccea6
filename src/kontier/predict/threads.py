"""Using a second core. NumPy and SciPy let other threads run while they work on large arrays."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from functools import cache
from typing import Any, TypeVar

from threadpoolctl import ThreadpoolController

A = TypeVar("A")

_WORTH_A_THREAD = 300


class _PlainBlas:
    """Keeps matrix products on their own thread for as long as any thread is inside.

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
_PLAIN_BLAS = _PlainBlas()


def run_in_thread(lines: int, job: Callable[[], A]) -> Callable[[], A]:
    """Begin a job on this many lines, on another core where that pays. Call the answer for its result."""
    outcome: Future[A] = Future()
    if lines < _WORTH_A_THREAD:
        outcome.set_result(job())
    else:
        _start(job, outcome)
    return outcome.result


def in_slices(lines: int, size: int, job: Callable[[slice], A]) -> list[A]:
    """The job's result for each slice of this size, of which there is at least one."""
    slices = [slice(start, start + size) for start in range(0, max(lines, 1), size)]
    half = len(slices) // 2
    with _PLAIN_BLAS:
        if not half:
            return [job(slices[0])]
        late: Future[list[A]] = Future()
        _start(lambda: list(map(job, slices[half:])), late)
        return [*map(job, slices[:half]), *late.result()]


def _start(job: Callable[[], A], outcome: Future[A]) -> None:
    """An executor would refuse the work of any thread that outlives the program's main one."""

    def work() -> None:
        try:
            outcome.set_result(job())
        except BaseException as error:
            outcome.set_exception(error)

    threading.Thread(target=work).start()
