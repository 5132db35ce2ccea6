"""The review page's routes. A step answers with the parts of the page that it changed."""

import re
from collections.abc import Callable, Iterable
from functools import partial

from fastapi import APIRouter, Response

from kontier import Books
from kontier.domain.documents import PostedDocument
from kontier.domain.entries import DocumentState
from kontier.domain.problems import ConflictError, InputError, NotFoundError
from kontier.domain.progress import Progress, ProgressStep
from kontier.domain.review import Step
from kontier.web.dependencies import CLIENT_PATH, CurrentJobs, FormFields, UserName
from kontier.web.pages.parameters import QueryNumber
from kontier.web.pages.rendering import render
from kontier.web.pages.review.choice import read_choice
from kontier.web.pages.review.detail import load_line_detail
from kontier.web.pages.review.outcome import ChoiceOutcome
from kontier.web.pages.review.view import CurrentView, ReviewView

router = APIRouter(prefix=CLIENT_PATH + "/review")
_PARTS_TEMPLATE = "review/parts.html"
_LEARNING_JOB = "learning"
_WAIT_SECONDS = 2.0


@router.get("")
def show_page(view: CurrentView, jobs: CurrentJobs, line: QueryNumber = 0) -> Response:
    """Show the whole page, or the progress while a long history is still being learned."""
    job = next((job for job in jobs.running() if job.kind == _LEARNING_JOB), None)
    job = job or jobs.start(_LEARNING_JOB, partial(_learn, view.books))
    if not job.wait(_WAIT_SECONDS):
        return render(
            view.request, "waiting.html", job=job, title=view.local.gettext("Review"), section="review"
        )
    jobs.forget(job)
    return view.show("review/page.html", line, waiting=view.books.lines.waiting(limit=1).total, done="")


@router.get("/queue")
def show_queue(view: CurrentView, line: QueryNumber = 0) -> Response:
    """Show the queue and the detail for another filter or another page of the queue."""
    return view.show(_PARTS_TEMPLATE, line, done="")


@router.get("/detail")
def show_detail(view: CurrentView, line: QueryNumber) -> Response:
    """Show another line in the detail, while the queue stays as it is."""
    detail = load_line_detail(view.client, line, view.local)
    return render(view.request, "review/detail.html", view=view, detail=detail, problem=None)


@router.post("/preview")
def preview(view: CurrentView, fields: FormFields, line: QueryNumber) -> Response:
    """Show what the form would post as it stands, or why it would post nothing."""
    try:
        if typed := fields.get("other", "").strip():
            view.books.accounts.get(typed)
        outcome = _try_form(view, fields, line)
    except (ConflictError, InputError, NotFoundError) as error:
        return render(view.request, "review/no_outcome.html", line_id=line, problem=error.problem)
    return render(view.request, "review/outcome.html", view=view, outcome=outcome, asks=None)


@router.post("/decide")
def decide(
    view: CurrentView, fields: FormFields, user: UserName, line: QueryNumber, revision: QueryNumber
) -> Response:
    """Book the line, or its invoice's lines as shown. An open treatment or case number is asked first."""
    if not (fields.get("other", "").strip() or "account" in fields):
        raise InputError("form.no_account_chosen")
    try:
        outcome, whole_invoice = _try_form(view, fields, line), "whole_invoice" in fields
    except ConflictError as conflict:
        return view.show(_PARTS_TEMPLATE, line, conflict.problem, done="")
    was_asked = "case_number" in fields.get("edited", "").split()
    if outcome.question or (outcome.lacks_case_number and not was_asked):
        asks = "invoice" if whole_invoice else "line"
        return render(view.request, "review/outcome.html", view=view, outcome=outcome, asks=asks)
    choice, shown_lines = outcome.choice, _read_shown_lines(fields) if whole_invoice else {}
    return take_step(
        view,
        line,
        lambda: view.books.review.decide(
            line,
            choice.account,
            coding=choice.coding,
            changes=choice.changes,
            creditor=choice.creditor,
            once="once" in fields,
            whole_invoice=whole_invoice,
            shown_lines=shown_lines,
            revision=revision,
            advice=outcome.advice,
            user=user,
        ),
        lambda step: view.local.ngettext(
            "{count} line booked to {account}.",
            "{count} lines booked to {account}.",
            len(step.lines),
            account=" + ".join(dict.fromkeys(part.account for part in step.lines[0].coding)),
        ),
        expected=shown_lines,
    )


@router.post("/postpone")
def postpone(view: CurrentView, user: UserName, line: QueryNumber, revision: QueryNumber) -> Response:
    """Send the line to the end of the queue."""
    return take_step(
        view,
        line,
        lambda: view.books.review.postpone(line, revision=revision, user=user),
        lambda _: view.local.gettext("The line was postponed."),
    )


@router.post("/reopen")
def reopen(view: CurrentView, user: UserName, line: QueryNumber, revision: QueryNumber) -> Response:
    """Take the line's account away, or end its postponement."""
    return take_step(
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
    if not step.lines:
        return view.show(_PARTS_TEMPLATE, done=view.local.gettext("Undone: {what}", what=step.text))
    done = view.local.ngettext("Undone for {count} line.", "Undone for {count} lines.", len(step.lines))
    return view.show(_PARTS_TEMPLATE, step.lines[0].line.id, done=done)


@router.get("/sure")
def preview_sure_lines(view: CurrentView) -> Response:
    """Show what accepting the sure lines would book, by account."""
    summary, precision = view.books.review.sure(view.line_filter), view.books.suggestions.precision()
    return render(view.request, "review/sure.html", view=view, summary=summary, precision=precision)


@router.post("/sure")
def accept_sure(view: CurrentView, fields: FormFields, user: UserName) -> Response:
    """Accept exactly the lines of the summary, as one step."""
    accepted = view.books.review.accept_shown(" ".join(fields.getlist("tickets")).split(), user=user)
    count = len(accepted.step.lines)
    done = view.local.ngettext("{count} sure line accepted.", "{count} sure lines accepted.", count)
    return view.show(
        _PARTS_TEMPLATE, done=done, left=view.books.lines.by_ids(accepted.left), left_count=len(accepted.left)
    )


def take_step(
    view: ReviewView,
    line: int,
    perform: Callable[[], Step],
    describe: Callable[[Step], str],
    *,
    stay: bool = False,
    expected: Iterable[int] = (),
) -> Response:
    """Take a step and show the next line. With `stay`, or after a conflict, show this line again.

    Any `expected` lines that the step did not take are reported.
    """
    try:
        step = perform()
    except ConflictError as conflict:
        return view.show(_PARTS_TEMPLATE, line, conflict.problem, done="")
    held_document = _held_document(view.books, step.lines[0].line.invoice_id)
    left = sorted(set(expected) - {stored.line.id for stored in step.lines})
    return view.show(
        _PARTS_TEMPLATE,
        line if stay else 0,
        done=describe(step),
        held_document=held_document,
        left=view.books.lines.by_ids(left),
        left_count=len(left),
    )


def _read_shown_lines(fields: FormFields) -> dict[int, int]:
    """By id, the revisions of the invoice's other lines that were on the screen."""
    pairs = re.findall(r"\b([0-9]{1,10}):([0-9]{1,10})\b", fields.get("shown_lines", ""))
    return {int(line_id): int(revision) for line_id, revision in pairs}


def _try_form(view: ReviewView, fields: FormFields, line: int) -> ChoiceOutcome:
    stored, advice = view.books.lines.get(line), view.advice(line, fields.get("ticket", ""))
    return ChoiceOutcome.of(view.books, stored, advice, read_choice(fields, stored, advice, view.local))


def _held_document(books: Books, invoice_id: int) -> PostedDocument | None:
    """The document, if all its lines are booked and it is held all the same."""
    if not all(stored.line.account for stored in books.lines.invoice(invoice_id).lines):
        return None
    document = books.entries.get(invoice_id)
    return document if document.state is DocumentState.HELD else None


def _learn(books: Books, progress: Progress) -> None:
    progress(ProgressStep.LEARNING, 0, 0)
    books.suggestions.for_lines([], progress=progress)
