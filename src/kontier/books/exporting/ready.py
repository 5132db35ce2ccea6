"""A document on its way into a batch, and the error that stops it at a line."""

from dataclasses import dataclass, replace
from decimal import Decimal

from kontier.domain.entries import Entry, RowRole
from kontier.domain.exports import LedgerRow
from kontier.domain.problems import InputError, Problem
from kontier.domain.stored import StoredInvoice
from kontier.i18n.messages import Message


@dataclass(frozen=True, slots=True)
class Ready:
    """A document that can go out, with its entry. Only DATEV needs `rows`."""

    stored: StoredInvoice
    entry: Entry
    rows: tuple[LedgerRow, ...] = ()

    @property
    def shown_rate(self) -> Decimal | None:
        """The exchange rate to six places. One that follows from the printed VAT has many more."""
        rate = self.entry.exchange_rate
        return rate and Decimal(f"{round(rate, 6).normalize():f}")

    def with_creditor(self, creditor: str) -> "Ready":
        """The same, owed to this creditor. It is for a supplier that has none yet."""
        invoice = self.stored.invoice
        invoice = replace(invoice, supplier=replace(invoice.supplier, creditor=creditor))
        entry_rows = tuple(
            replace(row, account=creditor) if row.role is RowRole.PAYABLE else row for row in self.entry.rows
        )
        return Ready(
            replace(self.stored, invoice=invoice),
            replace(self.entry, rows=entry_rows),
            tuple(row if row.creditor else replace(row, creditor=creditor) for row in self.rows),
        )


class LineError(InputError):
    """A problem with one line of an invoice, placed by the line's position there."""

    def __init__(self, problem: Problem, stored: StoredInvoice, line_id: int) -> None:
        position = [stored_line.line.id for stored_line in stored.lines].index(line_id) + 1
        super().__init__(problem, location=Message("export.at_line", line=position))
        self.line_id = line_id


def reversed_ids(entry: Entry) -> set[int]:
    """The documents whose amounts an entry takes back."""
    return {item.allocation.reverses for item in entry.items} - {0}
