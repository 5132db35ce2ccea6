"""Using a second core. NumPy and SciPy let other threads run while they work on large arrays."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

A = TypeVar("A")
B = TypeVar("B")

_WORTH_A_THREAD = 300


def both(lines: int, first: Callable[[], A], second: Callable[[], B]) -> tuple[A, B]:
    """The results of two independent jobs on this many lines, worked out side by side where that pays."""
    if lines < _WORTH_A_THREAD:
        return first(), second()
    with ThreadPoolExecutor(1) as pool:
        other = pool.submit(second)
        return first(), other.result()


def in_slices(lines: int, size: int, job: Callable[[slice], A]) -> list[A]:
    """The job's result for each slice of this size, of which there is at least one."""
    slices = [slice(start, start + size) for start in range(0, max(lines, 1), size)]
    if len(slices) == 1:
        return [job(slices[0])]
    with ThreadPoolExecutor(2) as pool:
        return list(pool.map(job, slices))
