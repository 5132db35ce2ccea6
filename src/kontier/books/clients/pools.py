"""Where work on many books runs: in processes on this machine, or on a Dask cluster."""

import gc
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import as_completed
from importlib import import_module
from typing import Any, TypeVar

from kontier.domain.problems import InputError

T = TypeVar("T")
Finished = Iterator[tuple[int, T | BaseException]]
"""Each job's place, with its result or with what kept it from giving one, as the jobs finish."""

_SECONDS_TO_CONNECT = 10
_SECONDS_FOR_A_WORKER = 120


def on_this_machine(jobs: Sequence[Callable[[], T]], workers: int | None) -> Finished[T]:
    """Run the jobs in so many processes, by default one per core."""
    from joblib.externals.loky import BrokenProcessPool, ProcessPoolExecutor, cpu_count

    def attempt(places: Sequence[int], size: int) -> Finished[T]:
        threads = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
        pool = ProcessPoolExecutor(size, env=threads)
        try:
            futures = {pool.submit(jobs[place]): place for place in places}
            yield from ((futures[each], each.exception() or each.result()) for each in as_completed(futures))
        finally:
            pool.shutdown(kill_workers=True)

    # A process that dies, as for lack of memory, takes the other jobs along. Each then runs alone.
    lost = []
    for place, result in attempt(range(len(jobs)), min(workers or cpu_count(), len(jobs))):
        if isinstance(result, BrokenProcessPool):
            lost.append(place)
        else:
            yield place, result
    for place in lost:
        yield from attempt([place], 1)


def on_cluster(jobs: Sequence[Callable[[], T]], scheduler: str) -> Finished[T]:
    """Run the jobs on the workers of a Dask scheduler."""
    try:
        distributed = import_module("distributed")
    except ImportError:
        remedy = 'In the folder of Kontier\'s source, run: pip install ".[cluster]"'
        raise InputError("Dask is not installed.", remedy) from None
    with _connect(distributed.Client, scheduler) as client:
        try:
            client.wait_for_workers(1, _SECONDS_FOR_A_WORKER)
        except TimeoutError:
            raise InputError(
                "The scheduler has no workers.", "Start some with `dask worker`.", scheduler
            ) from None
        futures = {client.submit(_run, job, pure=False): place for place, job in enumerate(jobs)}
        for future in distributed.as_completed(futures, loop=client.loop):
            try:
                yield futures[future], future.result()
            except Exception as error:
                yield futures[future], error


def _connect(client: Callable[..., Any], scheduler: str) -> Any:
    try:
        return client(scheduler, timeout=_SECONDS_TO_CONNECT, set_as_default=False)
    except (OSError, ValueError, TypeError, RuntimeError) as error:
        cause = f"The scheduler cannot be reached ({error})."
    gc.collect()  # closes the half-made client now; at exit it would hang and print a traceback
    remedy = (
        "Check that it runs, that its address is tcp://host:port or tls://host:port, and the certificates."
    )
    raise InputError(cause, remedy, scheduler)


def _run(job: Callable[[], T]) -> T:
    return job()
