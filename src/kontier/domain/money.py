"""Arithmetic on money: rounding to cents, and the relation of net, VAT and gross."""

from collections.abc import Iterable, Sequence
from decimal import ROUND_HALF_UP, Decimal
from itertools import accumulate, pairwise

CENT = Decimal("0.01")

_AMOUNT_LIMIT = Decimal(10) ** 18
_USUAL_RATES = tuple(map(Decimal, ["0", "19", "7", "22", "10", "4", "5", "20", "21", "16", "5.5", "8.1"]))


def cents(amount: Decimal) -> Decimal:
    """The amount rounded to the cent, with half a cent going away from zero as in commerce."""
    return amount.quantize(CENT, ROUND_HALF_UP)


def net_of_gross(gross: Decimal, rate: Decimal) -> Decimal:
    """The net part of a gross amount, at a VAT rate in per cent."""
    return cents(gross * 100 / (100 + rate))


def infer_vat_rate(net: Decimal, vat: Decimal, *, any_half_percent: bool = False) -> Decimal | None:
    """The rate in per cent at which this net amount carries this VAT to within a cent, if there is one.

    The candidates are Europe's usual rates, or with `any_half_percent` 0, 0.5, 1 and so on up to 100.
    """
    if not net:
        return None
    if not any_half_percent:
        nearest = min(_USUAL_RATES, key=lambda rate: abs(net * rate / 100 - vat))
    elif abs(net) >= CENT and 0 <= vat / net <= 1:
        nearest = cents(Decimal(round(vat / net * 200)) / 2)
    else:
        return None
    return nearest if abs(net * nearest / 100 - vat) <= CENT else None


def sums_by_currency(amounts: Iterable[tuple[str, Decimal]], ledger_currency: str = "") -> dict[str, Decimal]:
    """The sum in each currency. Amounts without one count with the ledger's, where others name that."""
    sums: dict[str, Decimal] = {}
    for currency, amount in amounts:
        sums[currency] = sums.get(currency, 0) + amount
    if ledger_currency and ledger_currency in sums:
        sums[ledger_currency] += sums.pop("", 0)
    return dict(sorted(sums.items()))


def is_amount(value: Decimal) -> bool:
    """Whether a number is finite and of a size that money can have."""
    return value.is_finite() and value.copy_abs() < _AMOUNT_LIMIT and value.adjusted() > -18


def rounded_in_turn(amounts: Iterable[Decimal]) -> list[Decimal]:
    """Each amount in cents, rounded such that every running sum is the rounded exact one."""
    sums = [Decimal("0.00"), *map(cents, accumulate(amounts))]
    return [after - before for before, after in pairwise(sums)]


def apportion(total: Decimal, weights: Sequence[Decimal]) -> list[Decimal]:
    """A sum of cents, shared out by weights. If those add up to nothing, the first gets it all."""
    if not (whole := sum(weights)):
        return [total, *[Decimal("0.00")] * (len(weights) - 1)]
    shares = rounded_in_turn(total * weight / whole for weight in weights)
    shares[-1] += total - sum(shares)
    return shares
