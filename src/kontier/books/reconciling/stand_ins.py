"""Stand-ins: invoices made from journal entries that have none, so that their postings are learned from."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal

from kontier.domain.invoices import Invoice, InvoiceLine
from kontier.domain.journal import Posting, PostingRole
from kontier.domain.stored import InvoiceSource, StoredEntry
from kontier.store.invoices import NewInvoice


def make_stand_in(entries: Sequence[StoredEntry]) -> NewInvoice | None:
    """The entries of one document as an invoice with booked lines; None if they cancel out."""
    by_account = defaultdict(list)
    for stored_entry in entries:
        for row in stored_entry.entry.postings:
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
    """One account's postings with reversals cancelled out, merged into one if part was transferred."""
    unreversed: dict[Decimal, list[Posting]] = defaultdict(list)
    for row in rows:
        if unreversed.get(-row.amount):
            unreversed[-row.amount].pop(0)
        else:
            unreversed[row.amount].append(row)
    remaining = [row for group in unreversed.values() for row in group]
    total = sum((row.amount for row in remaining), Decimal(0))
    if not total:
        return []
    if all(row.amount * total >= 0 for row in remaining):
        return remaining
    return [replace(max(remaining, key=lambda row: row.amount * total), amount=total)]
