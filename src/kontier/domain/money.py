"""Arithmetic on money: rounding to cents, and the relation of net, VAT and gross."""

from decimal import ROUND_HALF_UP, Decimal

CENT = Decimal("0.01")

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
