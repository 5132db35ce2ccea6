"""Looking lines up: all postings, those behind a rule, one line, its original, and the trail."""

from collections.abc import Sequence
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from kontier.domain.lines import Line
from kontier.domain.stored import Page
from kontier.domain.suggestions import Condition, Path
from kontier.web.dependencies import CLIENT_PATH, CurrentBooks, CurrentClient, Fields, UserName
from kontier.web.downloads import shown
from kontier.web.pages.filters import Id, Number, Wanted
from kontier.web.pages.local import CurrentLocal
from kontier.web.pages.rendering import PAGE_SIZE, redirect, render
from kontier.wording.reasons import Wording

router = APIRouter(prefix=CLIENT_PATH)


@router.get("/lines")
def find(request: Request, books: CurrentBooks, wanted: Wanted, offset: Number = 0) -> Response:
    """All lines that pass a filter, newest first."""
    page = books.lines.find(wanted, offset, PAGE_SIZE, newest_first=True)
    return render(request, "lines/list.html", page=page, wanted=wanted)


@router.get("/lines/{line_id}")
def line(request: Request, books: CurrentBooks, line_id: Id) -> Response:
    """One line with its invoice and its trail."""
    stored = books.lines.get(line_id)
    invoice = books.lines.invoice(stored.line.invoice_id)
    trail = books.review.trail(line_id=line_id, limit=PAGE_SIZE)
    return render(request, "lines/line.html", stored=stored, invoice=invoice, trail=trail, wording=Wording)


@router.get("/postings")
def postings(
    request: Request,
    books: CurrentBooks,
    local: CurrentLocal,
    account: str,
    path: Annotated[tuple[Path, ...], Query()] = (),
    value: Annotated[tuple[str, ...], Query()] = (),
    side: str = "",
    offset: Number = 0,
) -> Response:
    """The lines that a rule counts: those on its account, the `opposing` ones, or `all` in that order."""
    conditions = list(map(Condition, path, value))

    def part(opposing: bool, start: int) -> Page[Line]:
        return books.suggestions.postings(
            conditions, account, opposing=opposing, offset=start, limit=PAGE_SIZE
        )

    agreeing = part(False, offset)
    opposing = part(True, max(offset - agreeing.total, 0) if side == "all" else offset)
    both = Page((*agreeing.items, *opposing.items)[:PAGE_SIZE], agreeing.total + opposing.total, offset)
    page = {"all": both, "opposing": opposing}.get(side, agreeing)
    return render(
        request,
        "lines/postings.html",
        page=page,
        side=side,
        account=account,
        totals=(agreeing.total, opposing.total),
        conditions=Wording(local.language).conditions(_spelled(conditions, both.items[0]))
        if both.items
        else "",
    )


@router.get("/files/{file_id}")
def original(books: CurrentBooks, file_id: Id) -> Response:
    """An e-invoice, PDF or scan as it came."""
    return shown(books.lines.original(file_id))


@router.get("/trail")
def trail(request: Request, books: CurrentBooks, user: str = "", offset: Number = 0) -> Response:
    """Who decided what and when."""
    page = books.review.trail(user=user.strip(), offset=offset, limit=PAGE_SIZE)
    return render(request, "lines/trail.html", page=page, user=user, wording=Wording)


@router.post("/trail/{step}/undo")
def undo(request: Request, client: CurrentClient, local: CurrentLocal, user: UserName, step: Id) -> Response:
    """Take a step back, which is a step on the trail too."""
    count = len(client.books.review.undo(step, user=user).lines)
    notice = local.ngettext("Undone for {count} line.", "Undone for {count} lines.", count)
    return redirect(request, f"{client.url}/trail", notice)


@router.get("/accounts/new")
def ask_account(request: Request, _: CurrentClient) -> Response:
    """A dialog, so that a missing account does not interrupt the review."""
    return render(request, "lines/new_account.html")


@router.post("/accounts/new")
def add_account(request: Request, books: CurrentBooks, local: CurrentLocal, fields: Fields) -> Response:
    """Add an account to the chart."""
    account = books.accounts.add(*(fields.get(name, "") for name in ("number", "name", "description")))
    return render(
        request, "notice.html", text=local.gettext("Account {number} was added.", number=account.number)
    )


def _spelled(conditions: Sequence[Condition], line: Line) -> list[Condition]:
    """Rules compare in lower case; people want names as they were written."""
    written = {Path.SUPPLIER: line.supplier, Path.AREA: line.area, Path.TEXT: line.description}
    return [Condition(each.path, written.get(each.path, each.value)) for each in conditions]
