"""Making and breaking a document's matches, and answering whether two files overlap."""

from typing import Annotated

from fastapi import APIRouter, Form, Request, Response

from kontier.domain.match_summary import MatchChange
from kontier.web.dependencies import CLIENT_PATH, CurrentBooks, CurrentClient, UserName
from kontier.web.pages.localizer import CurrentLocalizer
from kontier.web.pages.parameters import PathId, QueryNumber
from kontier.web.pages.rendering import PAGE_SIZE, redirect, render
from kontier.wording.comparison import sides_of
from kontier.wording.matches import describe_absorbed, describe_outlook

router = APIRouter(prefix=CLIENT_PATH)


@router.get("/entries/{invoice_id}/candidates")
def find_candidates(
    request: Request, books: CurrentBooks, invoice_id: PathId, text: str = "", ledger: bool = False
) -> Response:
    """Search for the invoice, or the ledger's entry, that is the same as a document."""
    return render(
        request,
        "matches/candidates.html",
        document=books.entries.get(invoice_id),
        candidates=books.matches.candidates(invoice_id, text, in_ledger=ledger, limit=PAGE_SIZE),
        text=text,
        ledger=ledger,
    )


@router.get("/entries/{invoice_id}/matches/{change}")
def preview_change(
    request: Request,
    books: CurrentBooks,
    local: CurrentLocalizer,
    invoice_id: PathId,
    change: MatchChange,
    other: QueryNumber = 0,
) -> Response:
    """Show the dialog that says what a change would lead to."""
    after = books.matches.change(invoice_id, change, other, dry_run=True)
    document, is_pair = books.entries.get(invoice_id), change in (MatchChange.JOIN, MatchChange.APART)
    sides = sides_of(document, books.entries.get(other)) if is_pair else ()
    outlooks = [describe_outlook(posted, local) for posted in after]
    if change is MatchChange.JOIN and len(after) == 1:
        outlooks += describe_absorbed(sides, after[0], local)
    return render(
        request,
        "matches/change.html",
        document=document,
        change=change,
        other=other,
        sides=sides,
        outlooks=outlooks,
    )


@router.post("/entries/{invoice_id}/matches/{change}")
def make_change(
    request: Request,
    client: CurrentClient,
    local: CurrentLocalizer,
    user: UserName,
    invoice_id: PathId,
    change: MatchChange,
    other: QueryNumber = 0,
) -> Response:
    """Make or break a match, and go to the document as it is then."""
    after = client.books.matches.change(invoice_id, change, other, user=user)
    notice = " ".join(describe_outlook(document, local) for document in after)
    return redirect(request, f"{client.url}/entries/{invoice_id}", notice)


@router.post("/overlaps/{file_id}/{other_file_id}")
def settle_overlap(
    request: Request,
    client: CurrentClient,
    user: UserName,
    file_id: PathId,
    other_file_id: PathId,
    same: Annotated[bool, Form()],
) -> Response:
    """Answer for all equal rows of two files. The Invoices page then shows the answer, with Undo."""
    client.books.matches.settle_overlap(file_id, other_file_id, same=same, user=user)
    return redirect(request, f"{client.url}/entries")
