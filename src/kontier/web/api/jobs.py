"""Running a long call as a background job, and the route for polling it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any, TypeVar

from fastapi import APIRouter, Depends, Query, Response
from pydantic import TypeAdapter

from kontier.domain.exports import Export
from kontier.domain.imports import ImportReport
from kontier.domain.problems import Problem
from kontier.domain.progress import Progress, silent
from kontier.domain.reconciliation import Overview
from kontier.i18n.localizer import active_localizer
from kontier.web.dependencies import CurrentClient, CurrentJobs
from kontier.web.jobs import Job, JobView

T = TypeVar("T")

router = APIRouter()


@dataclass(frozen=True, slots=True)
class JobState:
    """A job's progress. Once `finished`, it has an `error`, or the call's `result`.

    `step` says in words what it is doing, and `step_code` names the same step in every language.
    """

    id: str
    kind: str
    finished: bool
    step: str
    step_code: str | None
    done: int
    total: int
    result: ImportReport | Overview | Export | None
    error: Problem | None


JOB_STARTED_RESPONSE: dict[int | str, dict[str, Any]] = {
    202: {"model": JobState, "description": "The job has started. Poll the address in the Location header."}
}
_JOB_STATE_ADAPTER = TypeAdapter(JobState)


@dataclass(frozen=True, slots=True)
class _Runner:
    """Runs a route's work at once, or as a background job if the caller asked for that."""

    background: bool
    jobs: JobView
    jobs_path: str

    def run(self, kind: str, work: Callable[[Progress], T]) -> T | Response:
        """Return the work's result, or a 202 response with the job's address."""
        if not self.background:
            return work(silent)
        job = self.jobs.start(f"api {kind}", work)
        headers = {"location": f"{self.jobs_path}/{job.id}"}
        return Response(_JOB_STATE_ADAPTER.dump_json(_job_state(job)), 202, headers, "application/json")


async def _runner(
    client: CurrentClient,
    jobs: CurrentJobs,
    background: Annotated[bool, Query(description="Answer at once with a job to poll.")] = False,
) -> _Runner:
    return _Runner(background, jobs, f"/api/clients/{client.slug}/jobs")


CurrentRunner = Annotated[_Runner, Depends(_runner)]


@router.get("/jobs/{job_id}")
def get_job(job_id: str, _: CurrentClient, jobs: CurrentJobs) -> JobState:
    """A job's progress or result. Only the server that runs it knows it, for an hour after its end."""
    return _job_state(jobs.get(job_id))


def _job_state(job: Job) -> JobState:
    finished = job.finished  # read first: the result is there before the job says so
    result = job.result if finished and isinstance(job.result, ImportReport | Overview | Export) else None
    kind = job.kind.removeprefix("api ")
    step = job.step
    step_text, step_code = (active_localizer().term(step), step.name.lower()) if step else ("", None)
    return JobState(job.id, kind, finished, step_text, step_code, job.done, job.total, result, job.problem)
