"""The list of received documents, and the page of one."""

from fastapi import APIRouter, Request, Response

from kontier.domain.entries import DocumentState
from kontier.web.dependencies import CLIENT_PATH, CurrentBooks
from kontier.web.pages.entries.shown import ShownDocument
from kontier.web.pages.form_values import read_option
from kontier.web.pages.parameters import PathId, QueryNumber
from kontier.web.pages.rendering import PAGE_SIZE, render
from kontier.wording.reasons import Wording

router = APIRouter(prefix=CLIENT_PATH + "/entries")


@router.get("")
def list_documents(
    request: Request, books: CurrentBooks, state: str = "", offset: QueryNumber = 0
) -> Response:
    """List the documents in one state, or with "all" in any. The held ones are shown unasked."""
    counts = books.entries.counts()
    wanted = read_option(state, DocumentState)
    if not state and counts[DocumentState.HELD]:
        wanted = DocumentState.HELD
    page = books.entries.list(wanted, offset, PAGE_SIZE)
    return render(request, "entries/list.html", page=page, counts=counts, wanted=wanted)


@router.get("/held")
def count_held(request: Request, books: CurrentBooks) -> Response:
    """Point to the held documents. The overview asks for this afterwards, since it posts all that wait."""
    return render(request, "entries/held.html", held=books.entries.counts()[DocumentState.HELD])


@router.get("/{invoice_id}")
def show_document(request: Request, books: CurrentBooks, invoice_id: PathId) -> Response:
    """Show a document with its flags, its entry, its lines and its trail."""
    document = books.entries.get(invoice_id)
    trail = books.review.trail(invoice_id=invoice_id, limit=PAGE_SIZE).items
    shown = ShownDocument(books, document)
    return render(request, "entries/document.html", shown=shown, trail=trail, wording=Wording)


@router.get("/{invoice_id}/handling")
def show_handling(request: Request, books: CurrentBooks, invoice_id: PathId, back: str = "") -> Response:
    """Show the dialog for a note, a question, the paying account and the exchange rate."""
    shown = ShownDocument(books, books.entries.get(invoice_id))
    return render(request, "entries/handling_dialog.html", shown=shown, back=back)


@router.get("/{invoice_id}/exclude")
def show_exclusion(request: Request, books: CurrentBooks, invoice_id: PathId, back: str = "") -> Response:
    """Show the dialog that asks why a document is not to be booked."""
    return render(request, "entries/exclude.html", document=books.entries.get(invoice_id), back=back)
