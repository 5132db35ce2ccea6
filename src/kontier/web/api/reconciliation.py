"""Routes for reconciliation, which works out each line's account from the journal's totals."""

from fastapi import APIRouter, Response

from kontier.domain.progress import Progress
from kontier.domain.reconciliation import (
    Answered,
    InvoiceState,
    InvoiceSummary,
    Overview,
    Question,
    Solver,
    Status,
)
from kontier.domain.stored import Page
from kontier.web.api.jobs import JOB_STARTED_RESPONSE, CurrentRunner
from kontier.web.api.review import RevisionBody
from kontier.web.api.values import Paging, PathId, ShortText
from kontier.web.dependencies import CurrentBooks, UserName

router = APIRouter(prefix="/reconciliation")


class AnswerBody(RevisionBody):
    """The account that an ambiguous line belongs on, out of those in its journal entry."""

    account: ShortText


@router.post("", response_model=Overview, responses=JOB_STARTED_RESPONSE)
def reconcile(
    books: CurrentBooks, runner: CurrentRunner, solver: Solver = Solver.DEFAULT
) -> Overview | Response:
    """Work out the lines of every invoice that has a journal entry, and book the certain and likely ones."""

    def work(progress: Progress) -> Overview:
        books.reconciliation.run(solver, progress)
        return books.reconciliation.overview()

    return runner.run("reconciliation", work)


@router.get("")
def get_reconciliation(books: CurrentBooks) -> Overview:
    """Where reconciliation stands."""
    return books.reconciliation.overview()


@router.get("/invoices")
def list_reconciled_invoices(
    books: CurrentBooks, paging: Paging, status: Status | None = None
) -> Page[InvoiceSummary]:
    """The reconciled invoices, unmatched ones first and then the ambiguous."""
    return books.reconciliation.invoices(status, paging.offset, paging.limit)


@router.get("/invoices/{invoice_id}")
def get_reconciled_invoice(books: CurrentBooks, invoice_id: PathId) -> InvoiceState:
    """One invoice's lines beside its journal totals, with each line's account, probability and status."""
    return books.reconciliation.invoice(invoice_id)


@router.get("/questions")
def list_questions(books: CurrentBooks, paging: Paging) -> Page[Question]:
    """The ambiguous lines, in order of how many lines one answer would settle."""
    return books.reconciliation.questions(paging.offset, paging.limit)


@router.post("/lines/{line_id}/answer")
def answer_question(books: CurrentBooks, user: UserName, line_id: PathId, answer: AnswerBody) -> Answered:
    """Pin a line to an account, and solve the rest of its invoice again."""
    return books.reconciliation.answer(line_id, answer.account, revision=answer.revision, user=user)
