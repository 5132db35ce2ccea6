"""The balanced entry that a document becomes. Amounts are in the ledger's currency, debits positive."""

import datetime
from dataclasses import dataclass
from decimal import Decimal

from kontier.domain.coding import Dimensions
from kontier.domain.flags import Flag
from kontier.domain.periods import ServicePeriod
from kontier.domain.problems import Problem
from kontier.domain.tax import TaxTreatment
from kontier.i18n.messages import Term

_ZERO = Decimal("0.00")


class DocumentState(Term):
    """Where a document stands. It is always in exactly one state."""

    OPEN = "open"
    HELD = "held"
    READY = "ready"
    EXPORTED = "exported"
    IN_LEDGER = "in ledger"
    EXCLUDED = "excluded"


class RowRole(Term):
    """What a row books. `cost` is any account that a line is coded to, and `paid` a cash or card account."""

    COST = "cost"
    INPUT_VAT = "input_vat"
    OUTPUT_VAT = "output_vat"
    WITHHOLDING = "withholding"
    PAYABLE = "payable"
    PAID = "paid"


@dataclass(frozen=True, slots=True)
class Allocation(Dimensions):
    """Where an amount goes and how it is taxed. Amounts with equal allocations are posted together.

    `treatment` has its deductible share filled in, and is None where nothing tells the VAT. `tax_key` is one
    to pass on in place of the chart's usual one. An amount that is deferred stands on the account for
    prepaid expenses, and is released to `expense_account` over the period `accrual`. `reverses` is the
    document whose amount is taken back, such as a deposit, or 0.
    """

    account: str
    treatment: TaxTreatment | None = None
    tax_key: str = ""
    booking_text: str = ""
    accrual: ServicePeriod | None = None
    expense_account: str = ""
    reverses: int = 0


@dataclass(frozen=True, slots=True)
class TaxedAmount:
    """A net amount and its VAT, in the ledger's currency and as `invoiced`.

    `vat` is charged by the supplier or owed by the buyer, as the treatment says. `line_id` is 0 where the
    amount belongs to no single line of this document.
    """

    allocation: Allocation
    net: Decimal
    vat: Decimal
    invoiced_net: Decimal
    invoiced_vat: Decimal
    description: str = ""
    line_id: int = 0

    @property
    def gross(self) -> Decimal:
        """What the supplier bills for it."""
        return self.net if self._is_self_assessed else self.net + self.vat

    @property
    def invoiced_gross(self) -> Decimal:
        """The same in the invoice's currency."""
        return self.invoiced_net if self._is_self_assessed else self.invoiced_net + self.invoiced_vat

    @property
    def input_vat(self) -> Decimal:
        """The VAT that is deducted."""
        treatment = self.allocation.treatment
        return (
            (self.vat * (treatment.deductible or 0)).quantize(_ZERO, "ROUND_HALF_UP") if treatment else _ZERO
        )

    @property
    def cost(self) -> Decimal:
        """What stays on the account: the net, and the VAT that is not deducted."""
        return self.net + self.vat - self.input_vat

    @property
    def _is_self_assessed(self) -> bool:
        return bool(self.allocation.treatment and self.allocation.treatment.is_self_assessed)


@dataclass(frozen=True, slots=True)
class EntryRow(Dimensions):
    """One account's side of an entry. `account` is "" where the books know none for the role.

    A cost row has the `tax_key` that the ledger gets for it, where the chart has keys.
    """

    account: str
    role: RowRole
    amount: Decimal
    text: str = ""
    treatment: TaxTreatment | None = None
    tax_key: str | None = None


@dataclass(frozen=True, slots=True)
class Release(Dimensions):
    """The later transfer of a deferred amount from `prepaid_account` to `account`."""

    date: datetime.date
    account: str
    prepaid_account: str
    amount: Decimal
    text: str = ""


@dataclass(frozen=True, slots=True)
class Entry:
    """What a document posts, or the flags that keep it from posting. It has rows wherever they can be made.

    Attributes:
        rows: The debits and credits, which add up to zero.
        items: The same by line and part, as printed.
        postings: The same by allocation, each with all of its VAT deducted or none, as a ledger takes them.
        releases: The transfers of deferred amounts in later fiscal years.
        currency: The ledger's currency.
        exchange_rate: Units of the invoice's currency for one of the ledger's, where the two differ.
        paid_from: The cash or card account that takes the creditor's place.
        flags: The doubts that no one has settled.
        exclusion: Why the document posts nothing: a person's reason, or another document that stands for it.
    """

    rows: tuple[EntryRow, ...] = ()
    items: tuple[TaxedAmount, ...] = ()
    postings: tuple[TaxedAmount, ...] = ()
    releases: tuple[Release, ...] = ()
    currency: str = ""
    exchange_rate: Decimal | None = None
    paid_from: str = ""
    flags: tuple[Flag, ...] = ()
    exclusion: Problem | None = None
