"""Codings: how a line is booked, as one part or several."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

from kontier.domain.money import cents, is_amount
from kontier.domain.periods import ServicePeriod
from kontier.domain.problems import InputError
from kontier.domain.tax import TaxTreatment


@dataclass(frozen=True, slots=True)
class Part:
    """A part of a line: an amount, a percentage, or with neither, the rest. Without account it stays open.

    Attributes:
        account: The account that it is booked on.
        amount: Its net amount.
        percent: Its share of the line.
        tax_key: A ledger's name for its treatment, where a person or a rule gave one.
        cost_centre: Its cost centre.
        second_cost_centre: Its second one, such as DATEV's KOST2.
        treatment: How its VAT is treated. None leaves that to the invoice, the profile and the history.
        booking_text: The text for the ledger, in place of the line's description.
        accrual: The period to spread its cost over. What falls in later fiscal years is deferred.
    """

    account: str = ""
    amount: Decimal | None = None
    percent: Decimal | None = None
    tax_key: str | None = None
    cost_centre: str | None = None
    second_cost_centre: str | None = None
    treatment: TaxTreatment | None = None
    booking_text: str | None = None
    accrual: ServicePeriod | None = None


Coding = tuple[Part, ...]
"""A line's parts. An open line has none, or one without an account."""


def is_complete(coding: Coding) -> bool:
    """Whether all of a line has an account."""
    return bool(coding) and all(part.account for part in coding)


def part_amounts(whole: Decimal, coding: Sequence[Part]) -> list[Decimal]:
    """The parts' amounts, which add up to `whole` exactly.

    A rounding difference goes to the part that takes the rest, or else to the last percentage.
    """
    amounts = [part.amount or cents(whole * (part.percent or 0) / 100) for part in coding]
    rests = [index for index, part in enumerate(coding) if part.amount is None and part.percent is None]
    percentages = [index for index, part in enumerate(coding) if part.percent is not None]
    amounts[(rests or percentages or [-1])[-1]] += whole - sum(amounts)
    return amounts


def main_part(whole: Decimal | None, coding: Coding) -> Part:
    """The largest part, whose account the line is listed and learned under. The first wins a tie."""
    amounts = part_amounts(whole or Decimal(100), coding)
    return coding[max(range(len(coding)), key=lambda index: abs(amounts[index]))]


def split_amounts(whole: Decimal, parts: Sequence[Part]) -> list[Decimal]:
    """Like `part_amounts`, but refuses parts that do not make up the whole."""
    if len(parts) < 2:
        raise InputError("split.too_few_parts")
    if any(part.amount is not None and part.percent is not None for part in parts):
        raise InputError("split.amount_and_percentage")
    if not all(
        is_amount(value) for part in parts for value in (part.amount, part.percent) if value is not None
    ):
        raise InputError("split.not_a_number")
    rests = sum(part.amount is None and part.percent is None for part in parts)
    if rests > 1:
        raise InputError("split.several_rests")
    given = [part.amount or whole * (part.percent or 0) / 100 for part in parts]
    if not all(map(is_amount, given)) or (not rests and cents(sum(given, -whole))):
        raise InputError("split.wrong_total", total=sum(given), whole=whole)
    amounts = part_amounts(whole, parts)
    if any(amount * whole <= 0 for amount in amounts):
        raise InputError("split.part_out_of_range", whole=whole)
    return amounts
