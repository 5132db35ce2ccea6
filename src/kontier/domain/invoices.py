"""Invoices as they are read from a file."""

import datetime
from dataclasses import dataclass
from decimal import Decimal
from enum import StrEnum

from kontier.domain.invoice_details import NO_DETAILS, NO_LINE_DETAILS, InvoiceDetails, LineDetails


class LineKind(StrEnum):
    """Where a line comes from: a printed item, or one of the amounts on the whole document."""

    ITEM = "item"
    CHARGE = "charge"
    DISCOUNT = "discount"
    FUND = "fund"
    STAMP_DUTY = "stamp duty"
    ROUNDING = "rounding"
    OTHER_TAX = "other tax"
    TOTALS_ONLY = "totals-only"


@dataclass(frozen=True, slots=True)
class Party:
    """A supplier or a recipient. `creditor` is its personal account in the ledger."""

    name: str = ""
    vat_id: str = ""
    tax_code: str = ""
    iban: str = ""
    creditor: str = ""
    country: str = ""


@dataclass(frozen=True, slots=True)
class TaxTotal:
    """An invoice's net amount (`basis`) and VAT at one rate, signed like the lines."""

    rate: Decimal
    basis: Decimal
    tax: Decimal


@dataclass(frozen=True, slots=True)
class InvoiceLine:
    """One amount to book: net, and negative where it reduces the cost.

    `account` is filled in a posting history only. `row` is the line's row in a table, else 0.
    """

    description: str = ""
    amount: Decimal | None = None
    area: str = ""
    account: str = ""
    tax_key: str = ""
    cost_centre: str = ""
    kind: LineKind = LineKind.ITEM
    vat_rate: Decimal | None = None
    article: str = ""
    quantity: Decimal | None = None
    account_hint: str = ""
    row: int = 0
    details: LineDetails = NO_LINE_DETAILS


@dataclass(frozen=True, slots=True)
class Invoice:
    """A received invoice or credit note. All its amounts are signed as they affect the cost."""

    number: str
    date: datetime.date | None
    supplier: Party
    lines: tuple[InvoiceLine, ...]
    currency: str = ""
    credit_note: bool = False
    recipient: Party | None = None
    payment_method: str = ""
    due_date: datetime.date | None = None
    service_date: datetime.date | None = None
    taxes: tuple[TaxTotal, ...] = ()
    gross: Decimal | None = None
    details: InvoiceDetails = NO_DETAILS

    @property
    def net(self) -> Decimal:
        """The exact sum of the lines."""
        return sum((line.amount for line in self.lines if line.amount), Decimal(0))
