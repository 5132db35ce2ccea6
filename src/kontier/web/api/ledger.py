"""Looking up what the books hold."""

from dataclasses import replace
from typing import Any

from fastapi import APIRouter, Response

from kontier.domain.accounts import Account
from kontier.domain.stored import LineState, Page, StoredInvoice, StoredLine
from kontier.domain.suppliers import Supplier
from kontier.web.api.values import Id, Wanted, Window, Word
from kontier.web.dependencies import CurrentBooks
from kontier.web.downloads import download

router = APIRouter()

A_FILE: dict[int | str, dict[str, Any]] = {
    200: {
        "description": "The file. Content-Disposition has its name.",
        "content": {"application/octet-stream": {}},
    }
}


@router.get("/counts")
def count_lines(books: CurrentBooks) -> dict[LineState, int]:
    """How many lines are in each state."""
    return dict(books.lines.counts())


@router.get("/lines")
def list_lines(
    books: CurrentBooks, wanted: Wanted, window: Window, state: LineState | None = None
) -> Page[StoredLine]:
    """Stored lines, in the order in which their invoices arrived."""
    return books.lines.find(replace(wanted, state=state), window.offset, window.limit)


@router.get("/lines/{line_id}")
def get_line(books: CurrentBooks, line_id: Id) -> StoredLine:
    """One stored line."""
    return books.lines.get(line_id)


@router.get("/invoices/{invoice_id}")
def get_invoice(books: CurrentBooks, invoice_id: Id) -> StoredInvoice:
    """An invoice with all its lines."""
    return books.lines.invoice(invoice_id)


@router.get("/files/{file_id}", response_class=Response, responses=A_FILE)
def download_original(books: CurrentBooks, file_id: Id) -> Response:
    """An e-invoice, PDF or scan, byte for byte as it came."""
    return download(books.lines.original(file_id))


@router.get("/accounts")
def list_accounts(
    books: CurrentBooks, window: Window, text: Word = "", include_closed: bool = False
) -> Page[Account]:
    """The chart of accounts, or the accounts with the words of `text`, the closest first."""
    return window.of(books.accounts.search(text, None, include_closed=include_closed))


@router.get("/suppliers")
def list_suppliers(books: CurrentBooks, window: Window, text: Word = "") -> Page[Supplier]:
    """Suppliers by name, or those with the words of `text` in a name or identifier."""
    return books.suppliers.list(text, window.offset, window.limit)
