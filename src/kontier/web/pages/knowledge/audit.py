"""The tab for suspected misbookings.

An audit takes long, so its result stays with its job while people work through the findings.
"""

from copy import copy
from dataclasses import replace

from fastapi import APIRouter, Request, Response

from kontier import Books
from kontier.domain.audit import Audit, AuditFinding
from kontier.domain.stored import Page
from kontier.report.findings import reasons
from kontier.web.dependencies import CurrentBooks, CurrentClient, CurrentJobs, UserName
from kontier.web.pages.knowledge.tabs import redirect_to_tab
from kontier.web.pages.localizer import CurrentLocalizer
from kontier.web.pages.parameters import PathId, QueryNumber
from kontier.web.pages.rendering import redirect, render

router = APIRouter(prefix="/audit")
_JOB = "audit"
_FINDINGS_PER_PAGE = 20


@router.get("")
def list_findings(
    request: Request, books: CurrentBooks, jobs: CurrentJobs, offset: QueryNumber = 0
) -> Response:
    """List the last audit's findings, without the lines that have been rebooked since."""
    job = copy(jobs.latest(_JOB))  # so that it does not finish while the page is being made
    audit = job.result if job else None
    unresolved = _unresolved_findings(books, audit) if audit else []
    offset = offset if offset < len(unresolved) else 0
    page = Page(tuple(unresolved[offset : offset + _FINDINGS_PER_PAGE]), len(unresolved), offset)
    return render(
        request,
        "knowledge/audit.html",
        job=job,
        audit=audit,
        page=page,
        size=_FINDINGS_PER_PAGE,
        reasons=reasons,
    )


@router.post("")
def start_audit(request: Request, client: CurrentClient, jobs: CurrentJobs) -> Response:
    """Start an audit, unless one is running."""
    if not any(job.kind == _JOB for job in jobs.running()):
        jobs.start(_JOB, lambda progress: client.books.evaluation.audit(progress=progress))
    return redirect(request, f"{client.url}/knowledge/audit")


@router.post("/{line_id}/confirm")
def confirm_booking(
    request: Request, client: CurrentClient, jobs: CurrentJobs, local: CurrentLocalizer, line_id: PathId
) -> Response:
    """Record that a line is booked correctly, and drop its finding."""
    client.books.evaluation.confirm([line_id])
    if (job := jobs.latest(_JOB)) and (audit := job.result):
        job.result = replace(
            audit, findings=tuple(finding for finding in audit.findings if finding.line.id != line_id)
        )
    return redirect_to_tab(
        request, client, "/audit", local.gettext("The line stays as it is, and will not be listed again.")
    )


@router.post("/{line_id}/rebook")
def rebook_line(
    request: Request,
    client: CurrentClient,
    local: CurrentLocalizer,
    user: UserName,
    line_id: PathId,
    account: str,
    revision: QueryNumber = 0,
) -> Response:
    """Move a line to the account that the audit suggests."""
    client.books.review.decide(line_id, account, revision=revision, user=user)
    notice = local.gettext("Rebooked to {account} in Kontier. Correct it in the ledger too.", account=account)
    return redirect_to_tab(request, client, "/audit", notice)


def _unresolved_findings(books: Books, audit: Audit) -> list[AuditFinding]:
    """The findings whose lines are still on the account that they had during the audit."""
    current_lines = {
        stored.line.id: stored.line
        for stored in books.lines.by_ids(finding.line.id for finding in audit.findings)
    }
    return [
        replace(finding, line=line)
        for finding in audit.findings
        if (line := current_lines.get(finding.line.id)) and line.account == finding.line.account
    ]
