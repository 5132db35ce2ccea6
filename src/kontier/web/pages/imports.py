"""The import pages: uploading files, previewing how tables are read, the outcome, and past imports."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from fastapi import APIRouter, Request, Response

from kontier.books.importing.staging import (
    LayoutChoices,
    StagedFiles,
    StagedImport,
    contains_tables,
    stage_import,
)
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
    FormFields,
    Uploads,
    UserName,
)
from kontier.web.jobs import Job
from kontier.web.pages.form_values import read_option, read_rows
from kontier.web.pages.localizer import CurrentLocalizer
from kontier.web.pages.parameters import PathId, QueryNumber
from kontier.web.pages.rendering import PAGE_SIZE, error_page, redirect, render

router = APIRouter(prefix=CLIENT_PATH + "/import")
_JOB = "import page"
_WAIT_SECONDS = 0.5
"""Work that ends within this many seconds shows its result at once."""
_OUTCOMES_BY_URGENCY = (
    FileOutcome.UNREADABLE,
    FileOutcome.NOT_AN_INVOICE,
    FileOutcome.WAITING,
    FileOutcome.DUPLICATE,
    FileOutcome.IMPORTED,
)


@router.get("")
def show_page(request: Request, books: CurrentBooks, jobs: CurrentJobs, offset: QueryNumber = 0) -> Response:
    """Show the drop zone for files, and past imports."""
    running = [job for job in jobs.running() if job.kind == _JOB]
    return render(request, "imports/start.html", page=books.imports.list(offset, PAGE_SIZE), running=running)


@router.post("")
def upload_files(
    request: Request,
    client: CurrentClient,
    jobs: CurrentJobs,
    uploads: Uploads,
    user: UserName,
) -> Response:
    """Start importing the files. If any is a table, all are staged for a preview first."""
    if not uploads:
        raise InputError("form.no_files")
    books = client.books

    def run_import(progress: Progress) -> StagedImport | Sequence[FileReport]:
        if contains_tables(uploads):
            return stage_import(books.imports, uploads, progress)
        return books.imports.add(uploads, keep_scans=True, user=user, progress=progress).files

    return _redirect_to_job(request, client, jobs.start(_JOB, run_import))


@router.get("/run/{job_id}")
def show_job(
    request: Request,
    books: CurrentBooks,
    jobs: CurrentJobs,
    local: CurrentLocalizer,
    job_id: str,
    offset: QueryNumber = 0,
) -> Response:
    """Show an import's progress, and then its preview or its outcome."""
    job = _import_job(jobs, job_id)
    if not job.finished:
        return render(
            request, "waiting.html", job=job, title=local.gettext("Reading your files"), section="import"
        )
    if job.problem:
        return error_page(request, job.problem, 409)
    if isinstance(job.result, StagedImport):
        other_reports = [*job.result.unopened, *job.result.other_files.reports]
        return render(
            request,
            "imports/preview.html",
            job=job,
            staged=job.result,
            **_reports_context(other_reports, offset),
        )
    return render(
        request,
        "imports/outcome.html",
        open_lines=books.lines.counts()[LineState.OPEN],
        unreconciled=books.reconciliation.overview().waiting,
        **_reports_context(job.result, offset),
    )


@router.post("/run/{job_id}/preview")
def update_preview(
    request: Request, books: CurrentBooks, jobs: CurrentJobs, fields: FormFields, job_id: str
) -> Response:
    """Show how the tables would be read with the user's choices."""
    staged = _staged_import(_import_job(jobs, job_id))
    with staged.lock:
        _apply_choices(books, staged, fields)
    return render(request, "imports/layouts.html", staged=staged)


@router.post("/run/{job_id}")
def confirm_import(
    request: Request,
    client: CurrentClient,
    jobs: CurrentJobs,
    fields: FormFields,
    user: UserName,
    job_id: str,
) -> Response:
    """Import the previewed files. While a table needs a choice, the preview stays."""
    books, preview_job = client.books, _import_job(jobs, job_id)
    staged = _staged_import(preview_job)
    with staged.lock:
        _apply_choices(books, staged, fields)
        staged.require_choices()

    def run_import(progress: Progress) -> Sequence[FileReport]:
        with staged.lock:
            preview_job.result = list(staged.commit(books.imports, user, progress))  # lets go of the uploads
        return list(preview_job.result)

    return _redirect_to_job(request, client, jobs.start(_JOB, run_import))


@router.get("/{import_id}")
def list_files(request: Request, books: CurrentBooks, import_id: PathId, offset: QueryNumber = 0) -> Response:
    """List the files that a past import stored, and those that it could not read."""
    page = books.imports.files(import_id, offset, PAGE_SIZE)
    unreadable = books.unreadable.list(import_id, dismissed=None, limit=PAGE_SIZE)
    return render(request, "imports/files.html", import_id=import_id, page=page, unreadable=unreadable)


@router.get("/{import_id}/undo")
def confirm_undo(request: Request, books: CurrentBooks, import_id: PathId, file: QueryNumber = 0) -> Response:
    """Ask for confirmation before an import, or one of its files, is removed."""
    books.imports.files(import_id, limit=1)
    return render(request, "imports/undo.html", import_id=import_id, file=file)


@router.post("/{import_id}/undo")
def undo_import(
    request: Request,
    client: CurrentClient,
    local: CurrentLocalizer,
    fields: FormFields,
    import_id: PathId,
    file: QueryNumber = 0,
) -> Response:
    """Take an import, or one of its files, out of the books."""
    undone = client.books.imports.undo(import_id, file or None, discard_decisions="discard" in fields)
    notice = local.gettext(
        "Removed. Files: {files}, lines: {lines}, journal entries: {entries}.",
        files=undone.files,
        lines=undone.lines,
        entries=undone.entries,
    )
    return redirect(request, f"{client.url}/import", notice)


def _redirect_to_job(request: Request, client: CurrentClient, job: Job) -> Response:
    job.wait(_WAIT_SECONDS)
    return redirect(request, f"{client.url}/import/run/{job.id}")


def _import_job(jobs: CurrentJobs, job_id: str) -> Job:
    job = jobs.get(job_id)
    if job.kind != _JOB:
        raise NotFoundError("page.import_not_found")
    return job


def _staged_import(job: Job) -> StagedImport:
    if not isinstance(job.result, StagedImport):
        raise NotFoundError("page.already_imported")
    return job.result


def _reports_context(reports: Sequence[FileReport], offset: int) -> dict[str, Any]:
    """The template's values for a page of file reports. Files that need attention come first."""
    ordered = sorted(
        reports, key=lambda report: (_OUTCOMES_BY_URGENCY.index(report.outcome), not report.warnings)
    )
    page = Page(tuple(ordered[offset : offset + PAGE_SIZE]), len(ordered), offset)
    return {"page": page, "outcomes": Counter(report.outcome for report in reports)}


def _apply_choices(books: CurrentBooks, staged: StagedImport, fields: FormFields) -> None:
    for number, group in enumerate(staged.layouts):
        choices = LayoutChoices(
            read_option(fields.get(f"role-{number}"), FileRole) or "",
            read_option(fields.get(f"date_order-{number}"), DateOrder) or "",
            read_option(fields.get(f"decimal_mark-{number}"), DecimalMark) or "",
            _chosen_columns(
                group, read_rows(fields, *(f"{name}-{number}" for name in ("heading", "was", "field")))
            ),
        )
        group.apply_choices(books.imports, choices)
        group.leave_unreadable = f"leave-{number}" in fields


def _chosen_columns(group: StagedFiles, rows: Sequence[tuple[str, ...]]) -> dict[str, str]:
    """The heading for each field: earlier choices, then changes. It is blank if the field lost its column."""
    changed = [
        (heading, old_field, new_field) for heading, old_field, new_field in rows if old_field != new_field
    ]
    chosen = {**group.choices.columns, **{old_field: "" for _, old_field, _ in changed}}
    chosen |= {new_field: heading for heading, _, new_field in changed}
    return {name: heading for name, heading in chosen.items() if name in group.fields}
