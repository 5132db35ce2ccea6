"""What reconciliation finds: each line's account as the journal's totals imply it."""

import datetime
from collections.abc import Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from enum import StrEnum

from kontier.domain.journal import Posting
from kontier.domain.lines import Line

LIKELY_THRESHOLD = 0.9
"""The probability from which a line is likely, and so is learned from."""


class Solver(StrEnum):
    """The reconciliation method: Kontier's own, or the A* search of Panichi and Lazzeri."""

    DEFAULT = "default"
    ASTAR = "astar"


class Status(StrEnum):
    """How well the totals determine a line's account."""

    CERTAIN = "certain"
    LIKELY = "likely"
    AMBIGUOUS = "ambiguous"
    UNMATCHED = "unmatched"

    @property
    def settled(self) -> bool:
        """Whether a line of this status is booked and learned from."""
        return self in ("certain", "likely")


class Basis(StrEnum):
    """Which amounts were compared. `converted` scales a foreign invoice by the ratio of the two sums."""

    NET = "net"
    GROSS = "gross"
    FOREIGN = "foreign"
    CONVERTED = "converted"
    OPPOSITE_SIGN = "opposite sign"


class Adjustment(StrEnum):
    """The correction, beyond the choice of basis, that made the amounts add up."""

    NONE = "none"
    ROUNDING = "rounding"
    VAT_AS_COST = "vat as cost"
    BOOKED_APART = "booked apart"
    SPREAD = "spread"
    SCALED = "scaled"
    SPLIT = "split"


@dataclass(frozen=True, slots=True)
class AmountInterpretation:
    """How the journal's amounts relate to the invoice's. Results hold it as their `reading`.

    `vat as cost`: `percent` of the VAT is in `accounts`, or in all. `booked apart`: `accounts` hold amounts
    that no line has. `spread`: `lines` were shared out over the others. `scaled`: the journal differs from
    every line by `percent`. `split`: `percent` of `lines`, or of all that is on the first of `accounts`,
    stayed there, and the rest went to another account.
    """

    basis: Basis = Basis.NET
    adjustment: Adjustment = Adjustment.NONE
    percent: Decimal | None = None
    accounts: tuple[str, ...] = ()
    lines: tuple[int, ...] = ()


class Cause(StrEnum):
    """The likely reason why nothing fits."""

    NO_ENTRY = "no entry"
    NO_AMOUNT = "no amount"
    REVERSED = "reversed"
    BOOKED_TWICE = "booked twice"
    LINE_MISSING = "line missing"
    DIGITS_SWAPPED = "digits swapped"
    VAT = "vat"
    SUMS_DIFFER = "sums differ"
    LINES_DIVIDED = "lines divided"
    DECISION = "decision"
    TOO_LARGE = "too large"


@dataclass(frozen=True, slots=True)
class Pairing:
    """An invoice's lines beside the rows of its journal entries. A line with an account is pinned to it.

    `extras` are the indexes of lines made from document-level amounts, such as freight. A `foreign`
    invoice is in another currency than the ledger.
    """

    lines: tuple[Line, ...]
    postings: tuple[Posting, ...]
    extras: tuple[int, ...] = ()
    foreign: bool = False


@dataclass(frozen=True, slots=True)
class LineResult:
    """One line's best account. `line` is its position in `invoice`, and `id` its id in the books.

    A `pinned` line had its account before, from a person or the history. `chances` holds every account that
    is possible where there are several. `settles` is how many open lines an answer to this one should settle.
    """

    invoice: str
    line: int
    id: int
    account: str | None
    probability: float
    status: Status
    pinned: bool = False
    chances: Mapping[str, float] = field(default_factory=dict)
    settles: float = 0.0


@dataclass(frozen=True, slots=True)
class InvoiceResult:
    """The result for one invoice: the `reading` that fits, or the `cause` why none does.

    `difference` is the journal's sum less the lines' as they stand. `proposal` is one account per line that
    together meet the totals, and is empty if none was found.
    """

    findings: tuple[LineResult, ...]
    difference: Decimal
    reading: AmountInterpretation | None = None
    cause: Cause | None = None
    proposal: tuple[str, ...] = ()

    @property
    def status(self) -> Status:
        """The status of the least settled line."""
        return max(
            (finding.status for finding in self.findings), key=list(Status).index, default=Status.CERTAIN
        )


@dataclass(frozen=True, slots=True)
class DocumentSummary:
    """An invoice or a journal entry in a list. `amount` is its net cost, in `currency` if it names one."""

    id: int
    number: str
    date: datetime.date | None
    supplier: str
    amount: Decimal
    currency: str = ""


@dataclass(frozen=True, slots=True)
class InvoiceSummary:
    """An invoice with journal entries, as the last run or answer left it."""

    invoice: DocumentSummary
    status: Status
    open_lines: int
    difference: Decimal
    reading: AmountInterpretation | None
    cause: Cause | None


@dataclass(frozen=True, slots=True)
class AccountTotal:
    """An account's total in the journal, and the sum of the lines that are booked to it so far."""

    account: str
    name: str
    total: Decimal
    assigned: Decimal
    difference: Decimal


@dataclass(frozen=True, slots=True)
class InvoiceState:
    """One invoice's lines beside its journal totals.

    `lines`, `amounts` and `outcome.findings` match one by one.

    `amounts` and `totals` are as the reading counts them, so that they can meet: gross, converted, and so on.
    """

    invoice: DocumentSummary
    lines: tuple[Line, ...]
    amounts: tuple[Decimal, ...]
    totals: tuple[AccountTotal, ...]
    postings: tuple[Posting, ...]
    outcome: InvoiceResult


@dataclass(frozen=True, slots=True)
class Question:
    """An ambiguous line. An answer should settle `settles` lines on average, itself included."""

    line: Line
    chances: Mapping[str, float]
    settles: float


@dataclass(frozen=True, slots=True)
class Answered:
    """The step on the trail that an answer made, and its invoice as it is now."""

    step: int
    state: InvoiceState


@dataclass(frozen=True, slots=True)
class Overview:
    """How many invoices have each status, how many are `waiting` for a run, and what is left to look at.

    The journal books `in_journal` invoices. `differing` has the first with the flag `ledger_differs`.
    """

    invoices: Mapping[Status, int]
    waiting: int
    questions: int
    invoices_without_entry: int
    entries_without_invoice: int
    in_journal: int
    differing_total: int
    differing: tuple[DocumentSummary, ...]


@dataclass(frozen=True, slots=True)
class ReconciliationReport:
    """One run: an outcome per invoice, in the order of import, and how many entries have no invoice."""

    outcomes: tuple[InvoiceResult, ...]
    entries_without_invoice: int
    rounds: int

    @property
    def findings(self) -> list[LineResult]:
        """The results of all lines of all invoices."""
        return [finding for outcome in self.outcomes for finding in outcome.findings]
