"""Invoices, lines and journal entries as the books hold them."""

import datetime
from dataclasses import dataclass
from decimal import Decimal
from enum import StrEnum
from typing import Generic, TypeVar

from kontier.domain.coding import Coding, Part
from kontier.domain.invoice_details import NO_LINE_DETAILS, LineDetails
from kontier.domain.invoices import Invoice, LineKind
from kontier.domain.journal import JournalEntry
from kontier.domain.lines import Booking, Line

T = TypeVar("T")


class InvoiceSource(StrEnum):
    """How an invoice came into the books. `journal` marks a stand-in for an entry without an invoice."""

    HISTORY = "history"
    TABLE = "table"
    DOCUMENT = "document"
    MANUAL = "manual"
    JOURNAL = "journal"


@dataclass(frozen=True, slots=True)
class StoredLine:
    """A line with its state in the books.

    `batch` is the export batch that holds it, or 0. `printed_key` is the tax key that its file gave it.
    `parts` is its coding where that is more than an account and a cost centre; `line` then shows the largest.
    """

    line: Line
    kind: LineKind
    once: bool
    postponed: bool
    batch: int
    supplier_id: int
    creditor: str
    currency: str
    account_name: str
    printed_key: str = ""
    details: LineDetails = NO_LINE_DETAILS
    parts: Coding = ()

    @property
    def booking(self) -> Booking:
        """The booking that puts the line back as it is now."""
        line = self.line
        return Booking(
            line.id, line.account, line.origin, line.tax_key, line.cost_centre, self.once, self.parts
        )

    @property
    def coding(self) -> Coding:
        """How the line is booked."""
        line = self.line
        return self.parts or ((Part(line.account, cost_centre=line.cost_centre),) if line.account else ())

    @property
    def is_untouched(self) -> bool:
        """Whether the line is open, and neither postponed nor partly booked."""
        return not (self.coding or self.postponed)


@dataclass(frozen=True, slots=True)
class StoredInvoice:
    """An invoice with its supplier as the books know it. `lines` match `invoice.lines` one by one."""

    id: int
    source: InvoiceSource
    supplier_id: int
    invoice: Invoice
    lines: tuple[StoredLine, ...]
    file_id: int
    file: str
    has_original: bool

    @property
    def net(self) -> Decimal:
        """The sum of the lines."""
        return self.invoice.net

    @property
    def batch(self) -> int:
        """The batch that exported it, or 0."""
        return max((line.batch for line in self.lines), default=0)


@dataclass(frozen=True, slots=True)
class StoredEntry:
    """A journal entry with the invoice that it books, or else the stand-in invoice made to learn from it."""

    id: int
    supplier_id: int
    entry: JournalEntry
    file_id: int
    invoice_id: int | None = None
    stand_in_id: int | None = None


@dataclass(frozen=True, slots=True)
class Page(Generic[T]):
    """Part of a long list: the items from `offset` on, of `total` in all."""

    items: tuple[T, ...]
    total: int
    offset: int = 0


class LineState(StrEnum):
    """A line's state. `open` includes `postponed`, and `booked` includes `decided` and `exported`."""

    OPEN = "open"
    POSTPONED = "postponed"
    BOOKED = "booked"
    DECIDED = "decided"
    EXPORTED = "exported"


@dataclass(frozen=True, slots=True)
class LineFilter:
    """Conditions on stored lines. A blank field sets no condition.

    Each word of `text` must stand in the supplier, description, area, invoice number or amount.
    With `part_of_name`, a `supplier` that is nobody's whole name finds the names that hold its words.
    """

    state: LineState | None = None
    text: str = ""
    supplier: str = ""
    account: str = ""
    area: str = ""
    since: datetime.date | None = None
    until: datetime.date | None = None
    import_id: int = 0
    part_of_name: bool = False
