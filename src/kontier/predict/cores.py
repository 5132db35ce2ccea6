"""Using a second core. NumPy and SciPy let other threads run while they work on large arrays."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import TypeVar

A = TypeVar("A")
B = TypeVar("B")

_WORTH_A_THREAD = 300


def both(lines: int, first: Callable[[], A], second: Callable[[], B]) -> tuple[A, B]:
    """The results of two independent jobs on this many lines, worked out side by side where that pays."""
    return _side_by_side(first, second) if lines >= _WORTH_A_THREAD else (first(), second())


def in_slices(lines: int, size: int, job: Callable[[slice], A]) -> list[A]:
    """The job's result for each slice of this size, of which there is at least one."""
    slices = [slice(start, start + size) for start in range(0, max(lines, 1), size)]
    if not (half := len(slices) // 2):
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
    thread.start()
    try:
        return first(), other.result()
    finally:
        thread.join()
