"""The review page, and the steps that answer with its changed parts."""

from collections import Counter
from collections.abc import Callable
from decimal import Decimal
from functools import partial

from fastapi import APIRouter, Response

from kontier import Books
from kontier.books.reviewing.decisions import booking
from kontier.domain.problems import ConflictError, InputError
from kontier.domain.progress import Progress, ProgressStep
from kontier.domain.review import Step
from kontier.web.dependencies import CLIENT_PATH, CurrentJobs, Fields, UserName
from kontier.web.pages.filters import Number
from kontier.web.pages.rendering import render
from kontier.web.pages.review import shown
from kontier.web.pages.review.desk import lay_out
from kontier.web.pages.review.view import CurrentView, View

router = APIRouter(prefix=CLIENT_PATH + "/review")
_PARTS = "review/parts.html"
_LEARNING = "learning"
_PATIENCE = 2.0


@router.get("")
def page(view: CurrentView, jobs: CurrentJobs, line: Number = 0) -> Response:
    """The whole page, or while a long history is being learned, the progress of that."""
    job = next((each for each in jobs.running() if each.kind == _LEARNING), None)
    job = job or jobs.start(_LEARNING, partial(_learn, view.books))
    if not job.wait(_PATIENCE):
        return render(
            view.request, "waiting.html", job=job, title=view.local.gettext("Review"), section="review"
        )
    return view.show("review/page.html", line, waiting=view.books.lines.waiting(limit=1).total, done="")


@router.get("/queue")
def queue(view: CurrentView, line: Number = 0) -> Response:
    """Queue and desk, for another filter or another page of the queue."""
    return view.show(_PARTS, line, done="")


@router.get("/desk")
def desk(view: CurrentView, line: Number) -> Response:
    """Another line on the desk, while the queue stays as it is."""
    laid = lay_out(view.client, line, view.local)
    return render(view.request, "review/desk.html", view=view, desk=laid, problem=None)


@router.post("/decide")
def decide(view: CurrentView, fields: Fields, user: UserName, line: Number, revision: Number) -> Response:
    """Book the line, or all open lines of its invoice."""
    books, local = view.books, view.local
    account = fields.get("other", "").strip() or fields.get("account", "")
    if not account:
        raise InputError(local.gettext("Choose an account first."))
    stored, advice = books.lines.get(line), shown.recall(view.client.name, line, fields.get("ticket", ""))
    offered = booking(stored.line, account, advice, None, None, once=False)

    def edited(name: str, was: str | None) -> str | None:
        """What was left alone is for each line of the invoice to take from its own suggestion."""
        return None if (typed := fields.get(name)) is None or typed.strip() == was else typed

    return take(
        view,
        line,
        lambda: books.review.decide(
            line,
            account,
            tax_key=edited("tax_key", offered.tax_key),
            cost_centre=edited("cost_centre", offered.cost_centre),
            creditor=edited("creditor", fields.get("creditor_shown")),
            once="once" in fields,
            whole_invoice="whole_invoice" in fields,
            revision=revision,
            advice=advice,
            user=user,
        ),
        lambda step: local.ngettext(
            "{count} line booked to {account}.",
            "{count} lines booked to {account}.",
            len(step.lines),
            account=account,
        ),
    )


@router.post("/postpone")
def postpone(view: CurrentView, user: UserName, line: Number, revision: Number) -> Response:
    """Send the line to the end of the queue."""
    return take(
        view,
        line,
        lambda: view.books.review.postpone(line, revision=revision, user=user),
        lambda _: view.local.gettext("The line was postponed."),
    )


@router.post("/reopen")
def reopen(view: CurrentView, user: UserName, line: Number, revision: Number) -> Response:
    """Take the line's account away, or end its postponement."""
    return take(
        view,
        line,
        lambda: view.books.review.reopen(line, revision=revision, user=user),
        lambda _: view.local.gettext("The line is open again."),
        stay=True,
    )


@router.post("/undo")
def undo(view: CurrentView, user: UserName) -> Response:
    """Take this person's last step back, and show its line."""
    step = view.books.review.undo(user=user)
    done = view.local.ngettext("Undone for {count} line.", "Undone for {count} lines.", len(step.lines))
    return view.show(_PARTS, step.lines[0].line.id, done=done)


@router.get("/sure")
def sure_lines(view: CurrentView) -> Response:
    """What accepting all sure lines would book, by account."""
    queued = view.books.review.queue(view.wanted).items
    lines: Counter[tuple[str, str, str]] = Counter()
    amounts: dict[tuple[str, str, str], Decimal] = {}
    for each in queued:
        if each.advice.sure and not each.line.postponed:
            first = each.advice.suggestions[0]
            key = first.account, first.name, each.line.currency
            lines[key] += 1
            amounts[key] = amounts.get(key, Decimal(0)) + (each.advice.amount or 0)
    precision = view.books.suggestions.precision()
    return render(
        view.request, "review/sure.html", view=view, lines=lines, amounts=amounts, precision=precision
    )


@router.post("/sure")
def accept_sure(view: CurrentView, user: UserName) -> Response:
    """Accept all sure lines that pass the filter, as one step."""
    count = len(view.books.review.accept_sure(view.wanted, user=user).lines)
    return view.show(
        _PARTS, done=view.local.ngettext("{count} sure line accepted.", "{count} sure lines accepted.", count)
    )


def take(
    view: View, line: int, act: Callable[[], Step], told: Callable[[Step], str], *, stay: bool = False
) -> Response:
    """Take a step and move on. If someone else was quicker, show the line as it now is, and say so."""
    try:
        step = act()
    except ConflictError as conflict:
        return view.show(_PARTS, line, conflict.problem, done="")
    for invoice_id in view.books.reconciliation.in_journal([step.lines[0].line.invoice_id]):
        view.books.reconciliation.refresh(invoice_id)
    return view.show(_PARTS, line if stay else 0, done=told(step))


def _learn(books: Books, progress: Progress) -> None:
    progress(ProgressStep.LEARNING, 0, 0)
    books.suggestions.for_lines([], progress=progress)
