"""Typing an invoice in beside its PDF or scan, with suggestions on the way."""

import datetime
from collections.abc import Sequence
from contextlib import suppress
from decimal import Decimal
from typing import NamedTuple

from fastapi import APIRouter, Request, Response

from kontier.domain.invoices import Invoice, InvoiceLine, Party
from kontier.domain.journal import cents
from kontier.domain.lines import Line
from kontier.domain.problems import InputError
from kontier.web.dependencies import CLIENT_PATH, CurrentBooks, CurrentClient, Fields, UserName
from kontier.web.downloads import media_type
from kontier.web.pages.filters import Number
from kontier.web.pages.local import CurrentLocal, Local
from kontier.web.pages.rendering import PAGE_SIZE, redirect, render
from kontier.web.pages.typed import rows_of
from kontier.wording.reasons import Wording

router = APIRouter(prefix=CLIENT_PATH + "/enter")


class _Row(NamedTuple):
    description: str
    amount: str
    vat_rate: str
    account: str


@router.get("")
def form(request: Request, books: CurrentBooks, file: Number = 0, blank: bool = False) -> Response:
    """The form beside this scan, or beside the first that waits, or `blank` on its own."""
    waiting = books.lines.waiting(limit=PAGE_SIZE)
    file = file or (waiting.items[0].id if waiting.items and not blank else 0)
    scan = books.lines.original(file) if file else None
    name = scan.name if scan else ""
    return render(
        request,
        "entry/page.html",
        waiting=waiting.total,
        scans={each.id: each.name for each in waiting.items} | {file: name},
        file=file,
        kept=next((each for each in waiting.items if each.id == file), None),
        name=name,
        media=scan and media_type(scan),
    )


@router.post("/hints")
def hints(request: Request, books: CurrentBooks, local: CurrentLocal, fields: Fields) -> Response:
    """Accounts for each row and the invoice's sums, from whatever can be read so far."""
    typed, rows = fields.get("supplier", "").strip(), _rows(fields)
    supplier = books.suppliers.stored_names([typed]).get(typed, typed)
    day: datetime.date | None = None
    with suppress(InputError):
        day = local.read_date(fields.get("date", ""))
    lines = {
        place: Line(
            supplier,
            row.description,
            _so_far(local, row.amount),
            fields.get("area", "").strip(),
            day,
            vat_rate=_so_far(local, row.vat_rate),
            invoice_id=-1,
        )
        for place, row in enumerate(rows)
        if row.description or (supplier and (row.amount or not place))
    }
    advice = dict(zip(lines, books.suggestions.for_lines(list(lines.values())), strict=True))
    net, tax = _sums(list(lines.values()))
    gross = _so_far(local, fields.get("gross", ""))
    return render(
        request,
        "entry/hints.html",
        rows=len(rows),
        advice=advice,
        net=net,
        tax=tax,
        gross=gross,
        wording=Wording,
    )


@router.post("")
def save(
    request: Request,
    client: CurrentClient,
    local: CurrentLocal,
    fields: Fields,
    user: UserName,
    file: Number = 0,
) -> Response:
    """Store the invoice, book the rows that have an account, and go on to the next scan."""
    books = client.books
    rows = [row for row in _rows(fields) if row.description or row.amount]
    for number in filter(None, (row.account for row in rows)):
        if books.accounts.get(number).closed:
            raise InputError(f"Account {number} is closed.")
    stored = books.lines.enter(_invoice(fields, rows, local), file or None, user=user)
    for row, each in zip(rows, stored.lines, strict=True):
        if row.account:
            books.review.decide(each.line.id, row.account, user=user)
    following = "enter" if books.lines.waiting(limit=1).total else "review"
    return redirect(request, f"{client.url}/{following}", local.gettext("The invoice was saved."))


def _invoice(fields: Fields, rows: Sequence[_Row], local: Local) -> Invoice:
    """A credit note reduces the cost, whether its amounts were typed with a minus or without."""
    amounts = [local.read_amount(row.amount) for row in rows]
    credit_note = "credit_note" in fields
    sign = -1 if credit_note and sum(filter(None, amounts)) > 0 else 1
    area = fields.get("area", "").strip()
    lines = tuple(
        InvoiceLine(row.description, amount and amount * sign, area, vat_rate=local.read_amount(row.vat_rate))
        for row, amount in zip(rows, amounts, strict=True)
    )
    gross = local.read_amount(fields.get("gross", ""))
    return Invoice(
        fields.get("number", "").strip(),
        local.read_date(fields.get("date", "")),
        Party(fields.get("supplier", "").strip()),
        lines,
        fields.get("currency", "").strip().upper(),
        credit_note,
        due_date=local.read_date(fields.get("due_date", "")),
        gross=-abs(gross) if gross and credit_note else gross,
    )


def _rows(fields: Fields) -> list[_Row]:
    return [_Row(*row) for row in rows_of(fields, *_Row._fields)]


def _so_far(local: Local, text: str) -> Decimal | None:
    """Half-typed amounts are no error yet."""
    with suppress(InputError):
        return local.read_amount(text)
    return None


def _sums(lines: Sequence[Line]) -> tuple[Decimal, Decimal]:
    amounts = [(line.amount, line.vat_rate or 0) for line in lines if line.amount]
    tax = sum((amount * rate / 100 for amount, rate in amounts if 0 < rate < 100), Decimal(0))
    return sum((amount for amount, _ in amounts), Decimal(0)), cents(tax)
