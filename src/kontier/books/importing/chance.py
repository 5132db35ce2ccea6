"""Rows without an invoice number that equal stored ones by chance, as next month's rent does. Does no I/O."""

from collections import Counter
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from kontier.books.importing.stretches import repeated_stretch
from kontier.domain.invoices import Invoice, InvoiceLine
from kontier.store.earlier import KnownInvoice, KnownLine

Arrived = tuple[Invoice, int]
"""An invoice with its supplier's id."""
Held = tuple[KnownInvoice, KnownLine]


class Apart(NamedTuple):
    """What lies outside any overlap: the file's invoices by index, and stored lines by id."""

    invoices: set[int]
    lines: set[int]


def looks(line: InvoiceLine | KnownLine) -> tuple[object, ...]:
    """What two exports of the same line have in common."""
    return " ".join(line.description.casefold().split()), line.amount, " ".join(line.area.casefold().split())


def outside_overlap(arrived: Sequence[Arrived], known: Sequence[KnownInvoice]) -> Apart:
    """The rows without a number that must not be compared. Each such row is an invoice of its own."""
    held = [(invoice, line) for invoice in known if not invoice.number for line in invoice.lines]
    rows = {at: each for at, each in enumerate(arrived) if not each[0].number}
    apart = _by_order(
        {at: each for at, each in rows.items() if not each[0].date}, [e for e in held if not e[0].date]
    )
    dated = {at: each for at, each in rows.items() if each[0].date}
    numbers = {(each.supplier_id, each.number, each.date) for each in known if each.number}
    overlaps = any((supplier, each.number, each.date) in numbers for each, supplier in arrived)
    if not overlaps and _is_chance([*dated.values()], [each for each in held if each[0].date]):
        apart.invoices.update(dated)
    return apart


def _by_order(rows: dict[int, Arrived], held: Sequence[Held]) -> Apart:
    """Without dates row order is time order, so an overlap is a stretch of rows."""
    if not (rows and held):
        return Apart(set(), set())
    codes: dict[object, int] = {}
    new = [codes.setdefault(_row(*each), len(codes)) for each in rows.values()]
    stored = [codes.setdefault(_stored_row(*each), len(codes)) for each in held]
    files = [list(run) for _, run in groupby(range(len(held)), lambda at: held[at][0].file_id)]
    found = repeated_stretch(new, stored, [range(run[0], run[-1] + 1) for run in files])
    return Apart(
        {index for at, index in enumerate(rows) if at not in found.new},
        {line.id for at, (_, line) in enumerate(held) if at not in found.stored},
    )


def _is_chance(rows: Sequence[Arrived], held: Sequence[Held]) -> bool:
    """Whether the file skips as many stored rows as it repeats, from the first one that it repeats.

    Not counted are rows that a filter by supplier, account or area would leave out, or that were corrected.
    """
    rest, repeated, skipped = Counter(_row(*each) for each in rows), [], []
    for each in reversed(held):
        if rest[key := _stored_row(*each)]:
            rest[key] -= 1
            repeated.append(each[0])
        else:
            skipped.append(each)
    if not (repeated and rest.total()):
        return False
    files, first_day = {each.file_id for each in repeated}, min(each.date for each in repeated if each.date)
    corrected = {key[:2] for key in +rest}
    suppliers = {supplier for _, supplier in rows}
    accounts = {invoice.lines[0].account for invoice, _ in rows}
    areas = {invoice.lines[0].area for invoice, _ in rows}
    missing = sum(
        invoice.file_id in files
        and invoice.id > repeated[-1].id
        and (invoice.date or first_day) >= first_day
        and (invoice.supplier_id, invoice.date) not in corrected
        and invoice.supplier_id in suppliers
        and (line.account in accounts or accounts == {""})
        and line.area in areas
        for invoice, line in skipped
    )
    return missing >= len(repeated)


def _row(invoice: Invoice, supplier: int) -> tuple[object, ...]:
    return supplier, invoice.date, looks(invoice.lines[0])


def _stored_row(invoice: KnownInvoice, line: KnownLine) -> tuple[object, ...]:
    return invoice.supplier_id, invoice.date, looks(line)
