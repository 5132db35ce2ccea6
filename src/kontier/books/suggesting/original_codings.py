"""The coding that a credit note or a correction takes over from the invoice that it names."""

from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal

from sqlalchemy import Connection

from kontier.domain.coding import Coding, Part, is_complete, part_amounts
from kontier.domain.documents import Document
from kontier.domain.invoice_details import DocumentKind
from kontier.domain.invoices import InvoiceLine
from kontier.domain.journal import ledger_number
from kontier.domain.names import comparable_text
from kontier.domain.stored import StoredInvoice
from kontier.posting.references import References
from kontier.predict.purchases import roundest_percents
from kontier.store import documents, invoices

_BookedLine = tuple[InvoiceLine, Coding]


def as_document(stored: StoredInvoice) -> Document:
    """A stored invoice with its lines' codings, and nothing else of the books."""
    line_ids, codings = zip(*((line.line.id, line.coding) for line in stored.lines), strict=True)
    return Document(stored.id, stored.invoice, line_ids, codings, stored.source)


def original_of(connection: Connection, stored: StoredInvoice) -> Document | None:
    """The invoice that a document names, if it corrects or credits that."""
    invoice = stored.invoice
    is_credit = invoice.credit_note or invoice.net < 0
    if not (invoice.details.references and (is_credit or invoice.details.kind is DocumentKind.CORRECTION)):
        return None
    named = {reference.number for reference in invoice.details.references}
    spellings = {*named, *map(ledger_number, named), *map(str.upper, named)}
    ids = documents.numbered_ids(connection, {(stored.supplier_id, number) for number in spellings})
    others = References(as_document(other) for other in invoices.by_ids(connection, ids) if other.lines)
    return next(iter(others.named_by(as_document(stored))), None)


def original_coding(line: InvoiceLine, original: Document, ranked_accounts: Sequence[str]) -> Coding:
    """The coding of the original's lines that this one stands for, in percentages with the largest first."""
    booked = [
        (other, coding)
        for other, coding in zip(original.invoice.lines, original.codings, strict=True)
        if other.amount and is_complete(coding)
    ]
    shares: dict[Part, Decimal] = {}
    for other, coding in _counterparts(line, booked, ranked_accounts) if booked else ():
        for part, amount in zip(coding, part_amounts(other.amount or Decimal(0), coding), strict=True):
            # At another rate, the original's treatment would contradict the document.
            taxed = part if other.vat_rate == line.vat_rate else replace(part, treatment=None, tax_key=None)
            bare = replace(taxed, amount=None, percent=None, booking_text=None)
            shares[bare] = shares.get(bare, Decimal(0)) + amount
    parts = sorted(shares, key=lambda part: -abs(shares[part]))
    if len(parts) < 2 or any(amount * shares[parts[0]] <= 0 for amount in shares.values()):
        return tuple(parts[:1])
    percents = roundest_percents([shares[part] for part in parts])
    return tuple(replace(part, percent=percent) for part, percent in zip(parts, percents, strict=True))


def _counterparts(
    line: InvoiceLine, booked: list[_BookedLine], ranked_accounts: Sequence[str]
) -> list[_BookedLine]:
    """The lines with the same text or amount, or all if it cancels them, or else the likeliest one."""
    text, size = comparable_text(line.description), abs(line.amount or 0)
    booked = [pair for pair in booked if pair[0].vat_rate == line.vat_rate] or booked
    same_text = [pair for pair in booked if comparable_text(pair[0].description) == text]
    same_size = [pair for pair in same_text or booked if abs(pair[0].amount or 0) == size]
    if same_size or same_text:
        return same_size[:1] or same_text
    has_one_text = len({other.description for other, _ in booked}) == 1
    if has_one_text or abs(sum(other.amount or 0 for other, _ in booked)) == size:
        return booked
    places = {account: place for place, account in enumerate(ranked_accounts)}
    return [
        min(
            booked,
            key=lambda pair: (places.get(pair[0].account, len(places)), -abs(pair[0].amount or Decimal(0))),
        )
    ]
