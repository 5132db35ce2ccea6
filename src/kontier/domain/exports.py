"""The options and results of exporting entries to the ledger."""

import datetime
from collections.abc import Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from enum import StrEnum

from kontier.domain.coding import Dimensions
from kontier.domain.flags import Flag
from kontier.domain.invoices import Party
from kontier.domain.journal import LedgerSettings
from kontier.domain.problems import Problem
from kontier.domain.tax import TaxKind

DEFAULT_FOLDER = "export"
"""Where the command line exports to."""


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
    else Excel. `vat_rate` is for lines of which nothing else tells the VAT. `exchange_rates` are units of
    each currency for one of the ledger's, for invoices without a rate of their own. The last five override,
    and are kept as, the DATEV settings.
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
class LedgerRow(Dimensions):
    """One row of a DATEV batch: what is owed to a creditor for one account, negative for a credit note.

    `amount` is gross, in the ledger's currency. An invoice in another `currency` bills `foreign_amount`
    for it, at `exchange_rate`. A cash account or the prepaid expenses may take the place of the `creditor`.
    `tax_case` is DATEV's number for the case of a reverse charge.
    """

    date: datetime.date
    number: str
    creditor: str
    account: str
    amount: Decimal
    tax_key: str = ""
    text: str = ""
    currency: str = ""
    exchange_rate: Decimal | None = None
    due_date: datetime.date | None = None
    service_date: datetime.date | None = None
    vat_id: str = ""
    foreign_amount: Decimal | None = None
    tax_case: str = ""


@dataclass(frozen=True, slots=True)
class HeldInvoice:
    """An invoice that is held back: by its `flags`, or else because the export cannot take it.

    `problem` is the first reason, and `line_id` the line that it is about, or 0.
    """

    invoice_id: int
    number: str
    supplier: str
    problem: Problem
    line_id: int = 0
    flags: tuple[Flag, ...] = ()

    @property
    def problems(self) -> tuple[Problem, ...]:
        """All reasons."""
        return tuple(flag.problem for flag in self.flags) or (self.problem,)


@dataclass(frozen=True, slots=True)
class ConvertedInvoice:
    """An invoice in another currency: its gross as billed, and what that comes to in the ledger's."""

    invoice_id: int
    number: str
    supplier: str
    amount: Decimal
    currency: str
    exchange_rate: Decimal
    ledger_amount: Decimal
    ledger_currency: str


@dataclass(frozen=True, slots=True)
class ExportCheck:
    """What an export takes and what it leaves.

    Attributes:
        format: The format that it is checked for.
        invoices: How many invoices go out.
        lines: How many lines those have.
        totals: Their net amounts, by the currency that they are billed in.
        unreviewed: How many invoices wait because they have an open line.
        held: The invoices without open lines that are held back.
        new_creditors: The creditors that the ledger is told of.
        warnings: What goes out otherwise than the books have it, or unchecked.
        flagged: Those of the unreviewed invoices that have flags too.
        excluded: How many documents are not to be booked.
        empty: How many invoices come to nothing for DATEV. They count as exported with the batch.
        later: How many invoices are dated after the day until which the export goes.
        treatments: How many of the invoices that go out have each kind of VAT.
        converted: Those of them that are in another currency than the ledger's.
        ledger: The DATEV adviser and client that the files are for.
        client_name: The client's name, if it is known.
        refusal: Why these books cannot export at all: they are a backup or a copy, or were just restored.
    """

    format: ExportFormat
    invoices: int
    lines: int
    totals: Mapping[str, Decimal]
    unreviewed: int
    held: tuple[HeldInvoice, ...] = ()
    new_creditors: tuple[Party, ...] = ()
    warnings: tuple[Problem, ...] = ()
    flagged: tuple[HeldInvoice, ...] = ()
    excluded: int = 0
    empty: int = 0
    later: int = 0
    treatments: Mapping[TaxKind, int] = field(default_factory=dict)
    converted: tuple[ConvertedInvoice, ...] = ()
    ledger: LedgerSettings | None = None
    client_name: str = ""
    refusal: Problem | None = None


@dataclass(frozen=True, slots=True)
class Batch:
    """A recorded export. `folder` is where its files are, in the result of a call that wrote them."""

    id: int
    at: datetime.datetime
    user: str
    format: ExportFormat
    state: BatchState
    invoices: int
    lines: int
    totals: Mapping[str, Decimal]
    files: tuple[str, ...]
    folder: str = field(default="", compare=False)

    @property
    def name(self) -> str:
        """The name of its folder."""
        return f"batch-{self.id:04}"


@dataclass(frozen=True, slots=True)
class Withdrawal(Batch):
    """A batch that was just withdrawn.

    `in_ledger` counts its invoices that the ledger's journal books, and that therefore do not go out again.
    `undone_files` are the batch's own files that had been imported as a journal, and no longer are.
    """

    in_ledger: int = 0
    undone_files: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class RestoreQuestion:
    """Restored books cannot tell whether batches after `last_batch` went out since their backup was made.

    `in_use` are the places of the same client's other books that may still export the same invoices.
    """

    backup_at: datetime.datetime | None
    last_batch: int
    in_use: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Export:
    """The result of exporting. `batch` is None if nothing was ready.

    `resumed` are earlier batches that had been cut off, and whose files were now written too.
    """

    check: ExportCheck
    batch: Batch | None
    resumed: tuple[Batch, ...] = ()
