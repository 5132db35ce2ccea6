"""The tab for suspected misbookings."""

from copy import copy

from fastapi import APIRouter, Request, Response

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
    """List the last audit's findings, without the lines that have been rebooked or confirmed since."""
    job = copy(jobs.latest(_JOB))  # so that it does not finish while the page is being made
    audit = books.findings.open()
    unresolved = audit.findings if audit else ()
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
        books = client.books
        jobs.start(_JOB, lambda progress: books.findings.keep(books.evaluation.audit(progress=progress)))
    return redirect(request, f"{client.url}/knowledge/audit")


@router.post("/{line_id}/confirm")
def confirm_booking(
    request: Request, client: CurrentClient, local: CurrentLocalizer, user: UserName, line_id: PathId
) -> Response:
    """Record that a line is booked correctly, and drop its finding."""
    client.books.findings.confirm(line_id, user=user)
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
    client.books.findings.rebook(line_id, account, revision=revision, user=user)
    notice = local.gettext("Rebooked to {account} in Kontier. Correct it in the ledger too.", account=account)
    return redirect_to_tab(request, client, "/audit", notice)
