"""Correcting decided or exported lines from a journal imported later, which takes precedence."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np
from sqlalchemy import Connection

from kontier.books.reconciling.divided_lines import divided_codings
from kontier.books.reconciling.line_parts import coded_booking
from kontier.books.reconciling.pairings import LinkedInvoice, load_linked_invoices, tax_key_and_cost_centre
from kontier.domain.coding import Coding, Part
from kontier.domain.lines import Booking, Line, Origin
from kontier.domain.reconciliation import InvoiceResult, Pairing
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
    outcome = match(pairing).solve()
    accounts, divided = _journal_accounts(pairing, outcome), divided_codings(pairing, outcome)
    for stored, span in zip(linked.invoice.lines, linked.spans, strict=True):
        line, parts = stored.line, pairing.lines[span.start : span.stop]
        if not all(part.account for part in parts) or line.origin is Origin.HISTORY:
            continue
        booked = [accounts[index][0] for index in span]
        is_clear = all(accounts[index][1] for index in span)
        is_moved = booked != [part.account for part in parts]
        origin, once = (
            (Origin.JOURNAL, not is_clear) if is_moved else (line.origin, stored.once or not is_clear)
        )
        if len(span) == 1 and span[0] in divided:
            yield stored, coded_booking(line, divided[span[0]], Origin.JOURNAL, once=once)
        else:
            yield stored, replace(_rebooked(stored, parts, booked, pairing), origin=origin, once=once)


def _rebooked(
    stored: StoredLine, parts: Sequence[Line], accounts: Sequence[str], pairing: Pairing
) -> Booking:
    """A line's booking with its parts on these accounts, and the journal's cost centres."""
    line = stored.line
    coding: Coding = tuple(
        _moved(part, account, *tax_key_and_cost_centre(part_line, account, pairing.postings))
        for part, part_line, account in zip(stored.parts, parts, accounts, strict=False)
    )
    is_joined = len({(part.account, part.cost_centre) for part in coding}) < 2 and coding != stored.parts
    if len(coding) > 1 and not is_joined:
        return coded_booking(line, coding, None) if coding != stored.parts else Booking(line.id, line.account)
    tax_key, cost_centre = tax_key_and_cost_centre(line, accounts[0], pairing.postings)
    if accounts[0] != line.account or len(coding) > 1:
        return Booking(line.id, accounts[0], None, tax_key or "", cost_centre, coding=())
    return Booking(line.id, line.account, None, tax_key, cost_centre, coding=coding)


def _moved(part: Part, account: str, tax_key: str | None, cost_centre: str | None) -> Part:
    """A part that changes its account keeps only its share of the line."""
    centre = cost_centre or part.cost_centre
    if account != part.account:
        return Part(account, part.amount, part.percent, tax_key, centre)
    return replace(part, cost_centre=centre, tax_key=part.tax_key and (tax_key or part.tax_key))


def _journal_accounts(pairing: Pairing, pinned_outcome: InvoiceResult) -> list[tuple[str, bool]]:
    """Each line's account after the fewest changes that fit, and whether it is clear enough to learn from."""
    current_accounts = [line.account for line in pairing.lines]
    if pinned_outcome.reading:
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
        "parts": (stored.parts, booking.coding),
    }
    return {name: (old, new) for name, (old, new) in values.items() if new is not None and new != old}
