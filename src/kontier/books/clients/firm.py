"""`Firm`, which does the same work on the books of many clients in parallel."""

import socket
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from os import PathLike, fspath
from typing import Generic, TypeVar

from kontier.books.api import Books
from kontier.books.clients import executors
from kontier.books.clients.directory import ClientDirectory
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
        self._places = [fspath(place) for place in places]
        self._scheduler, self._workers = scheduler, workers

    def reconcile(
        self, solver: Solver | str = Solver.DEFAULT, progress: Progress = silent
    ) -> list[ClientResult[reconciliation.ReconciliationReport]]:
        """Reconcile each client's invoices with its journal, and book the certain and likely lines."""
        chosen_solver = one_of(Solver, solver)
        return self.each(lambda books: books.reconciliation.run(chosen_solver), progress)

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
        jobs = [
            _ClientJob(name, location, work, socket.gethostname())
            for name, location in self._client_locations()
        ]
        finished = (
            executors.run_on_cluster(jobs, self._scheduler)
            if self._scheduler
            else executors.run_locally(jobs, self._workers)
        )
        results: dict[int, ClientResult[T]] = {}
        progress(ProgressStep.WORKING_ON_CLIENTS, 0, len(jobs))
        for index, result in finished:
            results[index] = jobs[index].failure(result) if isinstance(result, BaseException) else result
            progress(ProgressStep.WORKING_ON_CLIENTS, len(results), len(jobs))
        return [results[index] for index in range(len(jobs))]

    def _client_locations(self) -> Sequence[tuple[str, str]]:
        """Each client's name and location. A name that two places share is told apart by its place."""
        clients_by_location = {}
        for place in self._places:
            with ClientDirectory(place) as directory:
                for name in [directory.default_client] if directory.default_client else directory.names():
                    clients_by_location[directory.location_of(name)] = name, directory.display_name
        if not clients_by_location:
            raise NotFoundError("firm.no_clients")
        names = [name for name, _ in clients_by_location.values()]
        return [
            (name if names.count(name) == 1 else f"{name} ({directory_name})", location)
            for location, (name, directory_name) in clients_by_location.items()
        ]


@dataclass(frozen=True, slots=True)
class _ClientJob(Generic[T]):
    """The work for one client, in a form that can be sent to another process and called there."""

    client: str
    location: str = field(repr=False)  # it may hold a password, and Dask logs its tasks
    work: Callable[[Books], T]
    submitting_host: str

    def __call__(self) -> ClientResult[T]:
        from joblib import parallel_config

        try:
            if not is_url(self.location) and socket.gethostname() != self.submitting_host:
                # SQLite's locks do not hold between machines, and the same path may be other books there.
                raise StoreError("firm.file_on_other_machine")
            with parallel_config("sequential"), Books(self.location) as books:  # the clients share the cores
                return ClientResult(self.client, self.work(books))
        except KontierError as error:
            return ClientResult(self.client, problem=error.problem)

    def failure(self, error: BaseException) -> ClientResult[T]:
        """The client's result when the job raised an unforeseen error or its process died."""
        first_line = str(error).strip().partition("\n")[0]
        summary = f"{type(error).__name__}: {first_line}".rstrip(": .")
        return ClientResult(self.client, problem=Problem("firm.work_failed", error=summary))
