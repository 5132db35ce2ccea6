"""The reconciliation pages: running it, its open questions, and assigning an invoice's lines by hand."""

from collections.abc import Callable

from fastapi import APIRouter, Request, Response

from kontier import Books
from kontier.domain.problems import ConflictError, Problem
from kontier.domain.reconciliation import InvoiceState, Status
from kontier.web.dependencies import (
    CLIENT_PATH,
    CurrentBooks,
    CurrentClient,
    CurrentJobs,
    FormFields,
    UserName,
)
from kontier.web.pages.form_values import read_option
from kontier.web.pages.parameters import PathId, QueryNumber
from kontier.web.pages.rendering import PAGE_SIZE, redirect, render
from kontier.wording.reconciliation import verdict

router = APIRouter(prefix=CLIENT_PATH + "/reconcile")
_JOB = "reconcile page"
_PAGE = "reconcile/invoice.html"


@router.get("")
def show_overview(
    request: Request, books: CurrentBooks, jobs: CurrentJobs, show: str = "", offset: QueryNumber = 0
) -> Response:
    """Show the counts, and the list of invoices, questions or entries that `show` names."""
    reconciliation, counts = books.reconciliation, books.reconciliation.overview()
    show = show or ("questions" if counts.questions else "all")
    list_functions: dict[str, Callable[[int, int], object]] = {
        "questions": reconciliation.questions,
        "no-entry": reconciliation.invoices_without_entry,
        "no-invoice": reconciliation.entries_without_invoice,
    }
    page = (
        list_functions[show](offset, PAGE_SIZE)
        if show in list_functions
        else reconciliation.invoices(read_option(show, Status), offset, PAGE_SIZE)
    )
    job = jobs.latest(_JOB)
    return render(
        request, "reconcile/overview.html", counts=counts, show=show, page=page, job=job, verdict=verdict
    )


@router.post("")
def start_reconciliation(request: Request, client: CurrentClient, jobs: CurrentJobs) -> Response:
    """Start reconciling, unless this person's last run is still going."""
    reconciliation, job = client.books.reconciliation, jobs.latest(_JOB)
    if not job or job.finished:
        job = jobs.start(_JOB, lambda progress: reconciliation.run(progress=progress).rounds)
    job.wait(0.5)
    return redirect(request, f"{client.url}/reconcile")


@router.get("/{invoice_id}")
def show_invoice(request: Request, books: CurrentBooks, invoice_id: PathId) -> Response:
    """Show an invoice's lines beside the journal's totals."""
    return _render_invoice(request, books, _PAGE, books.reconciliation.invoice(invoice_id))


@router.post("/{invoice_id}/answer")
def assign_line(
    request: Request,
    books: CurrentBooks,
    fields: FormFields,
    user: UserName,
    invoice_id: PathId,
    line: QueryNumber,
    revision: QueryNumber,
) -> Response:
    """Assign a line to an account, or reopen it if none is given. The rest of the invoice is solved again."""
    reconciliation, problem = books.reconciliation, None
    try:
        if account := fields.get("account"):
            state = reconciliation.answer(line, account, revision=revision, user=user).state
        else:
            books.review.reopen(line, revision=revision, user=user)
            state = reconciliation.invoice(invoice_id)
    except ConflictError as conflict:
        state, problem = reconciliation.invoice(invoice_id), conflict.problem
    return _render_invoice(request, books, "reconcile/sides.html", state, problem)


def _next_invoice_id(books: Books, invoice_id: int) -> int:
    """The invoice after this one in the list of questions, or else the list's first other one, or 0."""
    limit = PAGE_SIZE
    while True:
        page = books.reconciliation.questions(limit=limit)
        ids = list(dict.fromkeys(question.line.invoice_id for question in page.items))
        if invoice_id in ids[:-1]:
            return ids[ids.index(invoice_id) + 1]
        if limit >= page.total:
            return next((other for other in ids if other != invoice_id), 0)
        limit *= 8


def _render_invoice(
    request: Request, books: Books, template: str, state: InvoiceState, problem: Problem | None = None
) -> Response:
    next_invoice_id = _next_invoice_id(books, state.invoice.id) if template == _PAGE else 0
    return render(
        request, template, state=state, next_invoice_id=next_invoice_id, problem=problem, verdict=verdict
    )
