"""Putting garbage collection off while an import makes millions of objects that hold no cycles."""

import gc
import threading
from collections.abc import Iterator
from contextlib import contextmanager

_RARELY = 2_000_000
_lock = threading.Lock()


@contextmanager
def rare_collections() -> Iterator[None]:
    """Collect rarely within the block, which saves a third of its time. Only one thread does so."""
    is_first, before = _lock.acquire(blocking=False), gc.get_threshold()
    if is_first:
        gc.set_threshold(before[0] and max(before[0], _RARELY))
    try:
        yield
    finally:
        if is_first:
            gc.set_threshold(*before)
            _lock.release()
