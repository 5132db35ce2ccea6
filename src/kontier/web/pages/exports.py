"""Checking and writing a batch for the ledger, and past batches."""

from collections.abc import Mapping
from typing import Any

from fastapi import APIRouter, Request, Response

from kontier import Books
from kontier.domain.exports import ExportFormat, ExportOptions
from kontier.domain.problems import InputError
from kontier.web.dependencies import CLIENT_PATH, CurrentBooks, CurrentClient, Fields, UserName
from kontier.web.downloads import download
from kontier.web.pages.filters import Id, Number
from kontier.web.pages.local import CurrentLocal, Local
from kontier.web.pages.rendering import PAGE_SIZE, link, redirect, render
from kontier.web.pages.typed import choice

router = APIRouter(prefix=CLIENT_PATH + "/export")
_RATE = "rate-"


@router.get("")
def page(
    request: Request, books: CurrentBooks, local: CurrentLocal, written: Number = 0, offset: Number = 0
) -> Response:
    """The check with the usual options, and past batches. `written` is the one that has just been made."""
    batches = books.exports.list(offset, PAGE_SIZE)
    fresh = next((each for each in batches.items if each.id == written and each.state != "withdrawn"), None)
    return render(request, "export/page.html", batches=batches, fresh=fresh, **_checked(books, {}, local))


@router.post("/check")
def check(request: Request, books: CurrentBooks, local: CurrentLocal, fields: Fields) -> Response:
    """The check with the options as typed so far."""
    return render(request, "export/live.html", **_checked(books, fields, local))


@router.post("")
def write(
    request: Request, client: CurrentClient, local: CurrentLocal, fields: Fields, user: UserName
) -> Response:
    """Record a batch of all that passes the check."""
    batch = client.books.exports.write(None, _options(fields, local), user=user).batch
    if not batch:
        raise InputError(local.gettext("Nothing is ready to export"))
    return redirect(request, link(f"{client.url}/export", written=batch.id))


@router.get("/{batch_id}/download")
def fetch(books: CurrentBooks, batch_id: Id) -> Response:
    """A batch's files, as they first went out."""
    return download(books.exports.download(batch_id))


@router.post("/{batch_id}/withdraw")
def withdraw(request: Request, client: CurrentClient, local: CurrentLocal, batch_id: Id) -> Response:
    """Take a batch back."""
    client.books.exports.withdraw(batch_id)
    notice = local.gettext("Batch {id} was withdrawn. Its lines go out with the next export.", id=batch_id)
    return redirect(request, f"{client.url}/export", notice)


def _checked(books: Books, fields: Mapping[str, str], local: Local) -> dict[str, Any]:
    """`rates` has a field for each currency that has been given one or is holding an invoice back."""
    rates = {name.removeprefix(_RATE): text for name, text in fields.items() if name.startswith(_RATE)}
    try:
        found = books.exports.check(_options(fields, local))
    except InputError as error:
        return {"check": None, "problem": error.problem, "held": (), "rates": rates}
    held = [(each, books.lines.invoice(each.invoice_id)) for each in found.held[:PAGE_SIZE]]
    foreign = {stored.invoice.currency for each, stored in held if "--exchange-rate" in each.problem.remedy}
    return {
        "check": found,
        "problem": None,
        "held": held,
        "rates": dict.fromkeys(sorted(foreign), "") | rates,
    }


def _options(fields: Mapping[str, str], local: Local) -> ExportOptions:
    def whole(name: str) -> int | None:
        text = fields.get(name, "").strip()
        if text and not (text.isdecimal() and len(text) < 12):
            raise InputError(local.gettext("“{text}” is not a whole number.", text=text[:60]))
        return int(text) if text else None

    return ExportOptions(
        format=choice(fields.get("format"), ExportFormat),
        until=local.read_date(fields.get("until", "")),
        originals="originals" in fields,
        vat_rate=local.read_amount(fields.get("vat_rate", "")),
        exchange_rates={
            name.removeprefix(_RATE): rate
            for name, text in fields.items()
            if name.startswith(_RATE) and (rate := local.read_amount(text)) is not None
        },
        first_creditor=whole("first_creditor"),
        adviser=whole("adviser"),
        client=whole("client"),
        fiscal_year_start=local.read_date(fields.get("fiscal_year_start", "")),
        account_length=whole("account_length"),
        chart=fields.get("chart", "").strip() or None,
    )
