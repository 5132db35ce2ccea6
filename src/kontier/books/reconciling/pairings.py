"""Invoices beside their journal entries, as read from the books."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

from sqlalchemy import Connection

from kontier.books.posting.profile_inference import load_profile
from kontier.books.reconciling.line_parts import part_lines
from kontier.books.reconciling.own_entries import postings_to_match
from kontier.domain.entries import Entry
from kontier.domain.invoices import LineKind
from kontier.domain.journal import Posting, PostingRole
from kontier.domain.lines import Line, Origin
from kontier.domain.reconciliation import DocumentSummary, Pairing, Status
from kontier.domain.stored import StoredEntry, StoredInvoice, StoredLine
from kontier.matching.later_entries import joined_postings
from kontier.store import documents, invoices, journal, links

INFERRED_ORIGINS = {Status.CERTAIN: Origin.CERTAIN, Status.LIKELY: Origin.LIKELY}


@dataclass(frozen=True, slots=True)
class LinkedInvoice:
    """A stored invoice with its journal entries, and both as a pairing for the solvers.

    `spans` gives each stored line's indexes in the pairing, which has a line for each part.
    """

    invoice: StoredInvoice
    entries: tuple[StoredEntry, ...]
    pairing: Pairing
    spans: tuple[range, ...]
    exported: Entry | None = None

    @property
    def postings(self) -> tuple[Posting, ...]:
        """The rows as the journal has them."""
        return _postings_of(self.entries)


def summarise_invoice(stored: StoredInvoice) -> DocumentSummary:
    """Summarise an invoice for a list."""
    head = stored.invoice
    return DocumentSummary(stored.id, head.number, head.date, head.supplier.name, stored.net, head.currency)


def load_linked_invoices(
    connection: Connection, invoice_ids: Iterable[int] | None = None
) -> dict[int, LinkedInvoice]:
    """Load the given invoices that have journal entries; without ids, all that need reconciling."""
    entry_ids = links.entries_by_invoice(connection, invoice_ids)
    entries = {
        stored_entry.id: stored_entry
        for stored_entry in journal.by_ids(
            connection, (entry_id for ids in entry_ids.values() for entry_id in ids)
        )
    }
    stored = invoices.by_ids(connection, entry_ids)
    has_currencies = any(stored_invoice.invoice.currency for stored_invoice in stored)
    currency = (load_profile(connection).currency or "EUR") if has_currencies else ""
    exported = documents.exported_entries(connection, entry_ids)
    return {
        invoice.id: _pair_with_entries(
            invoice, [entries[key] for key in entry_ids[invoice.id]], exported.get(invoice.id), currency
        )
        for invoice in stored
    }


def tax_key_and_cost_centre(
    line: Line, account: str, postings: Sequence[Posting]
) -> tuple[str | None, str | None]:
    """The tax key and cost centre that the journal gives this line on this account, where it is clear."""
    rows = [row for row in postings if row.account == account]
    if line.vat_rate is not None and len(rows) > 1:
        factor = 1 + line.vat_rate / 100
        rows = [
            row for row in rows if abs(row.amount * factor - (row.gross or row.amount)) < Decimal("0.02")
        ] or rows
    return _only_value({row.tax_key for row in rows}), _only_value({row.cost_centre for row in rows})


def _only_value(values: set[str]) -> str | None:
    """The only value, or None if it is empty or there are several."""
    return (values.pop() or None) if len(values) == 1 else None


def is_pinned(stored: StoredLine) -> bool:
    """Whether a line's coding is known apart from reconciliation, or has gone out in an export."""
    if not stored.line.account:
        return len(stored.parts) > 1
    return stored.line.origin not in INFERRED_ORIGINS.values() or bool(stored.batch)


def _pair_with_entries(
    invoice: StoredInvoice, entries: Sequence[StoredEntry], exported: Entry | None, ledger_currency: str
) -> LinkedInvoice:
    """Pair an invoice with its entries. Accounts that an earlier run inferred are left out."""
    lines: list[Line] = []
    spans: list[range] = []
    extras: list[int] = []
    for stored in invoice.lines:
        is_inferred = stored.line.account and not is_pinned(stored)
        parts = [replace(stored.line, account="", origin=None)] if is_inferred else part_lines(stored)
        spans.append(range(len(lines), len(lines) + len(parts)))
        lines += parts
        if stored.kind not in (LineKind.ITEM, LineKind.TOTALS_ONLY):
            extras.extend(spans[-1])
    postings = _on_any_account(_postings_of(entries), lines)
    foreign = invoice.invoice.currency not in ("", ledger_currency)
    if exported and all(line.account for line in lines):
        postings = tuple(postings_to_match(lines, postings, exported, foreign=foreign))
    pairing = Pairing(tuple(lines), postings, tuple(extras), foreign)
    return LinkedInvoice(invoice, tuple(entries), pairing, tuple(spans), exported)


def _postings_of(entries: Sequence[StoredEntry]) -> tuple[Posting, ...]:
    return joined_postings(stored.entry for stored in entries)


def _on_any_account(postings: Sequence[Posting], lines: Sequence[Line]) -> tuple[Posting, ...]:
    """The rows, of which those that book a line count as costs, as import VAT or a discount may.

    They are the rows on a line's account, and one that has an open line's amount which the costs lack.
    """
    accounts = {line.account for line in lines}
    costs = [row.role is PostingRole.EXPENSE or row.account in accounts for row in postings]
    booked = sum(row.amount for row, is_cost in zip(postings, costs, strict=True) if is_cost)
    missing = sum(line.amount or 0 for line in lines) - booked
    if missing and any(line.amount == missing and not line.account for line in lines):
        for index, row in enumerate(postings):
            if row.amount == missing and row.role is not PostingRole.PAYABLE and not costs[index]:
                costs[index] = True
                break
    return tuple(
        replace(row, role=PostingRole.EXPENSE) if is_cost and row.role is not PostingRole.EXPENSE else row
        for row, is_cost in zip(postings, costs, strict=True)
    )
