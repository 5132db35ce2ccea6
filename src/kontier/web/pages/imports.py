"""Dropping files in, checking how tables are read, each file's outcome, and past imports."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from fastapi import APIRouter, Request, Response

from kontier import read
from kontier.domain.files import DateOrder, DecimalMark, FileRole
from kontier.domain.imports import FileOutcome, FileReport
from kontier.domain.problems import InputError, NotFoundError
from kontier.domain.progress import Progress
from kontier.domain.stored import LineState, Page
from kontier.web.dependencies import (
    CLIENT_PATH,
    CurrentBooks,
    CurrentClient,
    CurrentJobs,
    Fields,
    Uploads,
    UserName,
)
from kontier.web.jobs import Job
from kontier.web.pages.filters import Id, Number
from kontier.web.pages.local import CurrentLocal, Local
from kontier.web.pages.rendering import PAGE_SIZE, error_page, redirect, render
from kontier.web.pages.staging import MAPPED_FORMATS, Choices, Group, Staged, stage
from kontier.web.pages.typed import choice, rows_of

router = APIRouter(prefix=CLIENT_PATH + "/import")
_JOB = "import page"
_NO_PROGRESS_FOR = 0.5
"""Work that ends within this many seconds shows its result at once."""
_ATTENTION = (
    FileOutcome.UNREADABLE,
    FileOutcome.NOT_AN_INVOICE,
    FileOutcome.WAITING,
    FileOutcome.DUPLICATE,
    FileOutcome.IMPORTED,
)


@router.get("")
def start(request: Request, books: CurrentBooks, jobs: CurrentJobs, offset: Number = 0) -> Response:
    """The place to drop files, and past imports."""
    running = [job for job in jobs.running() if job.kind == _JOB]
    return render(request, "imports/start.html", page=books.imports.list(offset, PAGE_SIZE), running=running)


@router.post("")
def upload(
    request: Request,
    client: CurrentClient,
    jobs: CurrentJobs,
    uploads: Uploads,
    user: UserName,
    local: CurrentLocal,
) -> Response:
    """Tables get a preview. Everything else has nothing to choose, and goes straight in."""
    if not uploads:
        raise InputError(local.gettext("There were no files in what you chose."))
    books = client.books

    def work(progress: Progress) -> Staged | Sequence[FileReport]:
        if any(each.report and each.format in MAPPED_FORMATS for each in read(*uploads)):
            return stage(books, uploads, progress)
        return books.imports.add(uploads, keep_scans=True, user=user, progress=progress).files

    return _follow(request, client, jobs.start(_JOB, work))


@router.get("/run/{job_id}")
def run(
    request: Request,
    books: CurrentBooks,
    jobs: CurrentJobs,
    local: CurrentLocal,
    job_id: str,
    offset: Number = 0,
) -> Response:
    """Progress, and then the preview or the outcome."""
    job = _own(jobs, local, job_id)
    if not job.finished:
        return render(
            request, "waiting.html", job=job, title=local.gettext("Reading your files"), section="import"
        )
    if job.problem:
        return error_page(request, job.problem, 409)
    if isinstance(job.result, Staged):
        others = [*job.result.unopened, *job.result.rest.reports]
        return render(request, "imports/preview.html", job=job, staged=job.result, **_listed(others, offset))
    return render(
        request,
        "imports/outcome.html",
        open_lines=books.lines.counts()[LineState.OPEN],
        unreconciled=books.reconciliation.overview().waiting,
        **_listed(job.result, offset),
    )


@router.post("/run/{job_id}/preview")
def preview(
    request: Request, books: CurrentBooks, jobs: CurrentJobs, local: CurrentLocal, fields: Fields, job_id: str
) -> Response:
    """The layouts as the user's choices would read them."""
    staged = _staged(_own(jobs, local, job_id), local)
    with staged.lock:
        _choose(books, staged, fields)
    return render(request, "imports/layouts.html", staged=staged)


@router.post("/run/{job_id}")
def confirm(
    request: Request,
    client: CurrentClient,
    jobs: CurrentJobs,
    local: CurrentLocal,
    fields: Fields,
    user: UserName,
    job_id: str,
) -> Response:
    """Import the previewed files."""
    books, previewed = client.books, _own(jobs, local, job_id)
    staged = _staged(previewed, local)

    def work(progress: Progress) -> Sequence[FileReport]:
        with staged.lock:
            _choose(books, staged, fields)
            previewed.result = list(staged.take_in(books, user, progress))  # lets go of the uploads
        return list(previewed.result)

    return _follow(request, client, jobs.start(_JOB, work))


@router.get("/{import_id}")
def files(request: Request, books: CurrentBooks, import_id: Id, offset: Number = 0) -> Response:
    """The files that a past import stored."""
    page = books.imports.files(import_id, offset, PAGE_SIZE)
    return render(request, "imports/files.html", import_id=import_id, page=page)


@router.get("/{import_id}/undo")
def ask_undo(request: Request, books: CurrentBooks, import_id: Id, file: Number = 0) -> Response:
    """The question before an import, or one of its files, is taken out."""
    books.imports.files(import_id, limit=1)
    return render(request, "imports/undo.html", import_id=import_id, file=file)


@router.post("/{import_id}/undo")
def undo(
    request: Request,
    client: CurrentClient,
    local: CurrentLocal,
    fields: Fields,
    import_id: Id,
    file: Number = 0,
) -> Response:
    """Take an import, or one of its files, out of the books."""
    undone = client.books.imports.undo(import_id, file or None, discard_decisions="discard" in fields)
    notice = local.gettext(
        "Removed. Files: {files}, lines: {lines}, journal entries: {entries}.",
        files=local.number(undone.files),
        lines=local.number(undone.lines),
        entries=local.number(undone.entries),
    )
    return redirect(request, f"{client.url}/import", notice)


def _follow(request: Request, client: CurrentClient, job: Job) -> Response:
    job.wait(_NO_PROGRESS_FOR)
    return redirect(request, f"{client.url}/import/run/{job.id}")


def _own(jobs: CurrentJobs, local: Local, job_id: str) -> Job:
    job = jobs.get(job_id)
    if job.kind != _JOB:
        raise NotFoundError(local.gettext("Not found"))
    return job


def _staged(job: Job, local: Local) -> Staged:
    if not isinstance(job.result, Staged):
        raise NotFoundError(local.gettext("These files have been imported already."))
    return job.result


def _listed(reports: Sequence[FileReport], offset: int) -> dict[str, Any]:
    """Files that need attention come first."""
    ordered = sorted(reports, key=lambda each: (_ATTENTION.index(each.outcome), not each.warnings))
    page = Page(tuple(ordered[offset : offset + PAGE_SIZE]), len(ordered), offset)
    return {"page": page, "outcomes": Counter(each.outcome for each in reports)}


def _choose(books: CurrentBooks, staged: Staged, fields: Fields) -> None:
    for number, group in enumerate(staged.layouts):
        choices = Choices(
            choice(fields.get(f"role-{number}"), FileRole) or "",
            choice(fields.get(f"date_order-{number}"), DateOrder) or "",
            choice(fields.get(f"decimal_mark-{number}"), DecimalMark) or "",
            _columns(group, rows_of(fields, *(f"{name}-{number}" for name in ("heading", "was", "field")))),
        )
        group.choose(books, choices)


def _columns(group: Group, rows: Sequence[tuple[str, ...]]) -> dict[str, str]:
    """The earlier choices and what the user has changed since. A field that lost its column is left out."""
    changed = [(heading, was, now) for heading, was, now in rows if was != now]
    chosen = {**group.choices.columns, **{was: "" for _, was, _ in changed}}
    chosen |= {now: heading for heading, _, now in changed}
    return {name: heading for name, heading in chosen.items() if name in group.fields}
