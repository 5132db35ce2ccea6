"""The overview page: where a client's work stands, and what to do next."""

from fastapi import APIRouter, Request, Response

from kontier.domain.stored import LineState
from kontier.web.dependencies import CLIENT_PATH, CurrentBooks
from kontier.web.pages.rendering import render

router = APIRouter()
_RECENT_COUNT = 6


@router.get(CLIENT_PATH)
def show_overview(request: Request, books: CurrentBooks) -> Response:
    """Show the overview. It needs only counts, so it opens at once while the history is being learned."""
    counts = dict(books.lines.counts())
    counts[LineState.OPEN] -= len(books.suggestions.excluded_line_ids())
    return render(
        request,
        "start/overview.html",
        counts=counts,
        accounts=len(books.accounts.list()),
        unanswered=books.client.report().unanswered,
        scans=books.lines.waiting(limit=1).total,
        reconciliation=books.reconciliation.overview(),
        imports=books.imports.list(limit=_RECENT_COUNT),
        batches=books.exports.list(limit=_RECENT_COUNT),
    )
