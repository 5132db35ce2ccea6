"""The ledger has the last word: where its journal differs from our decided or exported lines, it wins."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np
from sqlalchemy import Connection

from kontier.books.reconciling.pairings import Linked, companions, load
from kontier.domain.lines import Booking, Origin
from kontier.domain.reconciliation import Pairing
from kontier.domain.stored import StoredLine
from kontier.reconcile import sides
from kontier.reconcile.matching import match
from kontier.store import imports, lines

_ODDS_OF_OUR_ACCOUNT = 100


def adopt(connection: Connection, invoice_ids: Iterable[int]) -> list[imports.Overwrite]:
    """Rebook the lines that the journal contradicts. Undoing the journal's import brings ours back."""
    bookings, overwrites = [], []
    for linked in load(connection, invoice_ids).values():
        file_id = max(each.file_id for each in linked.entries)
        for stored, booking in _corrections(linked):
            if changes := _changes(stored, booking):
                bookings.append(booking)
                overwrites.append(imports.Overwrite(file_id, "lines", str(booking.line_id), changes))
    lines.book(connection, bookings)
    imports.add_overwrites(connection, overwrites)
    return overwrites


def _corrections(linked: Linked) -> Iterator[tuple[StoredLine, Booking]]:
    pairing = linked.pairing
    for stored, ours, (account, sure) in zip(
        linked.invoice.lines, pairing.lines, _verdicts(pairing), strict=True
    ):
        if not ours.account or ours.origin is Origin.HISTORY:
            continue
        key, centre = companions(ours, account, pairing.postings)
        if account == ours.account:
            yield stored, Booking(ours.id, account, ours.origin, key, centre, stored.once or not sure)
        else:
            yield stored, Booking(ours.id, account, Origin.JOURNAL, key or "", centre, once=not sure)


def _verdicts(pairing: Pairing) -> list[tuple[str, bool]]:
    """Each line's account with the fewest changes to ours, and whether it is clear enough to teach."""
    ours = [line.account for line in pairing.lines]
    if match(pairing).solve().reading:
        return [(account, True) for account in ours]
    free = match(replace(pairing, lines=tuple(replace(line, account="") for line in pairing.lines)))
    agrees = np.array([[account == own for account in free.accounts] for own in ours], bool)
    outcome = free.solve(np.where(agrees, _ODDS_OF_OUR_ACCOUNT, 1.0))
    if outcome.proposal:
        pairs = zip(outcome.proposal, outcome.findings, strict=True)
        return [(account, each.status.settled and each.account == account) for account, each in pairs]
    # The amounts were changed too. Only the accounts are left to go by.
    net = sides.net(pairing)
    booked = [account for account, total in zip(net.accounts, net.totals, strict=True) if total]
    return [(booked[0], True) if len(booked) == 1 else (account, account in booked) for account in ours]


def _changes(stored: StoredLine, booking: Booking) -> dict[str, tuple[object, object]]:
    line = stored.line
    values: dict[str, tuple[object, object]] = {
        "account": (line.account, booking.account),
        "origin": (line.origin, booking.origin),
        "tax_key": (line.tax_key, booking.tax_key),
        "cost_centre": (line.cost_centre, booking.cost_centre),
        "once": (stored.once, booking.once),
    }
    return {name: (old, new) for name, (old, new) in values.items() if new is not None and new != old}
