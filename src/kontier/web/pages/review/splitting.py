"""The dialog that edits a line's coding in parts, each with its own account."""

from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal
from urllib.parse import parse_qsl

from fastapi import APIRouter, Response

from kontier.domain.coding import TEXT_FIELDS, Coding, Part, split_amounts, with_texts
from kontier.domain.periods import ServicePeriod
from kontier.domain.problems import InputError
from kontier.web.dependencies import CLIENT_PATH, FormFields, UserName
from kontier.web.pages.entries.shown import ShownDocument
from kontier.web.pages.form_values import read_rows
from kontier.web.pages.localizer import PageLocalizer
from kontier.web.pages.parameters import QueryNumber
from kontier.web.pages.rendering import render
from kontier.web.pages.review import shown_advice
from kontier.web.pages.review.choice import read_choice
from kontier.web.pages.review.outcome import ChoiceOutcome
from kontier.web.pages.review.routes import take_step
from kontier.web.pages.review.view import CurrentView
from kontier.web.pages.treatment_options import TREATMENT_FIELDS, read_treatment, treatment_options

router = APIRouter(prefix=CLIENT_PATH + "/review/split")
_FIELDS = ("account", "share", "accrual_start", "accrual_end", *TREATMENT_FIELDS, *TEXT_FIELDS)


@router.get("")
def show_dialog(view: CurrentView, line: QueryNumber, choice: str = "") -> Response:
    """Show the dialog. `choice` holds the fields of the review's form, encoded as a query."""
    fields, stored = dict(parse_qsl(choice, keep_blank_values=True)), view.books.lines.get(line)
    advice = view.advice(line, fields.get("ticket", ""))
    outcome = ChoiceOutcome.of(view.books, stored, advice, read_choice(fields, stored, advice, view.local))
    parts = outcome.preview.coding or (outcome.choice.changes,)
    further = replace(outcome.choice.changes, accrual=parts[0].accrual)
    if len(parts) == 1:
        others = (offer.account for offer in advice.suggestions if offer.account != parts[0].account)
        parts += (replace(further, account=next(others, "")),)
    return render(
        view.request,
        "review/split.html",
        view=view,
        outcome=outcome,
        parts=parts,
        further=further,
        options=treatment_options([*outcome.preview.treatments, *(part.treatment for part in parts)]),
        once="once" in fields,
        ticket=shown_advice.remember(view.client.name, advice),
    )


@router.post("/preview")
def preview_split(view: CurrentView, fields: FormFields, line: QueryNumber) -> Response:
    """Show the parts' amounts and the entry, or why they do not add up yet."""
    try:
        preview = view.books.review.preview(line, coding=_read_coding(fields, view.local))
        amounts = split_amounts(view.books.lines.get(line).line.amount or Decimal(0), preview.coding)
    except InputError as error:
        return render(view.request, "review/split_sum.html", problem=error.problem)
    parts, shown = zip(preview.coding, amounts, strict=True), ShownDocument(view.books, preview.document)
    return render(view.request, "review/split_sum.html", parts=parts, shown=shown, problem=None)


@router.post("")
def split_line(
    view: CurrentView, fields: FormFields, user: UserName, line: QueryNumber, revision: QueryNumber
) -> Response:
    """Book the line in parts. It stays open while a part has no account."""
    coding = _read_coding(fields, view.local)
    return take_step(
        view,
        line,
        lambda: view.books.review.decide(
            line,
            coding=coding,
            creditor=fields.get("creditor"),
            once="once" in fields,
            revision=revision,
            advice=view.advice(line, fields.get("ticket", "")),
            user=user,
        ),
        lambda _: view.local.ngettext(
            "The line was split into {count} part.", "The line was split into {count} parts.", len(coding)
        ),
    )


def _read_coding(fields: FormFields, local: PageLocalizer) -> Coding:
    coding = tuple(_read_parts(fields, local))
    if len(coding) < 2:
        raise InputError("split.too_few_parts")
    return coding


def _read_parts(fields: FormFields, local: PageLocalizer) -> Iterator[Part]:
    for row in read_rows(fields, *_FIELDS):
        typed = dict(zip(_FIELDS, row, strict=True))
        account, share = typed["account"], typed["share"]
        if account or share:
            value = local.read_amount(share)
            start, end = local.read_date(typed["accrual_start"]), local.read_date(typed["accrual_end"])
            amount, percent = (None, value) if "%" in share else (value, None)
            treatment = read_treatment(typed, local)
            accrual = ServicePeriod(start, end) if start and end else None
            yield with_texts(Part(account, amount, percent, treatment=treatment, accrual=accrual), typed)
