"""Invoices beside the journal's totals: the run, what is left to answer, and the answers."""

from collections.abc import Callable

from fastapi import APIRouter, Request, Response

from kontier import Books
from kontier.domain.problems import ConflictError, Problem
from kontier.domain.reconciliation import InvoiceState, Status
from kontier.web.dependencies import CLIENT_PATH, CurrentBooks, CurrentClient, CurrentJobs, Fields, UserName
from kontier.web.pages.filters import Id, Number
from kontier.web.pages.rendering import PAGE_SIZE, redirect, render
from kontier.web.pages.typed import choice
from kontier.wording.reconciliation import verdict

router = APIRouter(prefix=CLIENT_PATH + "/reconcile")
_JOB = "reconcile page"


@router.get("")
def overview(
    request: Request, books: CurrentBooks, jobs: CurrentJobs, show: str = "", offset: Number = 0
) -> Response:
    """The counts, and one of the lists behind them."""
    work, counts = books.reconciliation, books.reconciliation.overview()
    show = show or ("questions" if counts.questions else "all")
    lists: dict[str, Callable[[int, int], object]] = {
        "questions": work.questions,
        "no-entry": work.invoices_without_entry,
        "no-invoice": work.entries_without_invoice,
    }
    page = (
        lists[show](offset, PAGE_SIZE)
        if show in lists
        else work.invoices(choice(show, Status), offset, PAGE_SIZE)
    )
    job = jobs.latest(_JOB)
    return render(
        request, "reconcile/overview.html", counts=counts, show=show, page=page, job=job, verdict=verdict
    )


@router.post("")
def run(request: Request, client: CurrentClient, jobs: CurrentJobs) -> Response:
    """Start a run, unless this person's last one is still going."""
    work, job = client.books.reconciliation, jobs.latest(_JOB)
    if not job or job.finished:
        job = jobs.start(_JOB, lambda progress: work.run(progress=progress).rounds)
    job.wait(0.5)
    return redirect(request, f"{client.url}/reconcile")


@router.get("/{invoice_id}")
def invoice(request: Request, books: CurrentBooks, invoice_id: Id) -> Response:
    """The lines on one side and the journal's totals on the other."""
    return _show(request, books, "reconcile/invoice.html", books.reconciliation.invoice(invoice_id))


@router.post("/{invoice_id}/answer")
def answer(
    request: Request,
    books: CurrentBooks,
    fields: Fields,
    user: UserName,
    invoice_id: Id,
    line: Number,
    revision: Number,
) -> Response:
    """Pin a line to an account, or without one, release it. The rest of the invoice is solved again."""
    work, problem = books.reconciliation, None
    try:
        if account := fields.get("account"):
            state = work.answer(line, account, revision=revision, user=user).state
        else:
            books.review.reopen(line, revision=revision, user=user)
            state = work.refresh(invoice_id)
    except ConflictError as conflict:
        state, problem = work.invoice(invoice_id), conflict.problem
    return _show(request, books, "reconcile/sides.html", state, problem)


def _show(
    request: Request, books: Books, template: str, state: InvoiceState, problem: Problem | None = None
) -> Response:
    asked = books.reconciliation.questions(limit=len(state.lines) + 1).items
    following = next((each.line.invoice_id for each in asked if each.line.invoice_id != state.invoice.id), 0)
    return render(request, template, state=state, following=following, problem=problem, verdict=verdict)
