"""Correcting decided or exported lines from a journal imported later, which takes precedence."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np
from sqlalchemy import Connection

from kontier.books.reconciling.pairings import LinkedInvoice, load_linked_invoices, tax_key_and_cost_centre
from kontier.domain.lines import Booking, Origin
from kontier.domain.reconciliation import Pairing
from kontier.domain.stored import StoredLine
from kontier.reconcile import comparable_amounts
from kontier.reconcile.matching import match
from kontier.store import imports, lines

_ODDS_OF_CURRENT_ACCOUNT = 100


def apply_journal_corrections(connection: Connection, invoice_ids: Iterable[int]) -> list[imports.Overwrite]:
    """Rebook the lines that the journal contradicts. Undoing the journal's import brings ours back."""
    bookings, overwrites = [], []
    for linked in load_linked_invoices(connection, invoice_ids).values():
        file_id = max(stored_entry.file_id for stored_entry in linked.entries)
        for stored, booking in _corrections(linked):
            if changes := _changed_columns(stored, booking):
                bookings.append(booking)
                overwrites.append(imports.Overwrite(file_id, "lines", str(booking.line_id), changes))
    lines.book(connection, bookings)
    imports.add_overwrites(connection, overwrites)
    return overwrites


def _corrections(linked: LinkedInvoice) -> Iterator[tuple[StoredLine, Booking]]:
    """The booking that the journal implies for each line that was booked in Kontier."""
    pairing = linked.pairing
    for stored, line, (account, clear) in zip(
        linked.invoice.lines, pairing.lines, _journal_accounts(pairing), strict=True
    ):
        if not line.account or line.origin is Origin.HISTORY:
            continue
        tax_key, cost_centre = tax_key_and_cost_centre(line, account, pairing.postings)
        if account == line.account:
            yield (
                stored,
                Booking(line.id, account, line.origin, tax_key, cost_centre, stored.once or not clear),
            )
        else:
            yield (
                stored,
                Booking(line.id, account, Origin.JOURNAL, tax_key or "", cost_centre, once=not clear),
            )


def _journal_accounts(pairing: Pairing) -> list[tuple[str, bool]]:
    """Each line's account after the fewest changes that fit, and whether it is clear enough to learn from."""
    current_accounts = [line.account for line in pairing.lines]
    if match(pairing).solve().reading:
        return [(account, True) for account in current_accounts]
    unpinned = match(replace(pairing, lines=tuple(replace(line, account="") for line in pairing.lines)))
    agrees = np.array(
        [[account == current for account in unpinned.accounts] for current in current_accounts], bool
    )
    outcome = unpinned.solve(np.where(agrees, _ODDS_OF_CURRENT_ACCOUNT, 1.0))
    if outcome.proposal:
        pairs = zip(outcome.proposal, outcome.findings, strict=True)
        return [
            (account, finding.status.settled and finding.account == account) for account, finding in pairs
        ]
    # The amounts were changed too. Only the accounts are left to go by.
    net = comparable_amounts.net_amounts(pairing)
    booked = [account for account, total in zip(net.accounts, net.totals, strict=True) if total]
    return [
        (booked[0], True) if len(booked) == 1 else (account, account in booked)
        for account in current_accounts
    ]


def _changed_columns(stored: StoredLine, booking: Booking) -> dict[str, tuple[object, object]]:
    """The old and new value of each column that this booking changes."""
    line = stored.line
    values: dict[str, tuple[object, object]] = {
        "account": (line.account, booking.account),
        "origin": (line.origin, booking.origin),
        "tax_key": (line.tax_key, booking.tax_key),
        "cost_centre": (line.cost_centre, booking.cost_centre),
        "once": (stored.once, booking.once),
    }
    return {name: (old, new) for name, (old, new) in values.items() if new is not None and new != old}
