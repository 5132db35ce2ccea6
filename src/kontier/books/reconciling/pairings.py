"""Invoices beside their journal entries, as read from the books, and the bookings that follow from them."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

from sqlalchemy import Connection

from kontier.domain.invoices import LineKind
from kontier.domain.journal import LedgerSettings, Posting
from kontier.domain.lines import Booking, Line, Origin
from kontier.domain.reconciliation import DocumentSummary, InvoiceResult, Pairing, Status
from kontier.domain.stored import StoredEntry, StoredInvoice, StoredLine
from kontier.store import invoices, journal, links
from kontier.store.state import LEDGER_SETTING, get_setting

_ORIGINS = {Status.CERTAIN: Origin.CERTAIN, Status.LIKELY: Origin.LIKELY}


@dataclass(frozen=True, slots=True)
class LinkedInvoice:
    """A stored invoice with its journal entries, and both as a pairing for the solvers."""

    invoice: StoredInvoice
    entries: tuple[StoredEntry, ...]
    pairing: Pairing


def summarise_invoice(stored: StoredInvoice) -> DocumentSummary:
    """Summarise an invoice for a list."""
    head = stored.invoice
    return DocumentSummary(stored.id, head.number, head.date, head.supplier.name, stored.net)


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
    currency = (
        _ledger_currency(connection)
        if any(stored_invoice.invoice.currency for stored_invoice in stored)
        else ""
    )
    return {
        stored_invoice.id: _pair_with_entries(
            stored_invoice, [entries[key] for key in entry_ids[stored_invoice.id]], currency
        )
        for stored_invoice in stored
    }


def bookings_for(linked: LinkedInvoice, outcome: InvoiceResult) -> list[Booking]:
    """The bookings that give settled lines their accounts, and reopen inferred lines no longer settled."""
    changes = []
    for stored, finding in zip(linked.invoice.lines, outcome.findings, strict=True):
        line, origin = stored.line, _ORIGINS.get(finding.status)
        account = finding.account if finding.account and origin else ""
        if not _is_pinned(stored) and (line.account, line.origin) != (account, origin):
            changes.append(
                Booking(
                    line.id, account, origin, *tax_key_and_cost_centre(line, account, linked.pairing.postings)
                )
            )
    return changes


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


def _is_pinned(stored: StoredLine) -> bool:
    """Whether a line's account is known apart from reconciliation, or has gone out in an export."""
    return bool(stored.line.account) and (stored.line.origin not in _ORIGINS.values() or bool(stored.batch))


def _pair_with_entries(
    invoice: StoredInvoice, entries: Sequence[StoredEntry], ledger_currency: str
) -> LinkedInvoice:
    """Pair an invoice with its entries. Accounts that an earlier run inferred are left out."""
    lines = tuple(
        stored_line.line
        if _is_pinned(stored_line) or not stored_line.line.account
        else replace(stored_line.line, account="", origin=None)
        for stored_line in invoice.lines
    )
    extras = tuple(
        index
        for index, stored_line in enumerate(invoice.lines)
        if stored_line.kind not in (LineKind.ITEM, LineKind.TOTALS_ONLY)
    )
    postings = tuple(row for stored_entry in entries for row in stored_entry.entry.postings if row.account)
    foreign = invoice.invoice.currency not in ("", ledger_currency)
    return LinkedInvoice(invoice, tuple(entries), Pairing(lines, postings, extras, foreign))


def _ledger_currency(connection: Connection) -> str:
    """The ledger's currency: from its settings, or else that of most invoices booked at face value."""
    if settings := get_setting(connection, LEDGER_SETTING, LedgerSettings):
        return str(settings.currency)
    return next(iter(Counter(links.currencies_booked_as_billed(connection)).most_common(1)), ("EUR",))[0]
