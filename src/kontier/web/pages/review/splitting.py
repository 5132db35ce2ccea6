"""Cutting a line into parts."""

from collections.abc import Iterator
from decimal import Decimal

from fastapi import APIRouter, Response

from kontier.domain.problems import InputError
from kontier.domain.review import Part, divide
from kontier.web.dependencies import CLIENT_PATH, Fields, UserName
from kontier.web.pages.filters import Number
from kontier.web.pages.local import Local
from kontier.web.pages.rendering import render
from kontier.web.pages.review import shown
from kontier.web.pages.review.desk import lay_out
from kontier.web.pages.review.routes import take
from kontier.web.pages.review.view import CurrentView
from kontier.web.pages.typed import rows_of

router = APIRouter(prefix=CLIENT_PATH + "/review/split")


@router.get("")
def form(view: CurrentView, line: Number) -> Response:
    """The dialog, with the two best accounts filled in."""
    return render(view.request, "review/split.html", view=view, desk=lay_out(view.client, line, view.local))


@router.post("/preview")
def preview(view: CurrentView, fields: Fields, line: Number) -> Response:
    """The parts' amounts, or why they do not add up yet."""
    try:
        parts = list(_parts(fields, view.local))
        amounts = divide(view.books.lines.get(line).line.amount or Decimal(0), parts)
    except InputError as error:
        return render(view.request, "review/split_sum.html", parts=(), problem=error.problem)
    return render(view.request, "review/split_sum.html", parts=zip(parts, amounts, strict=True), problem=None)


@router.post("")
def split(view: CurrentView, fields: Fields, user: UserName, line: Number, revision: Number) -> Response:
    """Cut the line and book the parts that have an account."""
    parts = list(_parts(fields, view.local))
    advice = shown.recall(view.client.name, line, fields.get("ticket", ""))
    return take(
        view,
        line,
        lambda: view.books.review.split(line, parts, revision=revision, advice=advice, user=user),
        lambda step: view.local.gettext("The line was split into {count} parts.", count=len(step.lines)),
    )


def _parts(fields: Fields, local: Local) -> Iterator[Part]:
    for account, share, tax_key, cost_centre in rows_of(fields, "account", "share", "tax_key", "cost_centre"):
        if account or share:
            value = local.read_amount(share)
            amount, percent = (None, value) if "%" in share else (value, None)
            yield Part(account, amount, percent, tax_key or None, cost_centre or None)
