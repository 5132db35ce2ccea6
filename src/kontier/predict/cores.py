"""Using a second core. NumPy and SciPy let other threads run while they work on large arrays."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from functools import cache
from typing import Any, TypeVar

from threadpoolctl import ThreadpoolController

A = TypeVar("A")
B = TypeVar("B")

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


def both(lines: int, first: Callable[[], A], second: Callable[[], B]) -> tuple[A, B]:
    """The results of two independent jobs on this many lines, worked out side by side where that pays."""
    return _side_by_side(first, second) if lines >= _WORTH_A_THREAD else (first(), second())


def in_slices(lines: int, size: int, job: Callable[[slice], A]) -> list[A]:
    """The job's result for each slice of this size, of which there is at least one."""
    slices = [slice(start, start + size) for start in range(0, max(lines, 1), size)]
    if not (half := len(slices) // 2):
        with _PLAIN_BLAS:
            return [job(slices[0])]
    early, late = _side_by_side(lambda: list(map(job, slices[:half])), lambda: list(map(job, slices[half:])))
    return early + late


def _side_by_side(first: Callable[[], A], second: Callable[[], B]) -> tuple[A, B]:
    """An executor would refuse the work of any thread that outlives the program's main one."""
    other: Future[B] = Future()

    def work() -> None:
        try:
            other.set_result(second())
        except BaseException as error:
            other.set_exception(error)

    thread = threading.Thread(target=work)
    with _PLAIN_BLAS:
        thread.start()
        try:
            return first(), other.result()
        finally:
            thread.join()
