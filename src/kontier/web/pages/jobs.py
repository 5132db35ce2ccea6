"""The progress bar of a background job, which the pages' script polls."""

from fastapi import APIRouter, Request, Response

from kontier.web.dependencies import CLIENT_PATH, CurrentJobs
from kontier.web.pages.rendering import render

router = APIRouter()


@router.get("/jobs/{job_id}")
@router.get(CLIENT_PATH + "/jobs/{job_id}")
def show_progress(request: Request, jobs: CurrentJobs, job_id: str) -> Response:
    """The job's progress bar, or nothing once it has finished."""
    job = jobs.get(job_id)
    return Response(status_code=204) if job.finished else render(request, "job.html", job=job)
