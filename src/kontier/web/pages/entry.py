"""The page for typing in an invoice beside its PDF or scan, with accounts suggested while typing."""

import datetime
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal
from typing import NamedTuple

from fastapi import APIRouter, Request, Response

from kontier import Books
from kontier.domain.invoices import Invoice, InvoiceLine, Party
from kontier.domain.lines import Line
from kontier.domain.money import cents
from kontier.domain.problems import InputError
from kontier.domain.stored import StoredInvoice
from kontier.domain.suggestions import Advice
from kontier.domain.typed_invoices import PaidBy, TypedFacts, TypedKind
from kontier.web.dependencies import CLIENT_PATH, CurrentBooks, CurrentClient, FormFields, UserName
from kontier.web.downloads import inline_media_type
from kontier.web.pages.form_values import read_option, read_rows
from kontier.web.pages.localizer import CurrentLocalizer, PageLocalizer
from kontier.web.pages.parameters import QueryNumber
from kontier.web.pages.rendering import PAGE_SIZE, redirect, render
from kontier.web.pages.review.choice import LineChoice, offered_choice
from kontier.wording.reasons import Wording

router = APIRouter(prefix=CLIENT_PATH + "/enter")
_UNSTORED_ID = -1


class _TypedLine(NamedTuple):
    description: str
    amount: str
    vat_rate: str
    account: str
    taken: str
    """The account of the suggestion that was clicked, if any."""


@router.get("")
def show_form(
    request: Request, books: CurrentBooks, local: CurrentLocalizer, file: QueryNumber = 0, blank: bool = False
) -> Response:
    """Show the form beside this scan, or else beside the first waiting one. `blank` shows no scan."""
    waiting = books.lines.waiting(limit=PAGE_SIZE)
    file = file or (waiting.items[0].id if waiting.items and not blank else 0)
    scan = books.lines.original(file) if file else None
    name = scan.name if scan else ""
    return render(
        request,
        "entry/page.html",
        waiting=waiting.total,
        scans={scan.id: scan.name for scan in waiting.items} | {file: name},
        file=file,
        kept=next((scan for scan in waiting.items if scan.id == file), None),
        name=name,
        kinds=[(kind, local.term(kind.document_kind)) for kind in TypedKind],
        media=scan and inline_media_type(scan),
    )


@router.post("/hints")
def show_hints(
    request: Request, books: CurrentBooks, local: CurrentLocalizer, fields: FormFields
) -> Response:
    """Suggest accounts for each row and add up the invoice, from whatever can be read so far."""
    typed_supplier, rows = fields.get("supplier", "").strip(), _typed_lines(fields)
    supplier = books.suppliers.stored_names([typed_supplier]).get(typed_supplier, typed_supplier)
    day: datetime.date | None = None
    with suppress(InputError):
        day = local.read_date(fields.get("date", ""))
    lines = {
        index: Line(
            supplier,
            row.description,
            _amount_or_none(local, row.amount),
            fields.get("area", "").strip(),
            day,
            vat_rate=_amount_or_none(local, row.vat_rate),
            invoice_id=_UNSTORED_ID,
        )
        for index, row in enumerate(rows)
        if row.description or (supplier and (row.amount or not index))
    }
    invoice = _invoice_so_far(fields, [rows[index] for index in lines], local)
    advice = dict(zip(lines, _advise(books, list(lines.values()), invoice), strict=True))
    net, tax = _net_and_tax(list(lines.values()))
    gross = _amount_or_none(local, fields.get("gross", ""))
    return render(
        request,
        "entry/hints.html",
        row_count=len(rows),
        advice=advice,
        net=net,
        tax=tax,
        gross=gross,
        wording=Wording,
    )


@router.post("")
def save_invoice(
    request: Request,
    client: CurrentClient,
    local: CurrentLocalizer,
    fields: FormFields,
    user: UserName,
    file: QueryNumber = 0,
) -> Response:
    """Store the invoice, book the rows that have an account, and go on to the next scan."""
    books = client.books
    rows = [row for row in _typed_lines(fields) if row.description or row.amount]
    for number in filter(None, (row.account for row in rows)):
        if books.accounts.get(number).closed:
            raise InputError("form.account_closed", account=number)
    invoice = _read_invoice(fields, rows, local)
    stored = books.lines.enter(invoice, file or None, user=user)
    _book_rows(books, rows, stored, user)
    next_page = "enter" if books.lines.waiting(limit=1).total else "review"
    return redirect(request, f"{client.url}/{next_page}", local.gettext("The invoice was saved."))


def _book_rows(books: Books, rows: Sequence[_TypedLine], stored: StoredInvoice, user: str) -> None:
    """Book the rows that have an account. A clicked suggestion is taken whole, and a typed account alone."""
    advice = books.suggestions.for_lines([stored_line.line for stored_line in stored.lines])
    for row, stored_line, given in zip(rows, stored.lines, advice, strict=True):
        if row.account:
            is_taken = row.taken == row.account
            choice = offered_choice(stored_line, given, row.account) if is_taken else LineChoice(row.account)
            books.review.decide(
                stored_line.line.id, choice.account, coding=choice.coding, advice=given, user=user
            )


def _invoice_so_far(fields: FormFields, rows: Sequence[_TypedLine], local: PageLocalizer) -> Invoice | None:
    """The invoice in the form, or None while it has no row or a field cannot be read."""
    with suppress(InputError):
        return _read_invoice(fields, rows, local) if rows else None
    return None


def _advise(books: Books, lines: Sequence[Line], invoice: Invoice | None) -> list[Advice]:
    """Advice for the typed lines, by their invoice's facts too where it can be read."""
    if not invoice:
        return books.suggestions.for_lines(lines)
    placed = [
        replace(
            line,
            amount=item.amount,
            vat_rate=item.vat_rate,
            payment_method=invoice.payment_method,
            currency=invoice.currency,
            position=position,
        )
        for position, (line, item) in enumerate(zip(lines, invoice.lines, strict=True), 1)
    ]
    return books.suggestions.for_lines(placed, invoices={_UNSTORED_ID: invoice})


def _read_invoice(fields: FormFields, rows: Sequence[_TypedLine], local: PageLocalizer) -> Invoice:
    """The invoice in the form. A credit note is negative, whether it was typed with a minus or without."""
    amounts = [local.read_amount(row.amount) for row in rows]
    credit_note = "credit_note" in fields
    sign = -1 if credit_note and sum(filter(None, amounts)) > 0 else 1
    area = fields.get("area", "").strip()
    lines = tuple(
        InvoiceLine(row.description, amount and amount * sign, area, vat_rate=local.read_amount(row.vat_rate))
        for row, amount in zip(rows, amounts, strict=True)
    )
    gross = local.read_amount(fields.get("gross", ""))
    invoice = Invoice(
        fields.get("number", "").strip(),
        local.read_date(fields.get("date", "")),
        _read_supplier(fields),
        lines,
        fields.get("currency", "").strip().upper(),
        credit_note,
        due_date=local.read_date(fields.get("due_date", "")),
        gross=-abs(gross) if gross and credit_note else gross,
    )
    return _read_facts(fields, local).added_to(invoice)


def _read_supplier(fields: FormFields) -> Party:
    name, vat_id, iban, country = (
        fields.get(key, "").strip() for key in ("supplier", "vat_id", "iban", "country")
    )
    return Party(name, vat_id, iban=iban, country=country)


def _read_facts(fields: FormFields, local: PageLocalizer) -> TypedFacts:
    return TypedFacts(
        read_option(fields.get("kind"), TypedKind) or TypedKind.INVOICE,
        read_option(fields.get("paid_by"), PaidBy),
        fields.get("refers_to", "").split(","),
        local.read_amount(fields.get("prepaid", "")),
        local.read_date(fields.get("period_start", "")),
        local.read_date(fields.get("period_end", "")),
        "reverse_charge" in fields,
    )


def _typed_lines(fields: FormFields) -> list[_TypedLine]:
    return [_TypedLine(*row) for row in read_rows(fields, *_TypedLine._fields)]


def _amount_or_none(local: PageLocalizer, text: str) -> Decimal | None:
    """The typed amount, or None while it cannot be read yet."""
    with suppress(InputError):
        return local.read_amount(text)
    return None


def _net_and_tax(lines: Sequence[Line]) -> tuple[Decimal, Decimal]:
    amounts = [(line.amount, line.vat_rate or 0) for line in lines if line.amount]
    tax = sum((amount * rate / 100 for amount, rate in amounts if 0 < rate < 100), Decimal(0))
    return sum((amount for amount, _ in amounts), Decimal(0)), cents(tax)
