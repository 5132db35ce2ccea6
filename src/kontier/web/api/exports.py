"""Routes for exporting entries to the ledger in batches."""

import datetime

from fastapi import APIRouter, Response
from pydantic import Field

from kontier.domain.exports import (
    Batch,
    Export,
    ExportCheck,
    ExportFormat,
    ExportOptions,
    RestoreQuestion,
    Withdrawal,
)
from kontier.domain.stored import Page
from kontier.web.api.jobs import JOB_STARTED_RESPONSE, CurrentRunner
from kontier.web.api.ledger import FILE_RESPONSE
from kontier.web.api.values import Amount, Paging, PathId, RequestBody, ShortText, WholeNumber
from kontier.web.dependencies import CurrentBooks, CurrentVisitor, UserName
from kontier.web.downloads import download

router = APIRouter(prefix="/exports")


class ExportBody(RequestBody):
    """What to export. The last five fields override the DATEV settings, and are kept."""

    format: ExportFormat | None = None
    """Without one, that of the last batch; at first DATEV if the books know a DATEV client, else Excel."""
    until: datetime.date | None = None
    originals: bool = False
    """Add the original files."""
    vat_rate: Amount | None = None
    """For lines that have neither a rate nor a tax key."""
    exchange_rates: dict[ShortText, Amount] = Field(default_factory=dict, max_length=200)
    """Units of each currency for one of the ledger's, for invoices without a rate of their own."""
    first_creditor: WholeNumber | None = None
    adviser: WholeNumber | None = None
    client: WholeNumber | None = None
    fiscal_year_start: datetime.date | None = None
    account_length: WholeNumber | None = None
    chart: ShortText | None = None


class ResumeBody(RequestBody):
    """What went out since the backup that the books were restored from."""

    last_batch: WholeNumber
    """The number of the last batch that went out, or 0."""
    checked: bool = False
    """The invoices of batches that the books do not know are in the imported journal, or excluded."""
    take_over: bool = False
    """For an admin: retire the client's other books that are in use, and take over their batches."""


@router.get("/resume")
def restore_question(books: CurrentBooks) -> RestoreQuestion | None:
    """What must be answered before restored books export again, if anything."""
    return books.backups.question()


@router.post("/resume", status_code=204)
def resume_exporting(books: CurrentBooks, visitor: CurrentVisitor, body: ResumeBody) -> None:
    """Let restored books export again."""
    books.backups.resume(body.last_batch, checked=body.checked, take_over=body.take_over and visitor.admin)


@router.post("/check")
def check_export(books: CurrentBooks, body: ExportBody) -> ExportCheck:
    """What an export would take, what it would hold back and why. Changes nothing."""
    return books.exports.check(ExportOptions(**dict(body)))


@router.post("", response_model=Export, responses=JOB_STARTED_RESPONSE)
def export(books: CurrentBooks, user: UserName, runner: CurrentRunner, body: ExportBody) -> Export | Response:
    """Record a batch of everything that passes the check. Each line goes out once."""
    options = ExportOptions(**dict(body))
    return runner.run(
        "export", lambda progress: books.exports.write(None, options, user=user, progress=progress)
    )


@router.get("")
def list_batches(books: CurrentBooks, paging: Paging) -> Page[Batch]:
    """Batches, newest first."""
    return books.exports.list(paging.offset, paging.limit)


@router.get("/{batch_id}/file", response_class=Response, responses=FILE_RESPONSE)
def download_batch(books: CurrentBooks, batch_id: PathId) -> Response:
    """A batch as it first went out: one file, or a ZIP archive if it has several."""
    return download(books.exports.download(batch_id))


@router.post("/{batch_id}/withdraw")
def withdraw_batch(books: CurrentBooks, batch_id: PathId) -> Withdrawal:
    """Take back a batch that the ledger has not kept, so that its lines can change and go out anew.

    An import of its own files is undone. It is refused while the ledger's journal books all its invoices, or
    a later batch takes one back.
    """
    return books.exports.withdraw(batch_id)
