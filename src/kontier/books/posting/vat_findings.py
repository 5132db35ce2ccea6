"""What a journal entry shows of the VAT of its costs, and the invoice's amounts to compare it with."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from enum import Enum, auto

from kontier.domain.invoices import TaxTotal
from kontier.domain.tax import TaxTreatment


class Deduction(Enum):
    """What a cost shows of the deduction of input VAT."""

    TAKEN = auto()  # all or some
    FORGONE = auto()  # there was VAT, and none was deducted
    NOT_SEEN = auto()  # none was deducted, and there may have been none
    NO_VAT = auto()


@dataclass(frozen=True, slots=True)
class BookedVat:
    """How the VAT of an entry's cost on one account was booked.

    `treatment` is None where the entry does not tell it. A share that is `guessed` was worked out without the
    invoice, whose exempt part could look the same.
    """

    account: str
    deduction: Deduction
    treatment: TaxTreatment | None = None
    guessed: bool = False
    tax_key: str = ""


@dataclass(frozen=True, slots=True)
class PrintedAmounts:
    """An invoice's totals by rate, and its lines' net amounts."""

    taxes: Sequence[TaxTotal]
    nets: Sequence[Decimal]

    @property
    def net(self) -> Decimal:
        return abs(sum((total.basis for total in self.taxes), Decimal(0)))

    @property
    def vat(self) -> Decimal:
        return abs(sum((total.tax for total in self.taxes), Decimal(0)))

    @property
    def rate(self) -> Decimal:
        """The rate that brings the most VAT."""
        return max(self.taxes, key=lambda total: abs(total.tax)).rate


def deduction_of(treatment: TaxTreatment) -> Deduction:
    """What a treatment shows of the deduction."""
    if not (treatment.is_declared and treatment.rate):
        return Deduction.NO_VAT
    return Deduction.FORGONE if treatment.deductible == 0 else Deduction.TAKEN
