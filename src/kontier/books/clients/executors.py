"""Running jobs in parallel: in processes on this machine, or on a Dask cluster."""

import gc
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import as_completed
from importlib import import_module
from typing import Any, TypeVar

from kontier.domain.problems import InputError

T = TypeVar("T")
FinishedJobs = Iterator[tuple[int, T | BaseException]]
"""Each job's index with its result or its exception, in the order in which the jobs finish."""

_SECONDS_TO_CONNECT = 10
_SECONDS_FOR_A_WORKER = 120


def run_locally(jobs: Sequence[Callable[[], T]], workers: int | None) -> FinishedJobs[T]:
    """Run the jobs in `workers` processes, by default one per core."""
    from joblib.externals.loky import BrokenProcessPool, ProcessPoolExecutor, cpu_count

    def run_in_pool(indices: Sequence[int], process_count: int) -> FinishedJobs[T]:
        one_thread_each = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
        pool = ProcessPoolExecutor(process_count, env=one_thread_each)
        try:
            futures = {pool.submit(jobs[index]): index for index in indices}
            for future in as_completed(futures):
                yield futures[future], future.exception() or future.result()
        finally:
            pool.shutdown(kill_workers=True)

    # A process that dies, as for lack of memory, takes the other jobs along. Each then runs alone.
    interrupted = []
    for index, result in run_in_pool(range(len(jobs)), min(workers or cpu_count(), len(jobs))):
        if isinstance(result, BrokenProcessPool):
            interrupted.append(index)
        else:
            yield index, result
    for index in interrupted:
        yield from run_in_pool([index], 1)


def run_on_cluster(jobs: Sequence[Callable[[], T]], scheduler: str) -> FinishedJobs[T]:
    """Run the jobs on the workers of a Dask scheduler."""
    try:
        distributed = import_module("distributed")
    except ImportError:
        raise InputError("firm.dask_missing") from None
    with _connect(distributed.Client, scheduler) as client:
        try:
            client.wait_for_workers(1, _SECONDS_FOR_A_WORKER)
        except TimeoutError:
            raise InputError("firm.no_workers", file=scheduler) from None
        futures = {client.submit(_run, job, pure=False): index for index, job in enumerate(jobs)}
        for future in distributed.as_completed(futures, loop=client.loop):
            try:
                yield futures[future], future.result()
            except Exception as error:
                yield futures[future], error


def _connect(client_class: Callable[..., Any], scheduler: str) -> Any:
    try:
        return client_class(scheduler, timeout=_SECONDS_TO_CONNECT, set_as_default=False)
    except (OSError, ValueError, TypeError, RuntimeError) as error:
        detail = str(error)
    gc.collect()  # closes the half-made client now; at exit it would hang and print a traceback
    raise InputError("firm.scheduler_unreachable", file=scheduler, detail=detail)


def _run(job: Callable[[], T]) -> T:
    return job()
