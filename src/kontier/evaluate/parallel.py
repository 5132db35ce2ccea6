"""Running many trials on the same lines, on all cores."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import msgspec

from kontier.domain.lines import Line
from kontier.domain.progress import Progress, ProgressStep

T = TypeVar("T")
Trial = Callable[[list[Line]], T]


def run_trials(
    trials: Sequence[Trial[T]], lines: list[Line], step: ProgressStep, progress: Progress, workers: int | None
) -> list[T]:
    """Run the trials and return their results in order. `workers` is None for one process per core."""
    progress(step, 0, len(trials))
    if workers == 1:
        pending = (trial(lines) for trial in trials)
    else:
        from joblib import Parallel, delayed

        packed = msgspec.msgpack.encode(lines)  # pickling them for each trial would cost as much as the trial
        pool = Parallel(workers or -1, return_as="generator", batch_size=1)
        pending = pool(delayed(_run_on_packed_lines)(trial, packed) for trial in trials)
    results: list[T] = []
    for result in pending:
        results.append(result)
        progress(step, len(results), len(trials))
    return results


def _run_on_packed_lines(trial: Trial[Any], packed: bytes) -> Any:
    return trial(msgspec.msgpack.decode(packed, type=list[Line]))
