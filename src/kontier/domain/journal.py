"""The ledger's journal: how much of each document went to each account."""

import datetime
import re
import unicodedata
from dataclasses import dataclass
from decimal import Decimal
from enum import StrEnum
from typing import NamedTuple

from kontier.domain.flags import CONFIRMABLE, Flag
from kontier.domain.invoices import Party
from kontier.domain.problems import Problem

LEDGER_NUMBER_LENGTH = 36
ROUNDED_NUMBER = re.compile(r"(\d)(?:[.,]?(\d{1,14}))?e\+(\d{2})", re.IGNORECASE)
"""A long invoice number as a spreadsheet writes it, such as 2,02512E+16. Many invoices share one."""
_NOT_IN_LEDGER_NUMBER = re.compile(r"[^A-Za-z0-9$&%*+/-]")
_DASHES = str.maketrans("‐‑–—−", "-----")


class PostingRole(StrEnum):
    """What a journal row books. Without an invoice to explain it, only an expense is learned from."""

    EXPENSE = "expense"
    VAT = "vat"
    PAYABLE = "payable"
    PAYMENT = "payment"
    OPENING = "opening"
    OTHER = "other"


@dataclass(frozen=True, slots=True)
class Posting:
    """One account's side of a journal row, debit positive.

    `amount` is net where the tax is known, and `gross` is set where the row was written gross.
    `foreign_amount` is the row's amount as written in `currency`, where that is not the ledger's.
    `tax_case` is DATEV's number for the case of a reverse charge.
    """

    account: str
    amount: Decimal
    role: PostingRole = PostingRole.EXPENSE
    text: str = ""
    area: str = ""
    tax_key: str = ""
    cost_centre: str = ""
    gross: Decimal | None = None
    foreign_amount: Decimal | None = None
    currency: str = ""
    row: int = 0
    tax_case: str = ""

    @property
    def written(self) -> Decimal:
        """The amount as the journal wrote it, which is gross where it included VAT."""
        return self.amount if self.gross is None else self.gross


@dataclass(frozen=True, slots=True)
class JournalEntry:
    """All rows of one document. `number` is the invoice number as the ledger wrote it."""

    number: str
    date: datetime.date | None
    supplier: Party
    postings: tuple[Posting, ...]


class LedgerDifference(NamedTuple):
    """A document's amount as exported or printed, and the one that the ledger has.

    If the two agree, it is the creditor that differs.
    """

    expected: Decimal
    booked: Decimal
    expected_creditor: str = ""
    booked_creditor: str = ""

    @property
    def flag(self) -> Flag:
        """The flag that shows it, until a person confirms this very difference."""
        if self.booked_creditor:
            problem = Problem(
                "match.ledger_differs", expected=self.expected_creditor, booked=self.booked_creditor
            )
            return Flag(problem, self.booked_creditor, CONFIRMABLE)
        problem = Problem("flag.ledger_differs", expected=self.expected, booked=self.booked)
        return Flag(problem, f"{self.expected:.2f} {self.booked:.2f}", CONFIRMABLE)


@dataclass(frozen=True, slots=True)
class LedgerSettings:
    """The client's DATEV settings, as a file's header states them and an export must repeat them."""

    adviser: int
    client: int
    fiscal_year_start: datetime.date
    account_length: int = 4
    chart: str = ""
    currency: str = "EUR"


def ledger_number(number: str) -> str:
    """An invoice number as DATEV's Belegfeld 1 can hold it. Compare these in one letter case."""
    return cleaned_number(number)[:LEDGER_NUMBER_LENGTH]


def cleaned_number(number: str) -> str:
    """An invoice number with only the characters that DATEV's Belegfeld 1 allows."""
    letters = unicodedata.normalize("NFKD", number.replace("ß", "ss").translate(_DASHES))
    return _NOT_IN_LEDGER_NUMBER.sub("", letters)
