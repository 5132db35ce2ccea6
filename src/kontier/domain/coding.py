"""Codings: how a line is booked, as one part or several."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields, replace
from decimal import Decimal
from typing import Any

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

    @property
    def has_details(self) -> bool:
        """Whether it is booked with more than an account, a cost centre and a text."""
        further = (getattr(self, name) for name in FURTHER_DIMENSIONS)
        return any((self.treatment, self.accrual, self.tax_key, *further))


@dataclass(frozen=True, slots=True, kw_only=True)
class Dimensions:
    """The fields of a part that cost accounting sorts by. They go with its amount into every kind of row."""

    cost_centre: str = ""
    second_cost_centre: str = ""


TEXT_FIELDS = tuple(field.name for field in fields(Part) if field.type == str | None)
"""The fields of a part that are plain text, and so are typed, cleaned and listed alike."""

DIMENSIONS = tuple(field.name for field in fields(Dimensions))
FURTHER_DIMENSIONS = DIMENSIONS[1:]
"""All but the cost centre, which lines and journals hold too, and which is learned."""

Coding = tuple[Part, ...]
"""A line's parts. An open line has none, or one without an account."""


def dimensions_of(source: Part | Dimensions) -> dict[str, Any]:
    """The dimensions' texts by name, as keyword arguments for any kind of row. An unset one is ""."""
    return {name: getattr(source, name) or "" for name in DIMENSIONS}


def texts_of(part: Part) -> dict[str, str]:
    """A part's text fields by name. An unset one is ""."""
    return {name: getattr(part, name) or "" for name in TEXT_FIELDS}


def with_texts(part: Part, texts: Mapping[str, str]) -> Part:
    """The part with each text field that `texts` names. A blank one is unset, and other names are ignored."""
    changes: dict[str, Any] = {name: texts[name] or None for name in TEXT_FIELDS if name in texts}
    return replace(part, **changes)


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
