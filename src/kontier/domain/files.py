"""Files to import: their bytes, the options for reading them, and what they held."""

import datetime
from collections.abc import Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from enum import StrEnum

from kontier.domain.accounts import Account
from kontier.domain.invoices import Invoice, Party
from kontier.domain.journal import JournalEntry, LedgerSettings
from kontier.domain.money import sums_by_currency
from kontier.domain.problems import Problem
from kontier.i18n.messages import Term


class FileRole(Term):
    """The kind of data that a file holds."""

    HISTORY = "history"
    INVOICES = "invoices"
    JOURNAL = "journal"
    ACCOUNTS = "accounts"
    CREDITORS = "creditors"


class DateOrder(StrEnum):
    """Which of day, month and year comes first in a date written with numbers."""

    DMY = "dmy"
    MDY = "mdy"
    YMD = "ymd"


class DecimalMark(StrEnum):
    """The character before the cents."""

    COMMA = "comma"
    POINT = "point"


class RequiredField(Term):
    """A field that some kind of table must have, and that a problem may therefore name in its sentence."""

    ACCOUNT = "account"
    AMOUNT = "amount"
    CREDIT = "credit"
    CREDITOR = "creditor"
    DEBIT = "debit"
    DESCRIPTION = "description"
    GROSS = "gross"
    SIDE = "side"
    SUPPLIER = "supplier"


class SkipReason(Term):
    """Why a row of a table was left out."""

    ABOVE_HEADINGS = "above the headings"
    REPEATS_HEADINGS = "repeats the headings"
    NO_POSTING = "holds no posting"
    SUBTOTAL = "a subtotal"
    NOTE = "a note"
    NO_ACCOUNT = "no account"
    NO_SUPPLIER = "no supplier"
    NOT_A_LEDGER_ACCOUNT = "not a ledger account"
    NOT_A_CREDITOR = "not a creditor"


@dataclass(frozen=True, slots=True)
class Source:
    """One file's bytes, under the name that the user knows it by."""

    name: str
    content: bytes


@dataclass(frozen=True, slots=True)
class TableOptions:
    """The user's choices for reading a table. `columns` maps a field to the heading that holds it."""

    columns: Mapping[str, str] = field(default_factory=dict)
    date_order: DateOrder | None = None
    decimal_mark: DecimalMark | None = None


@dataclass(frozen=True, slots=True)
class ReadOptions:
    """How to read files. `remembered` holds earlier choices by layout, which `table` overrides."""

    role: FileRole | None = None
    table: TableOptions = field(default_factory=TableOptions)
    remembered: Mapping[str, TableOptions] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class SkippedRow:
    """A row that holds no line, and why. `sheet` is named where several were read as one table."""

    row: int
    reason: SkipReason
    sheet: str = ""


@dataclass(frozen=True, slots=True)
class TableReport:
    """How a table was understood. `layout` is the same for all tables with these headings."""

    layout: str
    headings: tuple[str, ...]
    columns: Mapping[str, str]
    skipped: tuple[SkippedRow, ...] = ()
    sample: tuple[tuple[str, ...], ...] = ()


@dataclass(frozen=True, slots=True)
class Delivery:
    """The day on which an Italian e-invoice was received, with its file's name and SHA-256 digest."""

    received: datetime.date
    file: str
    digest: str = ""


@dataclass(frozen=True, slots=True)
class Contents:
    """What one file held.

    A file that could not be read has a `problem`, and a table's `report` as far as it got. One that is
    readable but holds nothing for the books, such as a delivery receipt, has neither `problem` nor `role`.
    `accounts` of a history or journal only name the accounts that it uses. The metadata file of an
    Italian e-invoice has only a `delivery`.
    """

    file: str
    format: str = ""
    role: FileRole | None = None
    invoices: tuple[Invoice, ...] = ()
    entries: tuple[JournalEntry, ...] = ()
    accounts: tuple[Account, ...] = ()
    creditors: tuple[Party, ...] = ()
    ledger: LedgerSettings | None = None
    report: TableReport | None = None
    warnings: tuple[Problem, ...] = ()
    problem: Problem | None = None
    delivery: Delivery | None = None
    made: str = ""  # DATEV's creation stamp

    @property
    def totals(self) -> dict[str, Decimal]:
        """By currency, the sum of the invoices' lines."""
        return sums_by_currency((invoice.currency, invoice.net) for invoice in self.invoices)
