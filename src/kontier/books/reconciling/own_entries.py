"""Recognising our own export in the journal.

An entry holds more than its lines: deposits taken off, a reversal, deferred costs and their releases, and VAT
that is not deducted. Where the ledger has kept all that as it went out, there is nothing to learn from it.
"""

import datetime
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from decimal import Decimal

from sqlalchemy import Connection

from kontier.books.exporting.ready import reversed_ids
from kontier.domain.entries import Entry, TaxedAmount
from kontier.domain.journal import LedgerDifference, Posting, PostingRole
from kontier.domain.lines import Line
from kontier.matching.heads import Head, in_cents
from kontier.matching.numbers import same_number
from kontier.store import documents, journal, links

_CENT = Decimal("0.01")


def postings_to_match(
    lines: Sequence[Line], postings: Sequence[Posting], exported: Entry, *, foreign: bool
) -> list[Posting]:
    """The journal's rows, with the lines' own amounts for each account that is booked as it was exported."""
    rows = _without_releases(postings, exported)
    accounts = {line.account for line in lines} | {item.allocation.account for item in exported.postings}
    kept = {account for account in accounts if not rows or _is_as_exported(account, rows, exported)}
    if foreign and kept != accounts:  # the lines and the remaining rows would be in different currencies
        return rows
    as_lines = [Posting(line.account, line.amount or Decimal(0)) for line in lines if line.account in kept]
    return [row for row in rows if row.account not in kept] + as_lines


def changed_total(postings: Sequence[Posting], exported: Entry) -> LedgerDifference | None:
    """The total as it was exported and as the ledger has it, if the two differ."""
    accounts = {item.allocation.account for item in exported.postings}
    rows = _without_releases(postings, exported)
    rows = [row for row in rows if row.role is PostingRole.EXPENSE or row.account in accounts]
    if not rows or _amounts_agree(rows, exported.postings):
        return None
    is_gross = any(row.gross is not None for row in rows)
    expected = sum((item.gross if is_gross else item.cost for item in exported.postings), Decimal(0))
    return LedgerDifference(expected, sum((row.written for row in rows), Decimal(0)))


def link_releases(connection: Connection, heads: Sequence[Head]) -> dict[int, int]:
    """By entry id, the invoice whose deferred cost the entry releases, however many years later."""
    with_releases = links.numbers_of_deferred(connection)
    exported = documents.exported_entries(connection, with_releases)
    by_day: dict[datetime.date | None, list[int]] = defaultdict(list)
    for invoice_id in sorted(exported):
        for day in {release.date for release in exported[invoice_id].releases}:
            by_day[day].append(invoice_id)
    linked = {}
    for stored in journal.by_ids(connection, [head.id for head in heads if head.date in by_day]):
        entry = stored.entry
        fitting = [key for key in by_day[entry.date] if not _without_releases(entry.postings, exported[key])]
        numbered = [key for key in fitting if same_number(with_releases[key], entry.number)]
        if fitting:
            linked[stored.id] = (numbered or fitting)[0]
    return linked


def link_reissues(
    connection: Connection, heads: Sequence[Head], exported: Sequence[Head]
) -> dict[int, tuple[int, ...]]:
    """By entry id, the exported reissue that it books. That went out less the version which it replaces.

    If the two have one day, a single entry may hold both.
    """
    counts = Counter((invoice.supplier, invoice.number) for invoice in exported)
    versions = {one.id: one for one in exported if one.number and counts[one.supplier, one.number] > 1}
    sent = documents.exported_entries(connection, versions)
    linked: dict[int, tuple[int, ...]] = {}
    for invoice_id, entry in sorted(sent.items()):
        if not reversed_ids(entry):
            continue
        invoice = versions[invoice_id]
        with_earlier = [invoice_id]
        for key in with_earlier:
            earlier = sorted(reversed_ids(sent[key]) & sent.keys() - {*with_earlier})
            with_earlier += [other for other in earlier if versions[other].date == invoice.date]
        for head in heads:
            if head.date != invoice.date or not same_number(head.number, invoice.number):
                continue
            if head.amounts[0] in _totals([entry]):
                linked[head.id] = (invoice_id,)
            elif with_earlier[1:] and _holds_all(connection, head, [sent[key] for key in with_earlier]):
                linked[head.id] = tuple(sorted(with_earlier))
    return linked


def _totals(sent: Sequence[Entry]) -> tuple[int, ...]:
    items = [item for entry in sent for item in entry.postings]
    return in_cents(sum(item.net for item in items), sum(item.gross for item in items))


def _holds_all(connection: Connection, head: Head, sent: Sequence[Entry]) -> bool:
    """Whether an entry has the sum of these exports, and their reversals still stand in it."""
    rows = [
        row for row in journal.postings_of(connection, [head.id])[head.id] if row.role is PostingRole.EXPENSE
    ]
    return head.amounts[0] in _totals(sent) and len({row.amount > 0 for row in rows}) == 2


def link_by_postings(
    connection: Connection, heads: Sequence[Head], invoices: Iterable[Head]
) -> dict[int, int]:
    """Link entries to exported invoices of their day with the same rows, such as cash receipts."""
    days = {head.date for head in heads}
    on_those_days = [invoice for invoice in invoices if invoice.date in days]
    exported = documents.exported_entries(connection, [invoice.id for invoice in on_those_days])
    by_day: dict[datetime.date | None, list[Head]] = defaultdict(list)
    for invoice in on_those_days:
        if invoice.id in exported:
            by_day[invoice.date].append(invoice)
    linked = {}
    for stored in journal.by_ids(connection, [head.id for head in heads if head.date in by_day]):
        entry, candidates = stored.entry, by_day[stored.entry.date]
        for invoice in candidates:
            fits = not (invoice.number and entry.number) or same_number(invoice.number, entry.number)
            if fits and _is_wholly_as_exported(entry.postings, exported[invoice.id]):
                linked[stored.id] = invoice.id
                candidates.remove(invoice)
                break
    return linked


def _without_releases(postings: Sequence[Posting], exported: Entry) -> list[Posting]:
    rows = list(postings)
    for release in exported.releases:
        sides = [(release.account, release.amount), (release.prepaid_account, -release.amount)]
        booked = [(row.account, row.amount) for row in rows]
        if all(side in booked for side in sides):
            released = {booked.index(side) for side in sides}
            rows = [row for index, row in enumerate(rows) if index not in released]
    return rows


def _is_wholly_as_exported(rows: Sequence[Posting], exported: Entry) -> bool:
    accounts = {row.account for row in rows if row.role is PostingRole.EXPENSE}
    accounts |= {item.allocation.account for item in exported.postings}
    return all(_is_as_exported(account, rows, exported) for account in accounts)


def _is_as_exported(account: str, postings: Sequence[Posting], exported: Entry) -> bool:
    """Whether an account has what the export gave it, by cost centre if the journal has any."""
    rows = [row for row in postings if row.account == account]
    items = [item for item in exported.postings if item.allocation.account == account]
    centres = {row.cost_centre for row in rows}
    if not any(centres):
        return _amounts_agree(rows, items)
    return all(
        _amounts_agree(
            [row for row in rows if row.cost_centre == centre],
            [item for item in items if item.allocation.cost_centre == centre],
        )
        for centre in centres | {item.allocation.cost_centre for item in items}
    )


def _amounts_agree(rows: Sequence[Posting], items: Sequence[TaxedAmount]) -> bool:
    """A journal may give the cost, the net amount, or the gross amount as it was written."""
    booked = sum(row.amount for row in rows)
    written = sum(row.written for row in rows)
    differences = (
        booked - sum(item.cost for item in items),
        booked - sum(item.net for item in items),
        written - sum(item.gross for item in items),
    )
    return any(abs(Decimal(difference)) <= _CENT * len(items) for difference in differences)
