"""What a journal entry teaches while no invoice explains it."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal

from kontier.domain.invoices import Invoice, InvoiceLine
from kontier.domain.journal import Posting, PostingRole
from kontier.domain.stored import InvoiceSource, StoredEntry
from kontier.store.invoices import NewInvoice


def stand_in(entries: Sequence[StoredEntry]) -> NewInvoice | None:
    """The entries of one document as an invoice with booked lines; None if they cancel out."""
    by_account = defaultdict(list)
    for each in entries:
        for row in each.entry.postings:
            if row.role is PostingRole.EXPENSE and row.account:
                by_account[row.account].append(row)
    lines = tuple(
        InvoiceLine(row.text, row.amount, row.area, row.account, row.tax_key, row.cost_centre, row=row.row)
        for rows in by_account.values()
        for row in _netted(rows)
    )
    first = entries[0]
    invoice = Invoice(first.entry.number, first.entry.date, first.entry.supplier, lines)
    return NewInvoice(invoice, first.supplier_id, InvoiceSource.JOURNAL) if lines else None


def _netted(rows: list[Posting]) -> list[Posting]:
    """One account's rows without those that were reversed, and as one row if parts were moved on."""
    standing: dict[Decimal, list[Posting]] = defaultdict(list)
    for row in rows:
        if standing.get(-row.amount):
            standing[-row.amount].pop(0)
        else:
            standing[row.amount].append(row)
    left = [row for group in standing.values() for row in group]
    total = sum((row.amount for row in left), Decimal(0))
    if not total:
        return []
    if all(row.amount * total >= 0 for row in left):
        return left
    return [replace(max(left, key=lambda row: row.amount * total), amount=total)]
