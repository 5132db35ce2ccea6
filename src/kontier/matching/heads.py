"""The facts of an invoice or a journal entry that matching looks at."""

import datetime
from collections.abc import Callable
from decimal import Decimal
from typing import NamedTuple

from kontier.domain.invoice_details import DocumentKind
from kontier.domain.invoices import Invoice
from kontier.domain.stored import InvoiceSource


class Head(NamedTuple):
    """A record's header and totals. `number` is as written, and `amounts` are in cents.

    The net amount comes first. The gross amount and one in a foreign currency follow, where they are known.
    """

    id: int
    supplier: int
    number: str
    date: datetime.date | None
    amounts: tuple[int, ...]
    source: InvoiceSource = InvoiceSource.JOURNAL
    file_id: int = 0
    currency: str = ""
    kind: DocumentKind = DocumentKind.INVOICE
    credit_note: bool = False

    @property
    def is_ledgers(self) -> bool:
        """Whether the ledger said it, in a history or a journal."""
        return self.source in (InvoiceSource.HISTORY, InvoiceSource.JOURNAL)

    @property
    def is_printed(self) -> bool:
        """Whether it is the invoice itself, as an e-invoice or typed from paper."""
        return self.source in (InvoiceSource.DOCUMENT, InvoiceSource.MANUAL)


SupplierResemblance = Callable[[int, int], bool]
"""Whether the suppliers with these ids could be one firm."""


def head_of(invoice: Invoice, record_id: int, supplier: int, source: InvoiceSource, file_id: int = 0) -> Head:
    """An invoice's head."""
    amounts = in_cents(invoice.net, _gross(invoice))
    kind = invoice.currency, invoice.details.kind, invoice.credit_note
    return Head(record_id, supplier, invoice.number, invoice.date, amounts, source, file_id, *kind)


def _gross(invoice: Invoice) -> Decimal | None:
    """The printed total, or else the one that the lines' rates give."""
    if invoice.gross is not None or any(line.vat_rate is None for line in invoice.lines):
        return invoice.gross
    gross = (line.amount * (100 + (line.vat_rate or 0)) for line in invoice.lines if line.amount)
    return sum(gross, Decimal(0)) / 100


def in_cents(net: Decimal | float | None, *others: Decimal | float | None) -> tuple[int, ...]:
    """A head's amounts. An unknown net amount counts as zero."""
    return tuple(round(100 * amount) for amount in (net or 0, *others) if amount is not None)


def days_between(earlier: Head, later: Head) -> int:
    """The days from one's date to the other's, and 0 if either has none."""
    return (later.date - earlier.date).days if earlier.date and later.date else 0
