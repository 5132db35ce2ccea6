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
class Linked:
    """A stored invoice, its entries, and the two as the solvers take them."""

    invoice: StoredInvoice
    entries: tuple[StoredEntry, ...]
    pairing: Pairing


def document(stored: StoredInvoice) -> DocumentSummary:
    """An invoice as lists show it."""
    head = stored.invoice
    return DocumentSummary(stored.id, head.number, head.date, head.supplier.name, stored.net)


def load(connection: Connection, invoice_ids: Iterable[int] | None = None) -> dict[int, Linked]:
    """Those of these invoices that have entries; without ids, all that reconciliation has work on."""
    entry_ids = links.entries_by_invoice(connection, invoice_ids)
    entries = {
        each.id: each for each in journal.by_ids(connection, (k for ids in entry_ids.values() for k in ids))
    }
    stored = invoices.by_ids(connection, entry_ids)
    currency = _ledger_currency(connection) if any(each.invoice.currency for each in stored) else ""
    return {each.id: _linked(each, [entries[key] for key in entry_ids[each.id]], currency) for each in stored}


def bookings(linked: Linked, outcome: InvoiceResult) -> list[Booking]:
    """What must change for the lines to carry the settled findings, and no other inferred account."""
    changes = []
    for stored, finding in zip(linked.invoice.lines, outcome.findings, strict=True):
        line, origin = stored.line, _ORIGINS.get(finding.status)
        account = finding.account if finding.account and origin else ""
        if not _stands(stored) and (line.account, line.origin) != (account, origin):
            changes.append(
                Booking(line.id, account, origin, *companions(line, account, linked.pairing.postings))
            )
    return changes


def companions(line: Line, account: str, postings: Sequence[Posting]) -> tuple[str | None, str | None]:
    """The tax key and cost centre that the journal gives this line on this account, where it is clear."""
    rows = [row for row in postings if row.account == account]
    if line.vat_rate is not None and len(rows) > 1:
        factor = 1 + line.vat_rate / 100
        rows = [
            row for row in rows if abs(row.amount * factor - (row.gross or row.amount)) < Decimal("0.02")
        ] or rows
    return _sole({row.tax_key for row in rows}), _sole({row.cost_centre for row in rows})


def _sole(values: set[str]) -> str | None:
    return (values.pop() or None) if len(values) == 1 else None


def _stands(stored: StoredLine) -> bool:
    """Whether a line's account is known apart from reconciliation, or has gone out in an export."""
    return bool(stored.line.account) and (stored.line.origin not in _ORIGINS.values() or bool(stored.batch))


def _linked(invoice: StoredInvoice, entries: Sequence[StoredEntry], ledger_currency: str) -> Linked:
    lines = tuple(
        each.line if _stands(each) or not each.line.account else replace(each.line, account="", origin=None)
        for each in invoice.lines
    )
    extras = tuple(
        index
        for index, each in enumerate(invoice.lines)
        if each.kind not in (LineKind.ITEM, LineKind.TOTALS_ONLY)
    )
    postings = tuple(row for each in entries for row in each.entry.postings if row.account)
    foreign = invoice.invoice.currency not in ("", ledger_currency)
    return Linked(invoice, tuple(entries), Pairing(lines, postings, extras, foreign))


def _ledger_currency(connection: Connection) -> str:
    """As the ledger's header says, or else that of most invoices that were booked at their own amount."""
    if settings := get_setting(connection, LEDGER_SETTING, LedgerSettings):
        return str(settings.currency)
    return next(iter(Counter(links.currencies_booked_as_billed(connection)).most_common(1)), ("EUR",))[0]
