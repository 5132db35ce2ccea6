"""Long calls that answer at once, and polling them."""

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
from kontier.web.dependencies import CurrentClient, CurrentJobs
from kontier.web.jobs import Job, JobView

T = TypeVar("T")

router = APIRouter()


@dataclass(frozen=True, slots=True)
class JobState:
    """Where a job stands. Once `finished`, it has an `error`, or the call's `result`."""

    id: str
    kind: str
    finished: bool
    step: str
    done: int
    total: int
    result: ImportReport | Overview | Export | None
    error: Problem | None


ACCEPTED: dict[int | str, dict[str, Any]] = {
    202: {"model": JobState, "description": "The job has started. Poll the address in the Location header."}
}
_STATE = TypeAdapter(JobState)


@dataclass(frozen=True, slots=True)
class _Runner:
    background: bool
    jobs: JobView
    address: str

    def run(self, kind: str, work: Callable[[Progress], T]) -> T | Response:
        """The work's result, or the answer that says where to wait for it."""
        if not self.background:
            return work(silent)
        job = self.jobs.start(f"api {kind}", work)
        headers = {"location": f"{self.address}/{job.id}"}
        return Response(_STATE.dump_json(_state(job)), 202, headers, "application/json")


async def _runner(
    client: CurrentClient,
    jobs: CurrentJobs,
    background: Annotated[bool, Query(description="Answer at once with a job to poll.")] = False,
) -> _Runner:
    return _Runner(background, jobs, f"/api/clients/{client.slug}/jobs")


Runner = Annotated[_Runner, Depends(_runner)]


@router.get("/jobs/{job_id}")
def get_job(job_id: str, _: CurrentClient, jobs: CurrentJobs) -> JobState:
    """A job's progress or result. Only the server that runs it knows it, for an hour after its end."""
    return _state(jobs.get(job_id))


def _state(job: Job) -> JobState:
    finished = job.finished  # read first: the result is there before the job says so
    result = job.result if finished and isinstance(job.result, ImportReport | Overview | Export) else None
    kind = job.kind.removeprefix("api ")
    return JobState(job.id, kind, finished, job.step, job.done, job.total, result, job.problem)
