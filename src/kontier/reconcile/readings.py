"""The ways in which real books differ from the plain sum of an invoice's lines, plainest first.

The numbers are prior odds: how usual each practice is, beside an entry that is simply wrong.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import combinations, permutations

from kontier.domain.reconciliation import Adjustment, Basis, Pairing, Reading
from kontier.reconcile import sides as amounts
from kontier.reconcile.attempts import SPREAD, Attempt, coincidence, grain, slack
from kontier.reconcile.sides import Sides, whole

_SUMS_AGREE = 300.0
_BASES = {
    Basis.GROSS: _SUMS_AGREE,
    Basis.FOREIGN: _SUMS_AGREE,
    Basis.CONVERTED: 50.0,
    Basis.OPPOSITE_SIGN: 100.0,
}
_VAT_SHARES = {100: 0.1, 60: 0.1, 50: 0.05, 40: 0.02} | dict.fromkeys((10, 20, 25, 30, 70, 75, 80, 90), 0.01)
_SPLITS = {70: 0.5, 50: 0.05, 60: 0.02, 75: 0.02, 80: 0.03, 90: 0.01}
_VAT_RATES = {19: 0.1, 7: 0.1, 22: 0.1} | dict.fromkeys((4, 5, 10, 16, 20, 21, 23, 24, 25), 0.02)
_DISCOUNTS = dict.fromkeys((-2, -3, -5, -10), 0.01)
_MOST_LINES_TO_TRY = 40
_MOST_ACCOUNTS_TO_TRY = 12


def families(pairing: Pairing) -> Iterator[list[Attempt]]:
    """Readings in groups whose members must be weighed against each other. Made only as far as needed."""
    printed = list(amounts.as_printed(pairing))
    for sides in printed:
        if not any(amount % 1 for amount in sides.amounts):
            yield [replace(Attempt.of(sides, Reading(), 0, math.inf), stated=True)]
    for sides in printed:
        # Equal sums make rounding unlikely, unless the lines themselves have fractions of a cent.
        evident = bool(sides.difference) or any(amount % 1 for amount in sides.amounts)
        rounded = Reading(adjustment=Adjustment.ROUNDING)
        yield [
            replace(Attempt.of(sides, rounded, slack(sides), _SUMS_AGREE if evident else 0.1), stated=evident)
        ]
    net, others = amounts.net(pairing), list(amounts.others(pairing))
    for sides in others:
        attempt = Attempt.of(sides, Reading(sides.basis), slack(sides), _BASES[sides.basis])
        yield [replace(attempt, stated=sides.basis in (Basis.GROSS, Basis.FOREIGN))]
    if not net.accounts:
        return
    yield [*_vat_on_all(pairing, net), *_vat_on_some(pairing, net)]
    for sides in [net, *(each for each in others if each.basis is not Basis.OPPOSITE_SIGN)]:
        if abs(sides.difference) > slack(sides) * len(sides.totals):
            yield list(_booked_apart(sides))
        elif len(sides.totals) > 1:
            yield [*_spread(pairing, sides), *_split_lines(pairing, sides), *_split_accounts(sides)]
    yield list(_scaled(pairing, net))


def _vat_on_all(pairing: Pairing, sides: Sides) -> Iterator[Attempt]:
    """The same share of every line's VAT is cost, or of the VAT at one rate."""
    rates = sorted({line.vat_rate for line in pairing.lines if line.vat_rate})
    for affected in [rates, *([rate] for rate in rates if len(rates) > 1)]:
        taxes = [
            tax / sides.unit * (line.vat_rate in affected)
            for line, tax in zip(pairing.lines, amounts.taxes(pairing), strict=True)
        ]
        if share := _vat_share(sides, sum(taxes, Decimal(0))):
            percent, plausibility = share
            costs = tuple(each + tax * percent / 100 for each, tax in zip(sides.amounts, taxes, strict=True))
            lines = tuple(line.position for line in pairing.lines if line.vat_rate in affected)
            reading = Reading(
                Basis.NET, Adjustment.VAT_AS_COST, Decimal(percent), lines=lines * (affected != rates)
            )
            yield Attempt.of(replace(sides, amounts=costs), reading, slack(sides), plausibility)


def _vat_on_some(pairing: Pairing, sides: Sides) -> Iterator[Attempt]:
    """A share of the VAT is cost on one or two accounts, such as a car's, whose lines have one rate."""
    rates = sorted({line.vat_rate for line in pairing.lines if line.vat_rate})
    for columns in _few_accounts(sides):
        booked = sum(sides.totals[column] for column in columns)
        for rate in rates:
            share = _vat_share(sides, (booked - sides.difference) * rate / 100)
            if not share:
                continue
            percent, plausibility = share
            factor = 1 + rate * percent / 10_000
            totals = tuple(
                whole(each / factor) if at in columns else each for at, each in enumerate(sides.totals)
            )
            accounts = tuple(sides.accounts[column] for column in columns)
            reading = Reading(Basis.NET, Adjustment.VAT_AS_COST, Decimal(percent), accounts)
            yield Attempt.of(
                replace(sides, totals=totals), reading, slack(sides), plausibility / len(columns)
            )


def _vat_share(sides: Sides, tax: Decimal) -> tuple[int, float] | None:
    """The whole percentage of this tax that makes up the difference, and its plausibility."""
    percent = whole(100 * sides.difference / tax) if tax else 0
    miss = sides.difference - tax * percent / 100
    if not 0 < percent <= 100 or abs(miss) > slack(sides) + 1:
        return None
    width = grain([whole(sides.difference)])
    usual = _VAT_SHARES.get(percent, 0.001)
    return percent, usual / coincidence(sides, miss, min(width, 10) if usual >= 0.05 else width)


def _booked_apart(sides: Sides) -> Iterator[Attempt]:
    """The journal has freight, a discount or VAT on accounts of their own, and the invoice no line for it."""
    for columns in _few_accounts(sides):
        miss = sides.difference - sum(sides.totals[column] for column in columns)
        if abs(miss) > slack(sides) or not all(sides.totals[column] for column in columns):
            continue
        rest = _without(sides, columns)
        accounts = tuple(sides.accounts[column] for column in columns)
        reading = Reading(sides.basis, Adjustment.BOOKED_APART, accounts=accounts)
        exact = not miss and sides.basis is Basis.NET
        plausibility = 0.1 ** len(columns) / coincidence(sides, miss)
        yield Attempt.of(rest, reading, 0 if exact else slack(sides), plausibility)


def _spread(pairing: Pairing, sides: Sides) -> Iterator[Attempt]:
    """Freight or a discount was shared out over the other lines by their amounts."""
    extras = tuple(index for index in pairing.extras if sides.amounts[index])
    choices: dict[tuple[int, ...], float] = {}
    if len(sides.amounts) <= _MOST_LINES_TO_TRY:
        minor = (index for index, each in enumerate(sides.amounts) if 0 < abs(each) < sides.size / 4)
        choices = {(index,): 0.1 for index in minor}
    choices |= {(index,): 1.0 for index in extras[:_MOST_LINES_TO_TRY]} | ({extras: 3.0} if extras else {})
    for chosen, usual in choices.items():
        kept = [index for index in range(len(sides.amounts)) if index not in chosen]
        if not (base := sum(sides.amounts[index] for index in kept)):
            continue
        scaled = tuple(sides.amounts[index] * sum(sides.amounts) / base for index in kept)
        lines = tuple(pairing.lines[index].position for index in chosen)
        reading = Reading(sides.basis, Adjustment.SPREAD, lines=lines)
        places = {index: item for item, index in enumerate(kept)}
        items = tuple(places.get(index, SPREAD) for index in range(len(sides.amounts)))
        attempt = Attempt.of(replace(sides, amounts=scaled), reading, slack(sides), usual)
        yield replace(attempt, items=items, grain=1 if usual >= 1 else grain(sides.totals))


def _split_lines(pairing: Pairing, sides: Sides) -> Iterator[Attempt]:
    """One line went to two accounts. It keeps the larger part, and the smaller is an item of its own."""
    count = len(sides.amounts)
    exact = not sides.difference and not any(amount % 1 for amount in sides.amounts)
    for index, amount in enumerate(sides.amounts if count <= _MOST_LINES_TO_TRY else ()):
        for percent, usual in _SPLITS.items() if amount else ():
            part = Decimal(whole(amount * percent / 100))
            parts = (*sides.amounts[:index], part, *sides.amounts[index + 1 :], amount - part)
            lines = (pairing.lines[index].position,)
            reading = Reading(sides.basis, Adjustment.SPLIT, Decimal(percent), lines=lines)
            # A part that ends in half a cent may have been rounded either way.
            tolerance = int(amount * percent % 100 == 50) if exact else slack(sides)
            attempt = Attempt.of(replace(sides, amounts=parts), reading, tolerance, usual / math.sqrt(count))
            yield replace(
                attempt, items=tuple(range(count)), grain=1 if percent == 70 else grain(sides.totals)
            )


def _split_accounts(sides: Sides) -> Iterator[Attempt]:
    """Several lines, such as a meal's, were split 70 to 30 together."""
    if len(sides.amounts) == 1 or len(sides.totals) > _MOST_ACCOUNTS_TO_TRY:
        return
    for larger, smaller in permutations(range(len(sides.totals)), 2):
        both = sides.totals[larger] + sides.totals[smaller]
        miss = abs(sides.totals[larger] - both * 0.7)
        if both and miss <= slack(sides):
            merged = tuple(both if column == larger else total for column, total in enumerate(sides.totals))
            accounts = sides.accounts[larger], sides.accounts[smaller]
            reading = Reading(sides.basis, Adjustment.SPLIT, Decimal(70), accounts)
            plausibility = 0.1 * abs(both) / max(2 * miss + 2, grain([sides.totals[larger]]))
            rest = _without(replace(sides, totals=merged), [smaller])
            yield Attempt.of(rest, reading, slack(sides), plausibility)


def _scaled(pairing: Pairing, sides: Sides) -> Iterator[Attempt]:
    """Every line grew or shrank alike: by VAT whose rate is not known, or by a discount that no line shows."""
    total = sum(sides.amounts, Decimal(0))
    change = 100 * sides.difference / total if total else Decimal(0)
    if not -50 < change < 50 or abs(sides.difference) <= slack(sides):
        return
    rates = _VAT_RATES if all(line.vat_rate is None for line in pairing.lines) else {}
    percent = whole(change)
    miss = sides.difference - total * percent / 100
    plausibility = 0.05
    if abs(miss) <= slack(sides) and (usual := (rates | _DISCOUNTS).get(percent)):
        plausibility += usual / coincidence(sides, miss, grain([whole(sides.difference)]))
    scaled = replace(sides, amounts=tuple(each * (1 + change / 100) for each in sides.amounts))
    reading = Reading(Basis.NET, Adjustment.SCALED, round(change, 1))
    yield replace(Attempt.of(scaled, reading, slack(sides), plausibility), grain=grain(sides.totals))


def _few_accounts(sides: Sides) -> list[tuple[int, ...]]:
    """Each account and each pair of accounts, as long as another remains."""
    count = len(sides.totals)
    largest = min(count - 1, 2 if count <= _MOST_ACCOUNTS_TO_TRY else 1)
    return [columns for size in range(1, largest + 1) for columns in combinations(range(count), size)]


def _without(sides: Sides, columns: Sequence[int]) -> Sides:
    kept = [column for column in range(len(sides.totals)) if column not in columns]
    return replace(
        sides,
        accounts=tuple(sides.accounts[column] for column in kept),
        totals=tuple(sides.totals[column] for column in kept),
    )
