"""What a document says, given its records."""

import datetime
from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from decimal import Decimal
from typing import NamedTuple

from kontier.domain.invoices import Invoice, InvoiceLine, LineKind
from kontier.domain.records import Record
from kontier.domain.stored import InvoiceSource

_RANKS = {
    InvoiceSource.DOCUMENT: 3,
    InvoiceSource.MANUAL: 2,
    InvoiceSource.TABLE: 1,
    InvoiceSource.HISTORY: 0,
}


class Composition(NamedTuple):
    """A document's facts, and the record that leads it. `booking` is how a history books a received one."""

    lead: Record
    invoice: Invoice
    booking: Record | None = None


class Contribution(NamedTuple):
    """How many of a record's lines were new to the books, known, or took the place of others.

    Rows are appended where two exports each hold some of an invoice.
    """

    added: int = 0
    known: int = 0
    replaced: int = 0
    is_appended: bool = False


def precedence(record: Record) -> tuple[object, ...]:
    """Sorts the best record last: by source, then the earliest (a reminder is later) and the fullest."""
    invoice, lines = record.invoice, record.invoice.lines
    is_itemised = any(line.kind is not LineKind.TOTALS_ONLY for line in lines)
    texts = [line.description for line in lines]
    has_rates = all(line.vat_rate is not None for line in lines)
    detail = is_itemised, has_rates, invoice.gross is not None, len(lines), sum(map(len, texts)), texts
    return (
        _RANKS[record.source],
        -(invoice.date or datetime.date.max).toordinal(),
        detail,
        invoice.number,
        invoice.net,
        -record.id,
    )


def compose(records: Sequence[Record], lead: Record | None = None) -> Composition:
    """The document that some records make. A given `lead` keeps its place, whatever the others are."""
    histories = [record for record in records if record.source is InvoiceSource.HISTORY]
    received = [record for record in records if record.source is not InvoiceSource.HISTORY]
    booked = _merged_history(histories) if histories else None
    if booked and not received:
        return Composition(booked, booked.invoice)
    lead = lead or max(received, key=precedence)
    invoice = lead.invoice
    for other in sorted(received, key=precedence, reverse=True):
        invoice = invoice if other is lead else _with_organisation(invoice, other.invoice)
    if not (booked and any(line.account for line in booked.invoice.lines)):
        return Composition(lead, invoice)
    return Composition(lead, _with_accounts(invoice, booked.invoice), booked)


def contribution(record: Record, earlier: Sequence[Record]) -> Contribution:
    """What a record adds to the earlier ones of its document."""
    count, is_history = len(record.invoice.lines), record.source is InvoiceSource.HISTORY
    alike = [other for other in earlier if (other.source is InvoiceSource.HISTORY) == is_history]
    if not alike:
        is_listed = record.source is InvoiceSource.TABLE and earlier
        is_booked = is_listed and all(line.account for line in compose([*earlier, record]).invoice.lines)
        return Contribution(known=count) if is_booked else Contribution(added=count)
    if not is_history:
        is_better = _RANKS[record.source] > max(_RANKS[other.source] for other in alike)
        return Contribution(replaced=count) if is_better else Contribution(known=count)
    before, after = (_merged_history(records).invoice.lines for records in (alike, [*alike, record]))
    replaced = sum(old.account != new.account for old, new in zip(before, after, strict=False))
    added = len(after) - len(before)
    return Contribution(added, count - added - replaced, replaced, added > 0 and len(after) > count)


def signature(line: InvoiceLine) -> tuple[str, Decimal | None, str]:
    """A line's description, amount and area, whatever their letter case and spacing."""
    return " ".join(line.description.casefold().split()), line.amount, " ".join(line.area.casefold().split())


def pair_lines(
    lines: Sequence[InvoiceLine], others: Sequence[InvoiceLine], *keys: Callable[[InvoiceLine], Hashable]
) -> dict[int, int]:
    """By a line's index, that of its partner among the others: one to one, by each key in turn."""
    pairs: dict[int, int] = {}
    for key in keys:
        if len(pairs) == min(len(lines), len(others)):
            break
        free = defaultdict(list)
        for index in sorted(set(range(len(others))) - set(pairs.values()), reverse=True):
            free[key(others[index])].append(index)
        for index, line in enumerate(lines):
            if index not in pairs and (stack := free.get(key(line))):
                pairs[index] = stack.pop()
    return pairs


def _merged_history(histories: Sequence[Record]) -> Record:
    """The first export's record with every row that any has, on the account that the last one gives it."""
    first, *later = sorted(histories, key=lambda record: (record.file_id, record.id))
    lines = list(first.invoice.lines)
    for record in later:
        rows = record.invoice.lines
        pairs = pair_lines(rows, lines, lambda line: (signature(line), line.account), signature)
        pairs |= _reworded(rows, lines, pairs)
        for index, row in enumerate(rows):
            if index not in pairs:
                lines.append(row)
            elif row.account:
                lines[pairs[index]] = _booked_as(lines[pairs[index]], row)
    is_unchanged = tuple(lines) == first.invoice.lines
    return first if is_unchanged else first._replace(invoice=replace(first.invoice, lines=tuple(lines)))


def _reworded(
    rows: Sequence[InvoiceLine], lines: Sequence[InvoiceLine], pairs: dict[int, int]
) -> dict[int, int]:
    """Pairs the remaining rows and lines if they differ only in their texts.

    A single row must also begin alike, since it may be the next line of an invoice that an export cut in two.
    """
    rest = [index for index in range(len(rows)) if index not in pairs]
    free = sorted(set(range(len(lines))) - set(pairs.values()))
    if not rest or len(rest) != len(free):
        return {}
    found = pair_lines(
        [rows[index] for index in rest],
        [lines[index] for index in free],
        lambda line: (line.amount, line.account),
    )
    (text, _, area), (other_text, _, other_area) = signature(rows[0]), signature(lines[free[0]])
    is_alike = (text.startswith(other_text) or other_text.startswith(text)) and len(
        {area, other_area} - {""}
    ) < 2
    if len(found) < len(rest) or not (len(rows) > 1 or is_alike):
        return {}
    return {rest[index]: free[other] for index, other in found.items()}


def _booked_as(line: InvoiceLine, row: InvoiceLine) -> InvoiceLine:
    booking = row.account, row.tax_key or line.tax_key, row.cost_centre or line.cost_centre
    if booking == (line.account, line.tax_key, line.cost_centre):
        return line
    return replace(line, account=booking[0], tax_key=booking[1], cost_centre=booking[2])


def _with_accounts(invoice: Invoice, booked: Invoice) -> Invoice:
    """The invoice with the accounts of a history that has its very lines."""
    pairs = pair_lines(invoice.lines, booked.lines, signature, lambda line: signature(line)[:2])
    if not len(pairs) == len(invoice.lines) == len(booked.lines):
        return invoice
    lines = (_booked_as(line, booked.lines[pairs[index]]) for index, line in enumerate(invoice.lines))
    return replace(invoice, lines=tuple(lines))


def _with_organisation(invoice: Invoice, other: Invoice) -> Invoice:
    """The invoice with the one area and cost centre that another record gives it, where it has none."""
    for name in ("area", "cost_centre"):
        values = {getattr(line, name) for line in other.lines}
        if len(values) == 1 and all(values) and not any(getattr(line, name) for line in invoice.lines):
            change = {name: values.pop()}
            invoice = replace(invoice, lines=tuple(replace(line, **change) for line in invoice.lines))
    return invoice
