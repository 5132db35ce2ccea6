"""Keeping what was derived from the books for as long as it is true."""

import threading
from collections.abc import Callable
from typing import Generic, TypeVar

T = TypeVar("T")


class VersionedCache(Generic[T]):
    """The value for the last stamp asked for. Of threads that ask at once, only one makes it."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._kept: tuple[object, T] | None = None

    def get(self, stamp: object, make: Callable[[], T]) -> T:
        with self._lock:
            if self._kept is None or self._kept[0] != stamp:
                self._kept = None  # frees its memory first
                self._kept = stamp, make()
            return self._kept[1]
