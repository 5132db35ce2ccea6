"""Routes for looking up lines, invoices, original files, accounts and suppliers, and correcting accounts."""

from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Annotated, Any

from fastapi import APIRouter, Response
from pydantic import Field

from kontier.domain.accounts import ClassifiedAccount
from kontier.domain.charts import AccountKind
from kontier.domain.review import Step
from kontier.domain.stored import LineState, Page, StoredInvoice, StoredLine
from kontier.domain.suppliers import Supplier
from kontier.web.api.values import (
    Amount,
    LineFilterQuery,
    Paging,
    PathId,
    RequestBody,
    ShortText,
    WholeNumber,
)
from kontier.web.dependencies import CurrentBooks, UserName
from kontier.web.downloads import download

router = APIRouter()

FILE_RESPONSE: dict[int | str, dict[str, Any]] = {
    200: {
        "description": "The file. Content-Disposition has its name.",
        "content": {"application/octet-stream": {}},
    }
}


class AccountCorrectionBody(RequestBody):
    """What a person says of an account. Null takes an earlier correction back."""

    number: ShortText
    kind: AccountKind | None = None
    deductible: Amount | None = None
    """The share of VAT, from 0 to 1, that purchases on the account deduct."""


class MergeBody(RequestBody):
    """The ids of the suppliers that go. With `preview`, nothing is stored."""

    others: Annotated[list[WholeNumber], Field(max_length=100)]
    preview: bool = False


@dataclass(frozen=True, slots=True)
class MergeOutcome:
    """The supplier that stays, and for each other what its merge does and what else it affects."""

    supplier: Supplier
    sentences: tuple[str, ...]


@router.get("/counts")
def count_lines(books: CurrentBooks) -> dict[LineState, int]:
    """How many lines are in each state."""
    return dict(books.lines.counts())


@router.get("/lines")
def list_lines(
    books: CurrentBooks, line_filter: LineFilterQuery, paging: Paging, state: LineState | None = None
) -> Page[StoredLine]:
    """Stored lines, in the order in which their invoices arrived."""
    return books.lines.find(replace(line_filter, state=state), paging.offset, paging.limit)


@router.get("/lines/totals")
def total_lines(
    books: CurrentBooks, line_filter: LineFilterQuery, state: LineState | None = None
) -> dict[str, Decimal]:
    """By currency, the sum of the lines that pass the filter."""
    return dict(books.lines.totals(replace(line_filter, state=state)))


@router.get("/lines/{line_id}")
def get_line(books: CurrentBooks, line_id: PathId) -> StoredLine:
    """One stored line."""
    return books.lines.get(line_id)


@router.get("/invoices/{invoice_id}")
def get_invoice(books: CurrentBooks, invoice_id: PathId) -> StoredInvoice:
    """An invoice with all its lines."""
    return books.lines.invoice(invoice_id)


@router.get("/files/{file_id}", response_class=Response, responses=FILE_RESPONSE)
def download_original(books: CurrentBooks, file_id: PathId) -> Response:
    """An e-invoice, PDF or scan, byte for byte as it came."""
    return download(books.lines.original(file_id))


@router.get("/accounts")
def list_accounts(
    books: CurrentBooks, paging: Paging, text: ShortText = "", include_closed: bool = False
) -> Page[ClassifiedAccount]:
    """The chart of accounts, or the accounts with the words of `text`, the closest first."""
    matches = books.accounts.search(text, None, include_closed=include_closed)
    return paging.page_of(books.accounts.classify(matches))


@router.post("/accounts/corrections")
def correct_account(books: CurrentBooks, user: UserName, body: AccountCorrectionBody) -> ClassifiedAccount:
    """Correct an account's kind or its deductible share of VAT. A field that is left out stays as it is."""
    if "deductible" in body.model_fields_set:
        books.accounts.set_deductible(body.number, body.deductible, user=user)
    if "kind" in body.model_fields_set:
        books.accounts.set_kind(body.number, body.kind, user=user)
    return books.accounts.classify([books.accounts.get(body.number)])[0]


@router.get("/suppliers")
def list_suppliers(books: CurrentBooks, paging: Paging, text: ShortText = "") -> Page[Supplier]:
    """Suppliers by name, or those with the words of `text` in a name or identifier."""
    return books.suppliers.list(text, paging.offset, paging.limit)


@router.post("/suppliers/{supplier_id}/merge")
def merge_suppliers(
    books: CurrentBooks, user: UserName, supplier_id: PathId, body: MergeBody
) -> MergeOutcome:
    """Make other suppliers spellings of this one, as a step on the trail."""
    said = books.suppliers.preview_merge(supplier_id, body.others)
    if not body.preview:
        books.suppliers.merge(supplier_id, body.others, user=user)
    return MergeOutcome(books.suppliers.get(supplier_id), tuple(map(str, said)))


@router.post("/suppliers/{supplier_id}/unmerge")
def unmerge_supplier(books: CurrentBooks, user: UserName, supplier_id: PathId) -> Step:
    """Undo the merge of the supplier that had this id, or else the latest merge into it."""
    return books.suppliers.unmerge(supplier_id, user=user)
