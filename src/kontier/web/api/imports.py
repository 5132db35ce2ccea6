"""Routes for importing files and single invoices, and for undoing imports."""

import datetime
from typing import Annotated

from fastapi import APIRouter, Depends, File, Form, Query, Response, UploadFile
from pydantic import Field

from kontier import Source
from kontier.domain.files import DateOrder, DecimalMark, FileRole, TableOptions
from kontier.domain.imports import Import, ImportedFile, ImportReport, Undone
from kontier.domain.invoices import Invoice, InvoiceLine, Party
from kontier.domain.stored import Page, StoredInvoice
from kontier.domain.typed_invoices import PaidBy, TypedFacts, TypedKind
from kontier.web.api.jobs import JOB_STARTED_RESPONSE, CurrentRunner
from kontier.web.api.values import (
    MAX_LINES,
    Amount,
    LongText,
    Paging,
    PathId,
    RequestBody,
    ShortText,
    WholeNumber,
)
from kontier.web.dependencies import CurrentBooks, UserName, read_upload

router = APIRouter()

_ColumnAssignment = Annotated[str, Field(max_length=1000, pattern=r"^[^=\x00]+=[^\x00]*$")]


async def _files(
    files: Annotated[list[UploadFile], File(description="Tables, e-invoices, PDFs or ZIP archives.")],
) -> list[Source]:
    return [await read_upload(file) for file in files]


async def _table_options(
    mapping: Annotated[
        list[_ColumnAssignment] | None,
        Form(alias="map", description="FIELD=HEADING, such as account=Sachkonto."),
    ] = None,
    date_order: Annotated[
        DateOrder | None, Form(description="How to read a date such as 01/02/2025.")
    ] = None,
    decimal_mark: Annotated[
        DecimalMark | None, Form(description="How to read an amount such as 1,234.")
    ] = None,
) -> TableOptions:
    pairs = (assignment.split("=", 1) for assignment in mapping or ())
    return TableOptions(
        {name.strip().lower(): heading.strip() for name, heading in pairs}, date_order, decimal_mark
    )


UploadedFiles = Annotated[list[Source], Depends(_files)]
TableOptionsForm = Annotated[TableOptions, Depends(_table_options)]


class SupplierBody(RequestBody):
    """Who issued an invoice. `creditor` is its personal account in the ledger."""

    name: ShortText
    vat_id: ShortText = ""
    tax_code: ShortText = ""
    iban: ShortText = ""
    creditor: ShortText = ""
    country: Annotated[str, Field(pattern="^([A-Za-z]{2})?$")] = ""


class LineBody(RequestBody):
    """One amount to book: net, and negative where it reduces the cost. `vat_rate` is a percentage."""

    description: LongText = ""
    amount: Amount
    area: ShortText = ""
    vat_rate: Amount | None = None
    cost_centre: ShortText = ""
    article: ShortText = ""
    quantity: Amount | None = None


class InvoiceBody(RequestBody):
    """An invoice that comes as data and not as a file.

    `payment_method` is for a receipt that was paid on the spot. `refers_to` holds the numbers of the invoices
    that it corrects or settles, and `prepaid` is gross. `reverse_charge` applies to the lines without VAT.
    """

    number: ShortText
    date: datetime.date
    supplier: SupplierBody
    lines: Annotated[list[LineBody], Field(min_length=1, max_length=MAX_LINES)]
    currency: Annotated[str, Field(pattern="^([A-Z]{3})?$")] = ""
    gross: Amount | None = None
    due_date: datetime.date | None = None
    kind: TypedKind = TypedKind.INVOICE
    payment_method: PaidBy | None = None
    refers_to: Annotated[list[ShortText], Field(max_length=MAX_LINES, default_factory=list)]
    prepaid: Amount | None = None
    period_start: datetime.date | None = None
    period_end: datetime.date | None = None
    reverse_charge: bool = False


@router.post("/imports", response_model=ImportReport, responses=JOB_STARTED_RESPONSE)
def import_files(
    books: CurrentBooks,
    user: UserName,
    runner: CurrentRunner,
    files: UploadedFiles,
    table: TableOptionsForm,
    role: Annotated[
        FileRole | None, Form(description="What the tables are, if not by their columns.")
    ] = None,
    keep_scans: Annotated[bool, Form(description="Keep plain PDFs and scans for typing in.")] = False,
    dry_run: Annotated[bool, Form(description="Report what would happen and store nothing.")] = False,
) -> ImportReport | Response:
    """Import files. One that cannot be read stops no other, so check each file's `outcome`."""
    return runner.run(
        "import",
        lambda progress: books.imports.add(
            files,
            role,
            columns=table.columns,
            date_order=table.date_order,
            decimal_mark=table.decimal_mark,
            keep_scans=keep_scans,
            dry_run=dry_run,
            user=user,
            progress=progress,
        ),
    )


@router.get("/imports")
def list_imports(books: CurrentBooks, paging: Paging) -> Page[Import]:
    """Past imports, newest first."""
    return books.imports.list(paging.offset, paging.limit)


@router.get("/imports/{import_id}/files")
def list_imported_files(books: CurrentBooks, import_id: PathId, paging: Paging) -> Page[ImportedFile]:
    """The files that an import stored."""
    return books.imports.files(import_id, paging.offset, paging.limit)


@router.delete("/imports/{import_id}")
def undo_import(
    books: CurrentBooks,
    import_id: PathId,
    file_id: Annotated[WholeNumber | None, Query(description="Remove only this file.")] = None,
    discard_decisions: Annotated[bool, Query(description="Also remove lines that people decided.")] = False,
) -> Undone:
    """Remove an import. Whatever another imported file holds too stays."""
    return books.imports.undo(import_id, file_id, discard_decisions=discard_decisions)


@router.post("/invoices", status_code=201)
def add_invoice(books: CurrentBooks, user: UserName, body: InvoiceBody) -> StoredInvoice:
    """Store one invoice as open lines. Sending it again is a conflict, so a retry never doubles it."""
    lines = tuple(InvoiceLine(**dict(line)) for line in body.lines)
    header_fields = body.model_dump(include={"number", "date", "currency", "gross", "due_date"})
    invoice = Invoice(supplier=Party(**dict(body.supplier)), lines=lines, **header_fields)
    period = body.period_start, body.period_end
    facts = TypedFacts(
        body.kind, body.payment_method, body.refers_to, body.prepaid, *period, body.reverse_charge
    )
    return books.lines.enter(facts.added_to(invoice), user=user)
