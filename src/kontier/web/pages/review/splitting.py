"""The dialog for splitting a line into parts with their own accounts."""

from collections.abc import Iterator
from decimal import Decimal

from fastapi import APIRouter, Response

from kontier.domain.coding import Part, split_amounts
from kontier.domain.problems import InputError
from kontier.web.dependencies import CLIENT_PATH, FormFields, UserName
from kontier.web.pages.form_values import read_rows
from kontier.web.pages.localizer import PageLocalizer
from kontier.web.pages.parameters import QueryNumber
from kontier.web.pages.rendering import render
from kontier.web.pages.review import shown_advice
from kontier.web.pages.review.detail import load_line_detail
from kontier.web.pages.review.routes import take_step
from kontier.web.pages.review.view import CurrentView

router = APIRouter(prefix=CLIENT_PATH + "/review/split")


@router.get("")
def show_dialog(view: CurrentView, line: QueryNumber) -> Response:
    """Show the dialog, with the two best accounts filled in."""
    return render(
        view.request, "review/split.html", view=view, detail=load_line_detail(view.client, line, view.local)
    )


@router.post("/preview")
def preview_split(view: CurrentView, fields: FormFields, line: QueryNumber) -> Response:
    """Show the parts' amounts, or why they do not add up yet."""
    try:
        parts = list(_read_parts(fields, view.local))
        amounts = split_amounts(view.books.lines.get(line).line.amount or Decimal(0), parts)
    except InputError as error:
        return render(view.request, "review/split_sum.html", parts=(), problem=error.problem)
    return render(view.request, "review/split_sum.html", parts=zip(parts, amounts, strict=True), problem=None)


@router.post("")
def split_line(
    view: CurrentView, fields: FormFields, user: UserName, line: QueryNumber, revision: QueryNumber
) -> Response:
    """Split the line and book the parts that have an account."""
    parts = list(_read_parts(fields, view.local))
    advice = shown_advice.recall(view.client.name, line, fields.get("ticket", ""))
    return take_step(
        view,
        line,
        lambda: view.books.review.split(line, parts, revision=revision, advice=advice, user=user),
        lambda step: view.local.ngettext(
            "The line was split into {count} part.", "The line was split into {count} parts.", len(step.lines)
        ),
    )


def _read_parts(fields: FormFields, local: PageLocalizer) -> Iterator[Part]:
    for account, share, tax_key, cost_centre in read_rows(
        fields, "account", "share", "tax_key", "cost_centre"
    ):
        if account or share:
            value = local.read_amount(share)
            amount, percent = (None, value) if "%" in share else (value, None)
            yield Part(account, amount, percent, tax_key or None, cost_centre or None)
