"""Readings in which VAT that cannot be deducted has joined the cost."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal

from kontier.domain.reconciliation import Adjustment, AmountInterpretation, Basis, Pairing
from kontier.reconcile.attempts import Attempt, Surcharge, coincidence, grain, slack
from kontier.reconcile.sides import Sides, taxes, whole

# Prior odds for each percentage. A firm's own pro rata can be any; a kind of cost has one set by law.
_BY_LAW = {100: 0.1, 60: 0.1, 50: 0.05, 40: 0.02}
_ROUND = dict.fromkeys((10, 20, 25, 30, 70, 75, 80, 90), 0.005)
_ANY = 0.0003


def vat_as_cost(pairing: Pairing, sides: Sides) -> Iterator[Attempt]:
    """A share of the VAT on all lines, on those of one rate, or on those of one or two accounts."""
    rates = [line.vat_rate or Decimal(0) for line in pairing.lines]
    vat = [tax / sides.unit for tax in taxes(pairing)]
    if not any(vat) or abs(sides.difference) <= slack(sides):
        return
    yield from _on_lines(sides, vat, ())
    distinct = sorted({rate for rate, amount in zip(rates, sides.amounts, strict=True) if amount})
    if len(distinct) == 1:
        yield from _on_accounts_of_one_rate(sides, distinct[0])
        return
    yield from _on_one_account(sides, vat)
    for rate in filter(None, distinct) if sum(map(bool, distinct)) > 1 else ():
        lines = tuple(line.position for line in pairing.lines if line.vat_rate == rate)
        yield from _on_lines(sides, [tax * (own == rate) for tax, own in zip(vat, rates, strict=True)], lines)


def _on_lines(sides: Sides, vat: Sequence[Decimal], lines: tuple[int, ...]) -> Iterator[Attempt]:
    percent, plausibility = _share(sides, sum(vat, Decimal(0)))
    if percent and (percent in _BY_LAW or not lines):
        costs = tuple(each + tax * percent / 100 for each, tax in zip(sides.amounts, vat, strict=True))
        reading = AmountInterpretation(Basis.NET, Adjustment.VAT_AS_COST, Decimal(percent), lines=lines)
        attempt = Attempt.of(replace(sides, amounts=costs), reading, slack(sides), plausibility)
        yield replace(attempt, explains=1 if lines else 0)


def _on_accounts_of_one_rate(sides: Sides, rate: Decimal) -> Iterator[Attempt]:
    for columns in sides.few_accounts():
        booked = sum(sides.totals[column] for column in columns)
        percent, plausibility = _share(sides, (booked - sides.difference) * rate / 100)
        if percent in _BY_LAW:
            factor = 1 + rate * percent / 10_000
            totals = tuple(
                whole(each / factor) if at in columns else each for at, each in enumerate(sides.totals)
            )
            accounts = tuple(sides.accounts[column] for column in columns)
            reading = AmountInterpretation(Basis.NET, Adjustment.VAT_AS_COST, Decimal(percent), accounts)
            attempt = Attempt.of(replace(sides, totals=totals), reading, slack(sides), plausibility)
            yield replace(attempt, explains=len(columns))


def _on_one_account(sides: Sides, vat: Sequence[Decimal]) -> Iterator[Attempt]:
    """With several rates, the account's VAT is known only once its lines are."""
    extra = whole(sides.difference)
    tolerance = slack(sides) * any(amount % 1 for amount in sides.amounts)
    if abs(extra) > sum(map(abs, vat)) or len(sides.totals) == 1:
        return
    for column, account in enumerate(sides.accounts):
        net = replace(
            sides, totals=tuple(each - extra * (at == column) for at, each in enumerate(sides.totals))
        )
        for percent, usual in _BY_LAW.items():
            reading = AmountInterpretation(Basis.NET, Adjustment.VAT_AS_COST, Decimal(percent), (account,))
            attempt = Attempt.of(net, reading, tolerance, usual / coincidence(sides, Decimal(1)))
            surcharge = Surcharge(column, extra, tuple(tax * percent / 100 for tax in vat), slack(sides))
            yield replace(attempt, explains=1, surcharge=surcharge)


def _share(sides: Sides, tax: Decimal) -> tuple[int, float]:
    """The whole percentage of this tax that makes up the difference, or 0, and its plausibility."""
    percent = whole(100 * sides.difference / tax) if tax else 0
    miss = sides.difference - tax * percent / 100
    if not 0 < percent <= 100 or abs(miss) > slack(sides) + 1:
        return 0, 0
    width = grain([whole(sides.difference)])
    usual = (_BY_LAW | _ROUND).get(percent, _ANY)
    return percent, usual / coincidence(sides, miss, min(width, 10) if percent in _BY_LAW else width)
