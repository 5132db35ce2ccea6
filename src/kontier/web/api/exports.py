"""Batches of confirmed lines for the ledger."""

import datetime

from fastapi import APIRouter, Response
from pydantic import Field

from kontier.domain.exports import Batch, Export, ExportCheck, ExportFormat, ExportOptions
from kontier.domain.stored import Page
from kontier.web.api.jobs import ACCEPTED, Runner
from kontier.web.api.ledger import A_FILE
from kontier.web.api.values import Amount, Body, Id, Number, Window, Word
from kontier.web.dependencies import CurrentBooks, UserName
from kontier.web.downloads import download

router = APIRouter(prefix="/exports")


class ExportBody(Body):
    """What to export. The last five fields override the DATEV settings, and are kept."""

    format: ExportFormat | None = None
    """Without one, that of the last batch; at first DATEV if the books know a DATEV client, else Excel."""
    until: datetime.date | None = None
    originals: bool = False
    """Add the original files."""
    vat_rate: Amount | None = None
    """For lines that have neither a rate nor a tax key."""
    exchange_rates: dict[Word, Amount] = Field(default_factory=dict, max_length=200)
    """Units of each currency for one of the ledger's."""
    first_creditor: Number | None = None
    adviser: Number | None = None
    client: Number | None = None
    fiscal_year_start: datetime.date | None = None
    account_length: Number | None = None
    chart: Word | None = None


@router.post("/check")
def check_export(books: CurrentBooks, wishes: ExportBody) -> ExportCheck:
    """What an export would take, what it would hold back and why. Changes nothing."""
    return books.exports.check(ExportOptions(**dict(wishes)))


@router.post("", response_model=Export, responses=ACCEPTED)
def export(books: CurrentBooks, user: UserName, runner: Runner, wishes: ExportBody) -> Export | Response:
    """Record a batch of everything that passes the check. Each line goes out once."""
    options = ExportOptions(**dict(wishes))
    return runner.run(
        "export", lambda progress: books.exports.write(None, options, user=user, progress=progress)
    )


@router.get("")
def list_batches(books: CurrentBooks, window: Window) -> Page[Batch]:
    """Batches, newest first."""
    return books.exports.list(window.offset, window.limit)


@router.get("/{batch_id}/file", response_class=Response, responses=A_FILE)
def download_batch(books: CurrentBooks, batch_id: Id) -> Response:
    """A batch as it first went out: one file, or a ZIP archive if it has several."""
    return download(books.exports.download(batch_id))


@router.post("/{batch_id}/withdraw")
def withdraw_batch(books: CurrentBooks, batch_id: Id) -> Batch:
    """Take back a batch that the ledger has not kept, so that its lines can change and go out anew."""
    return books.exports.withdraw(batch_id)
