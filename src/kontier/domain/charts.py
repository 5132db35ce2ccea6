"""What posting needs to know of a chart of accounts and of the law that goes with it."""

import datetime
from dataclasses import dataclass
from decimal import Decimal
from typing import Protocol

from kontier.domain.tax import TaxTreatment
from kontier.i18n.messages import Term


class AccountKind(Term):
    """What an account is for."""

    EXPENSE = "expense"
    ASSET = "fixed asset"
    LOW_VALUE_ASSET = "low-value asset"
    ADVANCE = "advance payment"
    PREPAID = "prepaid expense"
    VAT = "VAT"
    BANK = "bank or cash"
    CREDITOR = "creditor"
    DEBTOR = "debtor"
    REVENUE = "revenue"
    PRIVATE = "private"
    SETTLEMENT = "discount or exchange difference"
    OPENING = "opening balance"
    OTHER = "other"


class AccountPurpose(Term):
    """An account that an entry needs besides those that its lines are coded to."""

    INPUT_VAT = "input VAT"
    ASSET_VAT = "input VAT on fixed assets"
    OUTPUT_VAT = "output VAT"
    WITHHOLDING = "withholding"
    CONTRIBUTION = "withheld contributions"
    PAYABLE = "payables"
    PREPAID = "prepaid expenses"
    CASH = "cash"
    CARD = "card"


@dataclass(frozen=True, slots=True)
class AccountTraits:
    """An account's kind and its rules for VAT.

    `automatic` is the VAT that the ledger works out on it without a tax key. One that `takes_no_vat` (DATEV's
    mark KU) refuses every key. `deductible` is the share of VAT that purchases on it may deduct. One that
    `holds_lost_vat` is a cost account for the VAT of other accounts' purchases which is not deducted.
    """

    kind: AccountKind = AccountKind.EXPENSE
    automatic: TaxTreatment | None = None
    takes_no_vat: bool = False
    deductible: Decimal | None = None
    holds_lost_vat: bool = False


@dataclass(frozen=True, slots=True)
class LegalLimits:
    """Amounts in the ledger's currency, net of deductible VAT. None where the country has no such limit.

    Goods above `low_value` a piece are fixed assets; with `low_value_is_net`, no VAT counts towards that.
    An accrual above `accrual` matters.
    """

    low_value: Decimal | None = None
    accrual: Decimal | None = None
    low_value_is_net: bool = False


class Chart(Protocol):
    """One client's chart: a standard one or none, with what the books and the user add to it."""

    @property
    def has_tax_keys(self) -> bool:
        """Whether tax keys stand for treatments, as in DATEV. Otherwise they are only passed on."""

    def traits(self, account: str, day: datetime.date | None = None) -> AccountTraits:
        """An account's kind, and its rules for VAT on that day."""

    def treatment_of(self, key: str, day: datetime.date | None, case: str = "") -> TaxTreatment | None:
        """What a tax key for purchases means on that day, with the ledger's number for a reverse charge.

        `deductible` is 0 for a key without deduction and None otherwise. An unknown key gives None.
        """

    def possible_meaning(self, key: str, day: datetime.date | None) -> TaxTreatment | None:
        """What a key that is only passed on means in DATEV, if the client's ledger may yet be DATEV."""

    def key_for(self, treatment: TaxTreatment, account: str, day: datetime.date | None) -> str | None:
        """The key that makes the ledger tax a gross amount so, on this account: "" if it needs none.

        `treatment.deductible` is 0 or 1. None means that the ledger cannot be made to.
        """

    def account_for(self, purpose: AccountPurpose, treatment: TaxTreatment | None = None) -> str:
        """The account for a purpose, which for VAT may depend on the treatment; "" if none is known."""

    def vat_rates(self, day: datetime.date | None) -> tuple[Decimal, ...]:
        """The VAT rates of the client's country on that day, the standard one first; none if unknown."""

    def limits(self, day: datetime.date | None) -> LegalLimits:
        """The limits on that day."""
