"""The options and results of exporting confirmed lines to the ledger."""

import datetime
from collections.abc import Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from enum import StrEnum

from kontier.domain.invoices import Party
from kontier.domain.problems import Problem


class ExportFormat(StrEnum):
    """The file format of an export."""

    DATEV = "datev"
    EXCEL = "excel"
    CSV = "csv"


class BatchState(StrEnum):
    """The state of a batch. It is `unwritten` if its export was interrupted before the files appeared."""

    WRITTEN = "written"
    UNWRITTEN = "unwritten"
    WITHDRAWN = "withdrawn"


@dataclass(frozen=True, slots=True)
class ExportOptions:
    """What to export, and what the books cannot know by themselves.

    Without a `format`, that of the last batch is taken; at first DATEV if the books know a DATEV client,
    else Excel. `vat_rate` is for lines that have neither a rate nor a tax key. `exchange_rates` are units
    of each currency for one of the ledger's. The last five override, and are kept as, the DATEV settings.
    """

    format: ExportFormat | None = None
    until: datetime.date | None = None
    originals: bool = False
    vat_rate: Decimal | None = None
    exchange_rates: Mapping[str, Decimal] = field(default_factory=dict)
    first_creditor: int | None = None
    adviser: int | None = None
    client: int | None = None
    fiscal_year_start: datetime.date | None = None
    account_length: int | None = None
    chart: str | None = None


@dataclass(frozen=True, slots=True)
class LedgerRow:
    """One row of a DATEV batch: what is owed to a creditor for one account, negative for a credit note.

    `amount` is gross. Where `currency` is not the ledger's, `exchange_rate` converts it.
    """

    date: datetime.date
    number: str
    creditor: str
    account: str
    amount: Decimal
    tax_key: str = ""
    text: str = ""
    cost_centre: str = ""
    currency: str = ""
    exchange_rate: Decimal | None = None
    due_date: datetime.date | None = None
    service_date: datetime.date | None = None
    vat_id: str = ""


@dataclass(frozen=True, slots=True)
class HeldInvoice:
    """A confirmed invoice that is held back from the export, with the reason."""

    invoice_id: int
    number: str
    supplier: str
    problem: Problem


@dataclass(frozen=True, slots=True)
class ExportCheck:
    """What an export takes and what it leaves. `totals` are net, by currency.

    `unreviewed` counts the invoices that wait because they have an open line.
    """

    format: ExportFormat
    invoices: int
    lines: int
    totals: Mapping[str, Decimal]
    unreviewed: int
    held: tuple[HeldInvoice, ...] = ()
    new_creditors: tuple[Party, ...] = ()
    warnings: tuple[Problem, ...] = ()


@dataclass(frozen=True, slots=True)
class Batch:
    """A recorded export."""

    id: int
    at: datetime.datetime
    user: str
    format: ExportFormat
    state: BatchState
    invoices: int
    lines: int
    totals: Mapping[str, Decimal]
    files: tuple[str, ...]

    @property
    def name(self) -> str:
        """The name of its folder or download."""
        return f"batch-{self.id:04}"


@dataclass(frozen=True, slots=True)
class Export:
    """The result of exporting. `batch` is None if nothing was ready.

    `resumed` are earlier batches that had been cut off, and whose files were now written too.
    """

    check: ExportCheck
    batch: Batch | None
    resumed: tuple[Batch, ...] = ()
