"""Background jobs: long work in a thread, with progress that a page or a script can poll."""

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

RETENTION_SECONDS = 3600
MAX_FINISHED_PER_USER = 30
MAX_RUNNING_PER_USER = 8
_BRIEF_WAIT_SECONDS = 0.6
_RESULT_REUSE_SECONDS = 70  # a tab in the background polls only once a minute

Work = Callable[[Progress], Any]


@dataclass(eq=False)
class Job:
    """One piece of background work. Once `finished`, it has either its `result` or a `problem`.

    `kind` is a label by which a page finds its jobs again. `step`, `done` and `total` are its progress.
    """

    kind: str
    user: str
    client: str
    id: str = field(default_factory=lambda: secrets.token_hex(12))
    step: ProgressStep | None = None
    done: int = 0
    total: int = 0
    result: Any = None
    problem: Problem | None = None
    ended_at: float = math.inf
    _finished_event: threading.Event = field(default_factory=threading.Event)

    @property
    def finished(self) -> bool:
        return self.ended_at != math.inf

    def wait(self, seconds: float | None = None) -> bool:
        """Wait at most this long for the job to finish, and return whether it has."""
        return self._finished_event.wait(seconds)

    def run(self, work: Work) -> None:
        """Do the work in the calling thread, and record its result or problem."""
        try:
            self.result = work(self._record_progress)
        except (KontierError, RefusedError) as error:
            self.problem = error.problem
        except Exception:
            logging.getLogger(__name__).exception("The job %r failed.", self.kind)
            self.problem = UNEXPECTED
        self.ended_at = time.monotonic()
        self._finished_event.set()

    def _record_progress(self, step: ProgressStep, done: int, total: int) -> None:
        self.step, self.done, self.total = step, done, total


class JobRegistry:
    """All jobs of one server. They end with it, and their transactions leave nothing half done."""

    def __init__(self) -> None:
        self._jobs: list[Job] = []
        self._lock = threading.Lock()

    def start(self, job: Job, work: Work) -> Job:
        """Run a job in a new thread, and forget the user's oldest finished jobs."""
        with self._lock:
            users_jobs = [other for other in self._jobs if other.user == job.user]
            if sum(not other.finished for other in users_jobs) >= MAX_RUNNING_PER_USER:
                raise RefusedError(429, Problem("job.too_many_running"))
            surplus = [other for other in users_jobs if other.finished][:-MAX_FINISHED_PER_USER]
            self._jobs = [*(other for other in self._jobs if other not in surplus), job]
        threading.Thread(target=job.run, args=[work], daemon=True).start()
        return job

    def remove(self, job: Job) -> None:
        with self._lock:
            self._jobs = [other for other in self._jobs if other is not job]

    def find(self, user: str, client: str) -> Sequence[Job]:
        """A user's jobs on one client, oldest first. Expired jobs are forgotten on the way."""
        with self._lock:
            self._jobs = [job for job in self._jobs if job.ended_at > time.monotonic() - RETENTION_SECONDS]
            return [job for job in self._jobs if (job.user, job.client) == (user, client)]


class JobView:
    """The jobs that one user started on one client, or outside any client."""

    def __init__(self, jobs: JobRegistry, user: str, client: str) -> None:
        self._jobs, self._user, self._client = jobs, user, client

    def start(self, kind: str, work: Work) -> Job:
        return self._jobs.start(Job(kind, self._user, self._client), work)

    def get(self, job_id: str) -> Job:
        for job in self._jobs.find(self._user, self._client):
            if job.id == job_id:
                return job
        raise NotFoundError("job.not_found")

    def forget(self, job: Job) -> None:
        """Drop a job whose result nobody needs, so that it does not crowd out others."""
        self._jobs.remove(job)

    def running(self) -> Sequence[Job]:
        return [job for job in self._jobs.find(self._user, self._client) if not job.finished]

    def latest(self, kind: str) -> Job | None:
        """The newest job of this kind, finished or not."""
        return next(
            (job for job in reversed(self._jobs.find(self._user, self._client)) if job.kind == kind), None
        )

    def run_or_rejoin(self, kind: str, work: Work) -> Job:
        """Start the work, or rejoin a recent job of its kind, wait briefly, and return a snapshot of the job.

        Quick work is finished by then. For slow work the page shows progress, and its next load calls again.
        """
        job = self.latest(kind)
        if not job or job.ended_at < time.monotonic() - _RESULT_REUSE_SECONDS:
            job = self.start(kind, work)
        if job.wait(_BRIEF_WAIT_SECONDS):
            self._jobs.remove(job)
        return copy(job)  # so that it does not finish while the page is being made
