"""A cache for one value that is derived from the books."""

import threading
from collections.abc import Callable
from typing import Generic, TypeVar

T = TypeVar("T")


class VersionedCache(Generic[T]):
    """Holds one value until it is asked for another version. Threads that ask at once compute it once."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._entry: tuple[object, T] | None = None

    def get(self, version: object, compute: Callable[[], T]) -> T:
        """The cached value if it is of this version, or else a newly computed one."""
        with self._lock:
            if self._entry is None or self._entry[0] != version:
                self._entry = None  # frees its memory first
                self._entry = version, compute()
            return self._entry[1]
