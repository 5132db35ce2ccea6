"""Where a client's work stands, and what to do next."""

from fastapi import APIRouter, Request, Response

from kontier.web.dependencies import CLIENT_PATH, CurrentBooks
from kontier.web.pages.rendering import render

router = APIRouter()
_RECENT = 6


@router.get(CLIENT_PATH)
def overview(request: Request, books: CurrentBooks) -> Response:
    """Only counts, so that it opens at once even while the history is being learned."""
    return render(
        request,
        "start/overview.html",
        counts=books.lines.counts(),
        accounts=len(books.accounts.list()),
        scans=books.lines.waiting(limit=1).total,
        reconciliation=books.reconciliation.overview(),
        imports=books.imports.list(limit=_RECENT),
        batches=books.exports.list(limit=_RECENT),
    )
