"""Pages for looking things up: all lines, a rule's postings, one line, its original file, and the trail."""

from collections.abc import Sequence
from functools import partial
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from kontier.domain.lines import Line
from kontier.domain.problems import InputError
from kontier.domain.stored import Page
from kontier.domain.suggestions import Condition, Path
from kontier.web.dependencies import CLIENT_PATH, CurrentBooks, CurrentClient, FormFields, UserName
from kontier.web.pages.localizer import CurrentLocalizer
from kontier.web.pages.parameters import FILTER_PARAMETERS, PathId, QueryNumber, read_line_filter
from kontier.web.pages.rendering import PAGE_SIZE, redirect, render
from kontier.wording.reasons import Wording

router = APIRouter(prefix=CLIENT_PATH)


@router.get("/lines")
def list_lines(
    request: Request,
    books: CurrentBooks,
    local: CurrentLocalizer,
    import_id: QueryNumber = 0,
    offset: QueryNumber = 0,
) -> Response:
    """List and sum the lines that pass a filter, newest first. A faulty filter stays as it was typed."""
    typed = {name: request.query_params.get(name, "") for name in FILTER_PARAMETERS if name != "import_id"}
    show = partial(render, request, "lines/list.html", typed=typed, import_id=import_id)
    try:
        line_filter = read_line_filter(local, **typed, import_id=import_id)
        page = books.lines.find(line_filter, offset, PAGE_SIZE, newest_first=True)
    except InputError as error:
        return show(status=422, problem=error.problem)
    return show(page=page, totals=books.lines.totals(line_filter), problem=None)


@router.get("/lines/{line_id}")
def show_line(request: Request, books: CurrentBooks, line_id: PathId) -> Response:
    """Show one line with its invoice and its trail."""
    stored = books.lines.get(line_id)
    invoice = books.lines.invoice(stored.line.invoice_id)
    trail = books.review.trail(line_id=line_id, limit=PAGE_SIZE)
    return render(
        request, "lines/line.html", stored=stored, invoice=invoice, trail=trail.items, wording=Wording
    )


@router.get("/postings")
def list_rule_postings(
    request: Request,
    books: CurrentBooks,
    local: CurrentLocalizer,
    account: str,
    path: Annotated[tuple[Path, ...], Query()] = (),
    value: Annotated[tuple[str, ...], Query()] = (),
    side: str = "",
    offset: QueryNumber = 0,
) -> Response:
    """List the lines that a rule counts. `side` is blank for its account, or "opposing" or "all"."""
    conditions = list(map(Condition, path, value))

    def find_postings(opposing: bool, start: int) -> Page[Line]:
        return books.suggestions.postings(
            conditions, account, opposing=opposing, offset=start, limit=PAGE_SIZE
        )

    agreeing = find_postings(False, offset)
    opposing = find_postings(True, max(offset - agreeing.total, 0) if side == "all" else offset)
    both = Page((*agreeing.items, *opposing.items)[:PAGE_SIZE], agreeing.total + opposing.total, offset)
    page = {"all": both, "opposing": opposing}.get(side, agreeing)
    return render(
        request,
        "lines/postings.html",
        page=page,
        side=side,
        account=account,
        totals=(agreeing.total, opposing.total),
        conditions=Wording(local.language).conditions(_in_original_spelling(conditions, both.items[0]))
        if both.items
        else "",
    )


@router.get("/trail")
def show_trail(request: Request, books: CurrentBooks, user: str = "", offset: QueryNumber = 0) -> Response:
    """Show who decided what and when."""
    page = books.review.trail(user=user.strip(), offset=offset, limit=PAGE_SIZE)
    return render(request, "lines/trail.html", page=page, user=user, wording=Wording)


@router.post("/trail/{step}/undo")
def undo_step(
    request: Request,
    client: CurrentClient,
    local: CurrentLocalizer,
    user: UserName,
    step: PathId,
    invoice: QueryNumber = 0,
) -> Response:
    """Undo a step, and go back to the trail or to this invoice. The undo is recorded too."""
    undone = client.books.review.undo(step, user=user)
    notice = (
        local.gettext("Undone: {what}", what=undone.text)
        if undone.text
        else local.ngettext("Undone for {count} line.", "Undone for {count} lines.", len(undone.lines))
    )
    return redirect(request, f"{client.url}/entries/{invoice}" if invoice else f"{client.url}/trail", notice)


@router.get("/accounts/new")
def show_account_dialog(request: Request, _: CurrentClient) -> Response:
    """Show the dialog for a new account, so that a missing one does not interrupt the review."""
    return render(request, "lines/new_account.html")


@router.post("/accounts/new")
def add_account(
    request: Request, books: CurrentBooks, user: UserName, local: CurrentLocalizer, fields: FormFields
) -> Response:
    """Add an account to the chart."""
    account = books.accounts.add(
        *(fields.get(name, "") for name in ("number", "name", "description")), user=user
    )
    return render(
        request, "notice.html", text=local.gettext("Account {number} was added.", number=account.number)
    )


def _in_original_spelling(conditions: Sequence[Condition], line: Line) -> list[Condition]:
    """The conditions with their values as this line spells them, since rules hold them in lower case."""
    spellings = {Path.SUPPLIER: line.supplier, Path.AREA: line.area, Path.TEXT: line.description}
    spellings[Path.PATTERN] = line.description
    return [
        Condition(condition.path, spellings.get(condition.path, condition.value)) for condition in conditions
    ]
