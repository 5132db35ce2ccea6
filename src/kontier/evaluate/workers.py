"""Running many trials on the same lines, on all cores."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import msgspec

from kontier.domain.lines import Line
from kontier.domain.progress import Progress, ProgressStep

T = TypeVar("T")
Trial = Callable[[list[Line]], T]


def spread(
    trials: Sequence[Trial[T]], lines: list[Line], step: ProgressStep, progress: Progress, workers: int | None
) -> list[T]:
    """Each trial's result, in order. `workers` is the number of processes, or None for one per core."""
    progress(step, 0, len(trials))
    if workers == 1:
        coming = (trial(lines) for trial in trials)
    else:
        from joblib import Parallel, delayed

        packed = msgspec.msgpack.encode(lines)  # pickling them for each trial would cost as much as the trial
        pool = Parallel(workers or -1, return_as="generator", batch_size=1)
        coming = pool(delayed(_unpacked)(trial, packed) for trial in trials)
    results: list[T] = []
    for result in coming:
        results.append(result)
        progress(step, len(results), len(trials))
    return results


def _unpacked(trial: Trial[Any], packed: bytes) -> Any:
    return trial(msgspec.msgpack.decode(packed, type=list[Line]))
