"""Telling an invoice that is sent again from another document with the same number. Does no I/O."""

from collections.abc import Iterable, Sequence
from decimal import Decimal

from kontier.domain.invoice_details import DocumentKind
from kontier.domain.invoices import Invoice, InvoiceLine
from kontier.domain.money import cents
from kontier.domain.problems import Problem
from kontier.domain.stored import InvoiceSource
from kontier.store.duplicate_lookup import KnownInvoice, KnownLine

_NOT_INVOICES = (DocumentKind.COMPLEMENT, DocumentKind.PRO_FORMA)


def is_resend(invoice: Invoice, known: KnownInvoice) -> bool:
    """Whether an invoice agrees with a stored one of its number in kind, sign, currency and totals."""
    same_currency = "" in (invoice.currency, known.currency) or invoice.currency == known.currency
    same_gross = invoice.gross is None or known.gross is None or cents(invoice.gross) == cents(known.gross)
    # A negative invoice and a credit note say the same.
    same_sign = invoice.credit_note == known.credit_note or invoice.net < 0
    kinds = {_plain(invoice.details.kind), _plain(known.kind)}
    # A table's row or a typed invoice need not say that it is a deposit, for instance.
    same_kind = len(kinds) == 1 or (
        known.source != InvoiceSource.DOCUMENT and kinds.isdisjoint(_NOT_INVOICES)
    )
    return same_currency and same_gross and same_sign and same_kind and same_total(known, invoice)


def number_warning(invoice: Invoice, same_number: Sequence[KnownInvoice]) -> Problem | None:
    """The warning for a new invoice that may be another version of a stored one."""
    kind = invoice.details.kind
    is_second_version = invoice.number and any(
        (known.credit_note, net_total(known.lines) < 0) == (invoice.credit_note, invoice.net < 0)
        and (known.kind is kind or {known.kind, kind}.isdisjoint(_NOT_INVOICES))
        for known in same_number
    )
    if not is_second_version:
        return None
    return Problem("imports.number_used_twice", number=invoice.number, supplier=invoice.supplier.name)


def standing_for(invoice: Invoice, same_number: list[KnownInvoice]) -> list[KnownInvoice]:
    """The documents that a table's rows may repeat: no pro forma, and a complement only if it is alone.

    Rows that call themselves one of those repeat only their like, and a cancellation is not its invoice.
    """
    if invoice.credit_note:
        same_number = [known for known in same_number if known.credit_note or net_total(known.lines) <= 0]
    if invoice.details.kind in _NOT_INVOICES:
        return [known for known in same_number if known.link == invoice.details.kind]
    invoices = [known for known in same_number if known.link not in _NOT_INVOICES]
    return invoices or [known for known in same_number if known.link == DocumentKind.COMPLEMENT]


def same_year(known: KnownInvoice, invoice: Invoice) -> bool:
    """Whether two invoices are close enough in time for an equal number to mean the same invoice."""
    if known.source != InvoiceSource.DOCUMENT and known.date and invoice.date:
        return known.date == invoice.date  # a table may give a contract's number for every month
    return not known.date or not invoice.date or known.date.year == invoice.date.year


def same_total(known: KnownInvoice, invoice: Invoice) -> bool:
    """Whether the totals agree. Tables may give the gross amount where an e-invoice has the net."""
    stored, new = net_total(known.lines), invoice.net
    pairs: list[tuple[Decimal, Decimal | None]] = [(stored, new)]
    pairs += [(stored, invoice.gross)] if known.gross is None else []
    pairs += [(new, known.gross)] if invoice.gross is None else []
    return any(other_total is not None and cents(total) == cents(other_total) for total, other_total in pairs)


def as_known(invoice: Invoice, supplier: int, file_id: int) -> KnownInvoice:
    """An incoming e-invoice in the form of a stored one, with its net total as the only line."""
    total = KnownLine(0, 1, "", invoice.net, "", "", "", "", "")
    head = (invoice.number, invoice.date, invoice.credit_note, invoice.gross, invoice.currency)
    return KnownInvoice(0, file_id, InvoiceSource.DOCUMENT, supplier, *head, invoice.details.kind, [total])


def net_total(lines: Iterable[InvoiceLine | KnownLine]) -> Decimal:
    """The sum of the lines' amounts."""
    return sum([line.amount for line in lines if line.amount], Decimal(0))


def _plain(kind: DocumentKind) -> DocumentKind:
    return DocumentKind.INVOICE if kind is DocumentKind.SELF_BILLED else kind
