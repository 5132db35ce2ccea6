"""Stand-ins: invoices made from journal entries that have none, so that their postings are learned from."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from decimal import Decimal

from sqlalchemy import Connection

from kontier.domain.invoices import Invoice, InvoiceLine
from kontier.domain.journal import Posting, PostingRole
from kontier.domain.records import Record
from kontier.domain.stored import InvoiceSource, StoredEntry
from kontier.matching.later_entries import joined_postings
from kontier.store import invoices, journal


def renew_stand_ins(connection: Connection, before: Mapping[int, int], groups: Sequence[list[int]]) -> None:
    """Give each group of entries one stand-in, and keep those whose group is still the same."""
    current = defaultdict(set)
    for entry_id, stand_in_id in before.items():
        current[stand_in_id].add(entry_id)
    required = set(map(frozenset, groups))
    kept = {members: key for key, ids in current.items() if (members := frozenset(ids)) in required}
    invoices.remove(connection, current.keys() - kept.values())
    missing = [group for group in groups if frozenset(group) not in kept]
    stored = {one.id: one for one in journal.by_ids(connection, (key for group in missing for key in group))}
    made = [(group, new) for group in missing if (new := _stand_in([stored[key] for key in group]))]
    ids = invoices.add(connection, [new for _, new in made])
    journal.update(
        connection,
        "stand_in_id",
        {key: new for (group, _), new in zip(made, ids, strict=True) for key in group},
    )


def _stand_in(entries: Sequence[StoredEntry]) -> Record | None:
    """The entries of one document as an invoice with booked lines; None if they cancel out."""
    by_account = defaultdict(list)
    for row in joined_postings(stored.entry for stored in entries):
        if row.role is PostingRole.EXPENSE:
            by_account[row.account].append(row)
    lines = tuple(
        InvoiceLine(row.text, row.amount, row.area, row.account, row.tax_key, row.cost_centre, row=row.row)
        for rows in by_account.values()
        for row in _netted(rows)
    )
    first = entries[0]
    invoice = Invoice(first.entry.number, first.entry.date, first.entry.supplier, lines)
    return Record(invoice, first.supplier_id, InvoiceSource.JOURNAL) if lines else None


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
