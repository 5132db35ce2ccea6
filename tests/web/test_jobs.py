"""Background jobs."""

import threading

import pytest

from kontier.domain.problems import InputError, NotFoundError
from kontier.domain.progress import ProgressStep
from kontier.web import jobs
from kontier.web.errors import UNEXPECTED, RefusedError
from kontier.web.jobs import JobRegistry, JobView


@pytest.fixture
def job_view():
    return JobView(JobRegistry(), "anna", "alpha")


def test_a_job_reports_progress_and_then_its_result(job_view):
    reported, go_on = threading.Event(), threading.Event()

    def work(progress):
        progress(ProgressStep.LEARNING, 2, 5)
        reported.set()
        return go_on.wait(30) and "done"

    job = job_view.start("import", work)
    assert reported.wait(30) and (job.step, job.done, job.total, job_view.running()) == (
        ProgressStep.LEARNING,
        2,
        5,
        [job],
    )
    go_on.set()
    assert job.wait(30) and (job_view.get(job.id).result, job_view.running(), job_view.latest("import")) == (
        "done",
        [],
        job,
    )


def test_a_failed_job_has_a_problem_and_no_traceback(job_view):
    def refuse(_):
        raise InputError("client.invalid_file_name")

    refused, crashed = job_view.start("a", refuse), job_view.start("b", lambda _: 1 / 0)
    assert refused.wait(30) and crashed.wait(30)
    assert (refused.problem.code, crashed.problem) == ("client.invalid_file_name", UNEXPECTED)


def test_jobs_are_limited_in_number_and_age(job_view, monkeypatch):
    go_on = threading.Event()
    started = [job_view.start("a", lambda _: go_on.wait(30)) for _ in range(jobs.MAX_RUNNING_PER_USER)]
    with pytest.raises(RefusedError, match=r"job\.too_many_running"):
        job_view.start("a", print)
    go_on.set()
    assert all(job.wait(30) for job in started)
    monkeypatch.setattr(jobs, "RETENTION_SECONDS", -1)
    with pytest.raises(NotFoundError):
        job_view.get(started[0].id)
