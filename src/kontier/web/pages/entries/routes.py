"""The Invoices page, and the page of one document."""

from fastapi import APIRouter, Request, Response

from kontier.domain.entries import DocumentState
from kontier.web.dependencies import CLIENT_PATH, CurrentBooks, CurrentClient
from kontier.web.pages.entries.filters import CurrentFilter
from kontier.web.pages.entries.shown import ShownDocument
from kontier.web.pages.parameters import PathId, QueryNumber
from kontier.web.pages.rendering import PAGE_SIZE, redirect, render
from kontier.wording.reasons import Wording

router = APIRouter(prefix=CLIENT_PATH + "/entries")


@router.get("")
def list_documents(
    request: Request, books: CurrentBooks, typed: CurrentFilter, offset: QueryNumber = 0
) -> Response:
    """List the documents that pass a filter, the newest first. For a month, say whether it is complete."""
    return render(
        request,
        "entries/list.html",
        typed=typed,
        page=books.entries.list(typed.wanted, offset, PAGE_SIZE, newest_first=True),
        totals=books.entries.totals(typed.wanted),
        months=books.entries.months(),
        check=typed.month and books.entries.check_month(typed.wanted.month),
        unreadable=books.unreadable.list(limit=1).total,
        scans=books.lines.waiting(limit=1).total,
        overlaps=books.matches.overlaps(),
        trail=books.review.trail(limit=1).items,
    )


@router.get("/held")
def count_held(request: Request, books: CurrentBooks) -> Response:
    """Point to what is held, unreadable or in doubt. The overview asks afterwards, as this takes a while."""
    held, unreadable = books.entries.counts()[DocumentState.HELD], books.unreadable.list(limit=1).total
    return render(
        request, "entries/held.html", held=held, unreadable=unreadable, overlaps=len(books.matches.overlaps())
    )


@router.get("/{invoice_id}")
def show_document(request: Request, client: CurrentClient, invoice_id: PathId) -> Response:
    """Show a document with its flags, entry, records and trail, or lead to where it is merged."""
    books = client.books
    if (merged_into := books.matches.document_id(invoice_id)) != invoice_id:
        return redirect(request, f"{client.url}/entries/{merged_into}")
    document = books.entries.get(invoice_id)
    trail = books.review.trail(invoice_id=invoice_id, limit=PAGE_SIZE).items
    shown, way = ShownDocument(books, document), books.entries.whereabouts(invoice_id)
    return render(request, "entries/document.html", shown=shown, way=way, trail=trail, wording=Wording)


@router.get("/{invoice_id}/handling")
def show_handling(request: Request, books: CurrentBooks, invoice_id: PathId, back: str = "") -> Response:
    """Show the dialog for a note, a question, the paying account and the exchange rate."""
    shown = ShownDocument(books, books.entries.get(invoice_id))
    return render(request, "entries/handling_dialog.html", shown=shown, back=back)


@router.get("/{invoice_id}/exclude")
def show_exclusion(request: Request, books: CurrentBooks, invoice_id: PathId, back: str = "") -> Response:
    """Show the dialog that asks why a document is not to be booked."""
    return render(request, "entries/exclude.html", document=books.entries.get(invoice_id), back=back)
