"""Long work in the background, with progress that a page or a script can poll."""

import logging
import math
import secrets
import threading
import time
from collections.abc import Callable, Sequence
from copy import copy
from dataclasses import dataclass, field
from typing import Any

from kontier.domain.problems import KontierError, NotFoundError, Problem
from kontier.domain.progress import Progress, ProgressStep
from kontier.web.errors import UNEXPECTED, RefusedError

KEPT_SECONDS = 3600
KEPT_PER_USER = 30
UNFINISHED_PER_USER = 8
_PATIENCE_SECONDS = 0.6
_FRESH_SECONDS = 70  # a tab in the background polls only once a minute

Work = Callable[[Progress], Any]


@dataclass(eq=False)
class Job:
    """One piece of work. Once `finished`, it has either its `result` or a `problem`."""

    kind: str
    user: str
    client: str
    id: str = field(default_factory=lambda: secrets.token_hex(12))
    step: str = ""
    done: int = 0
    total: int = 0
    result: Any = None
    problem: Problem | None = None
    ended: float = math.inf
    _over: threading.Event = field(default_factory=threading.Event)

    @property
    def finished(self) -> bool:
        return self.ended != math.inf

    def wait(self, seconds: float | None = None) -> bool:
        """Wait for the end, but no longer than this, and say whether it came."""
        return self._over.wait(seconds)

    def run(self, work: Work) -> None:
        try:
            self.result = work(self._report)
        except (KontierError, RefusedError) as error:
            self.problem = error.problem
        except Exception:
            logging.getLogger(__name__).exception("The job %r failed.", self.kind)
            self.problem = UNEXPECTED
        self.ended = time.monotonic()
        self._over.set()

    def _report(self, step: ProgressStep, done: int, total: int) -> None:
        self.step, self.done, self.total = step, done, total


class Jobs:
    """One server's jobs. They end with it, and their transactions leave nothing half done."""

    def __init__(self) -> None:
        self._jobs: list[Job] = []
        self._lock = threading.Lock()

    def start(self, job: Job, work: Work) -> Job:
        with self._lock:
            own = [each for each in self._jobs if each.user == job.user]
            if sum(not each.finished for each in own) >= UNFINISHED_PER_USER:
                raise RefusedError(429, "Too much is running at once.", "Let some of it finish first.")
            surplus = [each for each in own if each.finished][:-KEPT_PER_USER]
            self._jobs = [*(each for each in self._jobs if each not in surplus), job]
        threading.Thread(target=job.run, args=[work], daemon=True).start()
        return job

    def drop(self, job: Job) -> None:
        with self._lock:
            self._jobs = [each for each in self._jobs if each is not job]

    def of(self, user: str, client: str) -> Sequence[Job]:
        with self._lock:
            self._jobs = [each for each in self._jobs if each.ended > time.monotonic() - KEPT_SECONDS]
            return [each for each in self._jobs if (each.user, each.client) == (user, client)]


class JobView:
    """The jobs that one person started on one client, or outside any."""

    def __init__(self, jobs: Jobs, user: str, client: str) -> None:
        self._jobs, self._user, self._client = jobs, user, client

    def start(self, kind: str, work: Work) -> Job:
        return self._jobs.start(Job(kind, self._user, self._client), work)

    def get(self, job_id: str) -> Job:
        for job in self._jobs.of(self._user, self._client):
            if job.id == job_id:
                return job
        raise NotFoundError("This job is no longer known.", "Start it again if its result is missing.")

    def running(self) -> Sequence[Job]:
        return [job for job in self._jobs.of(self._user, self._client) if not job.finished]

    def latest(self, kind: str) -> Job | None:
        """The newest job of this kind, finished or not."""
        return next(
            (job for job in reversed(self._jobs.of(self._user, self._client)) if job.kind == kind), None
        )

    def awaited(self, kind: str, work: Work) -> Job:
        """Work for a page: finished if it is quick, else running, to be fetched by the page's next load."""
        job = self.latest(kind)
        if not job or job.ended < time.monotonic() - _FRESH_SECONDS:
            job = self.start(kind, work)
        if job.wait(_PATIENCE_SECONDS):
            self._jobs.drop(job)
        return copy(job)  # so that it does not finish while the page is being made
