"""The same work on the books of many clients."""

import socket
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from os import PathLike, fspath
from typing import Generic, TypeVar

from kontier.books.api import Books
from kontier.books.clients import pools
from kontier.domain import evaluation, reconciliation
from kontier.domain.choices import one_of
from kontier.domain.firm import ClientResult, is_url
from kontier.domain.problems import KontierError, NotFoundError, Problem, StoreError
from kontier.domain.progress import Progress, ProgressStep, silent
from kontier.domain.reconciliation import Solver
from kontier.domain.suggestions import Advice

T = TypeVar("T")


class Firm:
    """Many clients, each worked on apart from the others. One client's failure stops no other.

    Args:
        places: Folders of `.kontier` files, single files, and PostgreSQL URLs. A URL without a `client`
            stands for all clients in the database.
        scheduler: The address of a Dask scheduler. Without one, the work is done on this machine.
        workers: How many processes to use on this machine, by default one per core.
    """

    def __init__(
        self, *places: str | PathLike[str], scheduler: str | None = None, workers: int | None = None
    ) -> None:
        self._places, self._scheduler, self._workers = [fspath(each) for each in places], scheduler, workers

    def reconcile(
        self, solver: Solver | str = Solver.DEFAULT, progress: Progress = silent
    ) -> list[ClientResult[reconciliation.ReconciliationReport]]:
        """Reconcile each client's invoices with its journal, and book the certain and likely lines."""
        chosen = one_of(Solver, solver, "solver")
        return self.each(lambda books: books.reconciliation.run(chosen), progress)

    def evaluate(
        self, *, quick: bool = False, newest: int = evaluation.FULL_LINES, progress: Progress = silent
    ) -> list[ClientResult[evaluation.EvaluationReport]]:
        """Evaluate each client's suggestions."""
        return self.each(lambda books: books.evaluation.run(quick=quick, newest=newest), progress)

    def suggest(self, top: int = 3, progress: Progress = silent) -> list[ClientResult[list[Advice]]]:
        """Advice for each client's open lines."""
        return self.each(lambda books: books.suggestions.for_open_lines(top), progress)

    def each(self, work: Callable[[Books], T], progress: Progress = silent) -> list[ClientResult[T]]:
        """Call any function on each client's books. It is called again if its process dies."""
        jobs = [_Job(name, location, work, socket.gethostname()) for name, location in self._clients()]
        finished = (
            pools.on_cluster(jobs, self._scheduler)
            if self._scheduler
            else pools.on_this_machine(jobs, self._workers)
        )
        results: dict[int, ClientResult[T]] = {}
        progress(ProgressStep.WORKING_ON_CLIENTS, 0, len(jobs))
        for place, result in finished:
            results[place] = jobs[place].failed(result) if isinstance(result, BaseException) else result
            progress(ProgressStep.WORKING_ON_CLIENTS, len(results), len(jobs))
        return [results[place] for place in range(len(jobs))]

    def _clients(self) -> Sequence[tuple[str, str]]:
        """Each client's name and location. A name that two places share is told apart by its place."""
        from kontier.store.client_registry import open_registry

        found = {}
        for place in map(open_registry, self._places):
            for name in [place.preferred] if place.preferred else place.clients():
                found[place.location(name)] = name, place.name
            place.users.engine.dispose()
        if not found:
            raise NotFoundError(
                "There are no clients here.", "Name a folder of .kontier files, or a PostgreSQL URL."
            )
        names = [name for name, _ in found.values()]
        return [
            (name if names.count(name) == 1 else f"{name} ({where})", location)
            for location, (name, where) in found.items()
        ]


@dataclass(frozen=True, slots=True)
class _Job(Generic[T]):
    client: str
    location: str = field(repr=False)  # it may hold a password, and Dask logs its tasks
    work: Callable[[Books], T]
    host: str

    def __call__(self) -> ClientResult[T]:
        from joblib import parallel_config

        try:
            if not is_url(self.location) and socket.gethostname() != self.host:
                # SQLite's locks do not hold between machines, and the same path may be other books there.
                remedy = "Move them to PostgreSQL with `kontier backup`, or run without a scheduler."
                raise StoreError("Books in a file cannot be worked on from another machine.", remedy)
            with parallel_config("sequential"), Books(self.location) as books:  # the clients share the cores
                return ClientResult(self.client, self.work(books))
        except KontierError as error:
            return ClientResult(self.client, problem=error.problem)

    def failed(self, error: BaseException) -> ClientResult[T]:
        cause = f"The work failed: {type(error).__name__}: {str(error).strip().partition(chr(10))[0]}"
        remedy = "Run this client alone. On a cluster, check that every worker has this version of Kontier."
        return ClientResult(self.client, problem=Problem(f"{cause.rstrip(': .')}.", remedy))
