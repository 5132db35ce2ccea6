"""Suspected misbookings. A check takes long, so its result is kept with its job while people work it off."""

from copy import copy
from dataclasses import replace

from fastapi import APIRouter, Request, Response

from kontier import Books
from kontier.domain.audit import Audit, AuditFinding
from kontier.domain.stored import Page
from kontier.report.findings import reasons
from kontier.web.dependencies import CurrentBooks, CurrentClient, CurrentJobs, UserName
from kontier.web.pages.filters import Id, Number
from kontier.web.pages.knowledge.tabs import back
from kontier.web.pages.local import CurrentLocal
from kontier.web.pages.rendering import redirect, render

router = APIRouter(prefix="/audit")
_JOB = "audit"
_FINDINGS = 20


@router.get("")
def findings(request: Request, books: CurrentBooks, jobs: CurrentJobs, offset: Number = 0) -> Response:
    """The last check's findings, without the lines that have been rebooked since."""
    job = copy(jobs.latest(_JOB))  # so that it does not finish while the page is being made
    audit = job.result if job else None
    standing = _standing(books, audit) if audit else []
    offset = offset if offset < len(standing) else 0
    page = Page(tuple(standing[offset : offset + _FINDINGS]), len(standing), offset)
    return render(
        request, "knowledge/audit.html", job=job, audit=audit, page=page, size=_FINDINGS, reasons=reasons
    )


@router.post("")
def check(request: Request, client: CurrentClient, jobs: CurrentJobs) -> Response:
    """Start a check, unless one is running."""
    if not any(job.kind == _JOB for job in jobs.running()):
        jobs.start(_JOB, lambda progress: client.books.evaluation.audit(progress=progress))
    return redirect(request, f"{client.url}/knowledge/audit")


@router.post("/{line_id}/confirm")
def confirm(
    request: Request, client: CurrentClient, jobs: CurrentJobs, local: CurrentLocal, line_id: Id
) -> Response:
    """Say that a line is booked rightly."""
    client.books.evaluation.confirm([line_id])
    if (job := jobs.latest(_JOB)) and (audit := job.result):
        job.result = replace(
            audit, findings=tuple(each for each in audit.findings if each.line.id != line_id)
        )
    return back(
        request, client, "/audit", local.gettext("The line stays as it is, and will not be listed again.")
    )


@router.post("/{line_id}/rebook")
def rebook(
    request: Request,
    client: CurrentClient,
    local: CurrentLocal,
    user: UserName,
    line_id: Id,
    account: str,
    revision: Number = 0,
) -> Response:
    """Move a line to the account that the rest of the history speaks for."""
    client.books.review.decide(line_id, account, revision=revision, user=user)
    said = local.gettext("Rebooked to {account} in Kontier. Correct it in the ledger too.", account=account)
    return back(request, client, "/audit", said)


def _standing(books: Books, audit: Audit) -> list[AuditFinding]:
    current = {
        each.line.id: each.line for each in books.lines.by_ids(each.line.id for each in audit.findings)
    }
    return [
        replace(each, line=line)
        for each in audit.findings
        if (line := current.get(each.line.id)) and line.account == each.line.account
    ]
