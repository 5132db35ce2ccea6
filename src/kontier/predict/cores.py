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
