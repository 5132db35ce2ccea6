"""An invoice's VAT breakdown, and what it tells about lines that print no rate or category."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from decimal import Decimal
from typing import NamedTuple

from kontier.domain.invoices import InvoiceLine, LineKind, TaxTotal
from kontier.domain.money import CENT, apportion, cents

EXEMPT, OUTSIDE_SCOPE = "E", "O"

_WITHOUT_VAT = ("AE", EXEMPT, "G", "K", "N", OUTSIDE_SCOPE, "Z")


class VatClass(NamedTuple):
    """A rate with its category or Natura."""

    rate: Decimal
    category: str


class Subtotal(NamedTuple):
    """One row of the breakdown."""

    vat_class: VatClass
    basis: Decimal
    tax: Decimal


def totals_by_rate(breakdown: Iterable[Subtotal]) -> tuple[TaxTotal, ...]:
    """One total per rate, since an invoice may print one for each reason of exemption."""
    merged: dict[Decimal, TaxTotal] = {}
    for (rate, _), basis, tax in breakdown:
        earlier = merged.get(rate)
        merged[rate] = (
            TaxTotal(rate, earlier.basis + basis, earlier.tax + tax)
            if earlier
            else TaxTotal(rate, basis, tax)
        )
    return tuple(merged.values())


def bases_by_class(breakdown: Iterable[Subtotal]) -> dict[VatClass, Decimal]:
    """The basis of each rate and category."""
    bases: dict[VatClass, Decimal] = {}
    for vat_class, basis, _ in breakdown:
        bases[vat_class] = bases[vat_class] + basis if vat_class in bases else basis
    return bases


def classified(lines: Sequence[InvoiceLine], breakdown: Iterable[Subtotal]) -> tuple[InvoiceLine, ...]:
    """The lines with the rates and categories that the breakdown leaves for them."""
    bases = bases_by_class(breakdown)
    if all(_printed_class(line) in bases for line in lines):
        return tuple(lines)
    options = {
        printed: _fitting_classes(*printed, bases) for printed in dict.fromkeys(map(_printed_class, lines))
    }
    gaps = dict(bases)
    placed: dict[int, list[InvoiceLine]] = {}
    unplaced: dict[int, InvoiceLine] = {}
    for index, line in enumerate(lines):
        fitting = options[_printed_class(line)]
        if len(fitting) > 1:
            unplaced[index] = line
        elif fitting:
            placed[index] = [_in_class(line, fitting[0])]
            gaps[fitting[0]] = gaps.get(fitting[0], Decimal(0)) - (line.amount or 0)
    placed |= _placed_by_gaps(unplaced, options, {vat_class: cents(gap) for vat_class, gap in gaps.items()})
    return tuple(part for index, line in enumerate(lines) for part in placed.get(index, [line]))


def _placed_by_gaps(
    lines: dict[int, InvoiceLine],
    options: dict[tuple[Decimal | None, str], list[VatClass]],
    gaps: dict[VatClass, Decimal],
) -> dict[int, list[InvoiceLine]]:
    """Place lines that fit several classes, the items first. Gaps are divided only while they add up."""
    total = sum((line.amount or 0 for line in lines.values()), Decimal(0))
    may_divide = abs(sum(gaps.values(), Decimal(0)) - total) <= CENT * len(gaps)
    placed = {}
    for index, line in sorted(lines.items(), key=lambda pair: pair[1].kind is not LineKind.ITEM):
        fitting = options[_printed_class(line)]
        shares = _shares(
            line, {option: gaps[option] for option in fitting if gaps[option]}, may_divide=may_divide
        )
        for vat_class, share in shares.items():
            gaps[vat_class] = cents(gaps[vat_class] - share)
        parts = [
            _in_class(replace(line, amount=share), vat_class) for vat_class, share in shares.items() if share
        ]
        rates = {option.rate for option in fitting}
        placed[index] = parts or [replace(line, vat_rate=rates.pop()) if len(rates) == 1 else line]
        may_divide = may_divide and bool(shares or not line.amount)
    return placed


def _printed_class(line: InvoiceLine) -> tuple[Decimal | None, str]:
    return line.vat_rate, line.details.vat_category


def _fitting_classes(rate: Decimal | None, category: str, known: Iterable[VatClass]) -> list[VatClass]:
    """The classes that a line may be in. What it prints itself always stands."""
    if rate is None and category.startswith(_WITHOUT_VAT):
        rate = cents(Decimal(0))
    if rate is not None and category:
        return [VatClass(rate, category)]
    return [
        other
        for other in known
        if rate in (None, other.rate) and (not category or other.category in ("", category))
    ]


def _shares(line: InvoiceLine, gaps: dict[VatClass, Decimal], *, may_divide: bool) -> dict[VatClass, Decimal]:
    """A line's amount in the class whose gap it fills, or an adjustment's divided among the gaps."""
    amount = line.amount or Decimal(0)
    exact = [vat_class for vat_class, gap in gaps.items() if gap == cents(amount)]
    if len(exact) == 1 or (may_divide and len(gaps) == 1):
        return {next(iter(exact or gaps)): amount}
    if may_divide and gaps and line.kind is not LineKind.ITEM:
        return dict(zip(gaps, apportion(amount, list(gaps.values())), strict=True))
    return {}


def _in_class(line: InvoiceLine, vat_class: VatClass) -> InvoiceLine:
    category = line.details.vat_category or vat_class.category
    if (vat_class.rate, category) == _printed_class(line):
        return line
    return replace(line, vat_rate=vat_class.rate, details=replace(line.details, vat_category=category))
