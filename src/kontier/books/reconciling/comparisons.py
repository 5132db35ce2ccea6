"""Comparing each invoice with its entries whenever those change: the ledger has the last word."""

from collections.abc import Collection, Mapping
from typing import Any

from sqlalchemy import Connection

from kontier.domain.coding import Part
from kontier.domain.journal import LedgerDifference
from kontier.domain.lines import Booking
from kontier.domain.problems import Problem
from kontier.matching.heads import Head
from kontier.store import comparisons, lines, links, reconciliation
from kontier.store.comparisons import Comparison, Correction

FileWarning = tuple[int, Problem]
"""A warning with the id of the file that gave rise to it."""

_ROUNDING_CENTS = 2


def compare_with_ledger(connection: Connection, entries: Mapping[int, Head]) -> list[FileWarning]:
    """Take back what earlier entries changed in lines, and follow the entries that there are now."""
    linked, bases = links.linked_invoices(connection), comparisons.bases(connection)
    new_bases = {key: " ".join(map(str, (one.amounts[0], *one.entry_ids))) for key, one in linked.items()}
    changed = {invoice_id for invoice_id, _ in bases.items() ^ new_bases.items()}
    if not changed:
        return []
    earlier = comparisons.take(connection, changed & bases.keys())
    before = _take_back(connection, [one for old in earlier.values() for one in old.corrections])
    compared = {key: Comparison(new_bases[key]) for key in changed & linked.keys()}
    doubtful = {key for key in compared if not _sums_agree(linked[key], entries)}
    if doubtful := doubtful | reconciliation.with_own_bookings(connection, compared):
        from kontier.books.reconciling.journal_corrections import compare  # loads the solvers

        compared |= {
            key: found._replace(basis=new_bases[key]) for key, found in compare(connection, doubtful)
        }
    corrections = [one for found in compared.values() for one in found.corrections]
    lines.book(connection, [one.after for one in corrections])
    comparisons.put(connection, compared)
    before = {one.before.line_id: one.before for one in corrections} | before
    warnings = (
        _report_changes(connection, before, {one.after.line_id for one in corrections}) if before else []
    )
    for key, found in compared.items():
        if found.difference and found.difference != earlier.get(key, Comparison("")).difference:
            warnings.append((key, _warning(linked[key].number, found.difference)))
    return [(linked[key].file_id, warning) for key, warning in warnings if key in linked]


def _warning(number: str, difference: LedgerDifference) -> Problem:
    expected, booked, expected_creditor, booked_creditor = difference
    if booked_creditor:
        return Problem(
            "imports.other_creditor", invoice=number, expected=expected_creditor, booked=booked_creditor
        )
    return Problem("imports.ledger_differs", invoice=number, expected=expected, booked=booked)


def _take_back(connection: Connection, corrections: Collection[Correction]) -> dict[int, Booking]:
    """Undo the corrections of lines that nobody has changed since, and return those lines as they were."""
    stored = lines.stored(connection, [one.after.line_id for one in corrections])
    now = {one.line.id: one.booking for one in stored}
    untouched = [one for one in corrections if now.get(one.after.line_id) == one.after]
    lines.book(connection, [one.before for one in untouched])
    return {one.after.line_id: one.after for one in untouched}


def _sums_agree(invoice: links.LinkedSums, entries: Mapping[int, Head]) -> bool:
    """Whether the entries have the invoice's net or gross amount, so that nothing needs explaining."""
    booked = [entries[key].amounts for key in invoice.entry_ids if key in entries]
    sums = booked[0] if len(booked) == 1 else map(sum, zip(*booked, strict=False))
    return any(abs(total - billed) <= _ROUNDING_CENTS for total in sums for billed in invoice.amounts)


def _report_changes(
    connection: Connection, before: Mapping[int, Booking], corrected: Collection[int]
) -> list[tuple[int, Problem]]:
    """Put each changed line on the trail, and return a warning for it with its invoice's id."""
    from kontier.domain.review import Action, Event
    from kontier.store import events

    trail, warnings = [], []
    for stored in lines.stored(connection, before):
        line = stored.line
        pair = before[line.id], stored.booking
        versions = ([_described(booking, in_detail) for booking in pair] for in_detail in (False, True))
        old, new = next((version for version in versions if version[0] != version[1]), ("", ""))
        if old == new:
            continue
        named: dict[str, Any] = {"invoice": line.invoice, "position": line.position, "old": old, "new": new}
        warning = (
            Problem("imports.rebooked_by_journal", **named)
            if line.id in corrected
            else Problem("imports.journal_change_taken_back", **named)
        )
        trail.append(Event(Action.LEDGER, warning.message, invoice_id=line.invoice_id, line_id=line.id))
        warnings.append((line.invoice_id, warning))
    events.record(connection, trail, "")
    return warnings


def _described(booking: Booking, in_detail: bool) -> str:
    """A booking's accounts, and in detail their cost centres and shares too."""
    parts = booking.coding or (Part(booking.account, cost_centre=booking.cost_centre),)
    words = ((part.account, part.cost_centre, f"{part.percent}%" if part.percent else "") for part in parts)
    return " + ".join(" ".join(filter(None, part if in_detail else part[:1])) for part in words)
