"""Background jobs, and the books that a server keeps open."""

import threading

import pytest

from kontier import KontierError
from kontier.domain.problems import InputError, NotFoundError
from kontier.domain.progress import silent
from kontier.store.client_registry import open_registry
from kontier.web import clients, jobs
from kontier.web.clients import Clients
from kontier.web.errors import UNEXPECTED, RefusedError
from kontier.web.jobs import Jobs, JobView


@pytest.fixture
def own():
    return JobView(Jobs(), "anna", "alpha")


def test_a_job_reports_progress_and_then_its_result(own):
    reported, go_on = threading.Event(), threading.Event()

    def work(progress):
        progress("Reading", 2, 5)
        reported.set()
        return go_on.wait(30) and "done"

    job = own.start("import", work)
    assert reported.wait(30) and (job.step, job.done, job.total, own.running()) == ("Reading", 2, 5, [job])
    go_on.set()
    assert job.wait(30) and (own.get(job.id).result, own.running(), own.latest("import")) == ("done", [], job)


def test_a_failed_job_has_a_problem_and_no_traceback(own):
    def refuse(_):
        raise InputError("No.")

    refused, crashed = own.start("a", refuse), own.start("b", lambda _: 1 / 0)
    assert refused.wait(30) and crashed.wait(30)
    assert (refused.problem.cause, crashed.problem) == ("No.", UNEXPECTED)


def test_jobs_are_limited_in_number_and_age(own, monkeypatch):
    go_on = threading.Event()
    started = [own.start("a", lambda _: go_on.wait(30)) for _ in range(jobs.UNFINISHED_PER_USER)]
    with pytest.raises(RefusedError, match="Too much is running at once"):
        own.start("a", print)
    go_on.set()
    assert all(job.wait(30) for job in started)
    monkeypatch.setattr(jobs, "KEPT_SECONDS", -1)
    with pytest.raises(NotFoundError):
        own.get(started[0].id)


def test_books_that_were_closed_to_save_memory_open_again(folder, monkeypatch):
    monkeypatch.setattr(clients, "MOST_OPEN", 1)
    served = Clients(open_registry(str(folder)))
    first = served.find("alpha").books
    assert served.find("alpha").books is first and served.find("beta").books.lines.counts()["open"] == 0
    assert served.find("alpha").books is not first and first.lines.counts()["open"] == 4
    served.close()


def test_a_demo_that_fails_leaves_no_client(tmp_path, monkeypatch):
    def fail(books, progress):
        books.imports.create_books()
        raise InputError("The disk is full.")

    monkeypatch.setattr("kontier.demo.build.fill", fail)
    served = Clients(open_registry(str(tmp_path)))
    with pytest.raises(KontierError):
        served.demo(silent)
    assert served.list() == []


def test_a_named_file_is_served_with_its_neighbours_whatever_its_ending(folder):
    (folder / "alpha.kontier").rename(folder / "alpha.db")
    place = open_registry(str(folder / "alpha.db"))
    assert (place.clients(), place.location(place.preferred)) == (
        ["alpha.db", "beta"],
        str(folder / "alpha.db"),
    )
    with pytest.raises(KontierError, match="There is no such folder"):
        open_registry(str(folder / "misspelt"))
