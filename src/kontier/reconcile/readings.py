"""The ways in which real books differ from the plain sum of an invoice's lines, plainest first.

The numbers are prior odds: how usual each practice is, beside an entry that is simply wrong.
"""

import math
from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal
from itertools import permutations

from kontier.domain.reconciliation import Adjustment, AmountInterpretation, Basis, Pairing
from kontier.reconcile import sides as amounts
from kontier.reconcile.attempts import SPREAD, Attempt, coincidence, grain, slack
from kontier.reconcile.sides import MOST_ACCOUNTS_TO_PAIR, Sides, whole
from kontier.reconcile.vat import vat_as_cost

_SUMS_AGREE = 300.0
_BASES = {
    Basis.GROSS: _SUMS_AGREE,
    Basis.FOREIGN: _SUMS_AGREE,
    Basis.CONVERTED: 50.0,
    Basis.OPPOSITE_SIGN: 100.0,
}
_SPLITS = {70: 0.5, 50: 0.05, 60: 0.02, 75: 0.02, 80: 0.03, 90: 0.01}
_VAT_RATES = {19: 0.1, 7: 0.1, 22: 0.1} | dict.fromkeys((4, 5, 10, 16, 20, 21, 23, 24, 25), 0.02)
_DISCOUNTS = dict.fromkeys((-2, -3, -5, -10), 0.01)
_MOST_LINES_TO_TRY = 40


def families(pairing: Pairing) -> Iterator[list[Attempt]]:
    """Readings in groups whose members must be weighed against each other. Made only as far as needed."""
    printed = list(amounts.as_printed(pairing))
    for sides in printed:
        if not any(amount % 1 for amount in sides.amounts):
            yield [replace(Attempt.of(sides, AmountInterpretation(), 0, math.inf), stated=True)]
    for sides in printed:
        # Equal sums make rounding unlikely, unless the lines themselves have fractions of a cent.
        evident = bool(sides.difference) or any(amount % 1 for amount in sides.amounts)
        rounded = AmountInterpretation(adjustment=Adjustment.ROUNDING)
        yield [
            replace(Attempt.of(sides, rounded, slack(sides), _SUMS_AGREE if evident else 0.1), stated=evident)
        ]
    net, others = amounts.net(pairing), list(amounts.others(pairing))
    for sides in others:
        attempt = Attempt.of(sides, AmountInterpretation(sides.basis), slack(sides), _BASES[sides.basis])
        yield [replace(attempt, stated=sides.basis in (Basis.GROSS, Basis.FOREIGN))]
    if not net.accounts:
        return
    yield list(vat_as_cost(pairing, net))
    for sides in [net, *(each for each in others if each.basis is not Basis.OPPOSITE_SIGN)]:
        if abs(sides.difference) > slack(sides) * len(sides.totals):
            yield list(_booked_apart(sides))
        elif len(sides.totals) > 1:
            yield [*_spread(pairing, sides), *_split_lines(pairing, sides), *_split_accounts(sides)]
    yield list(_scaled(pairing, net))


def _booked_apart(sides: Sides) -> Iterator[Attempt]:
    """The journal has freight, a discount or VAT on accounts of their own, and the invoice no line for it."""
    for columns in sides.few_accounts():
        miss = sides.difference - sum(sides.totals[column] for column in columns)
        if abs(miss) > slack(sides) or not all(sides.totals[column] for column in columns):
            continue
        rest = sides.without(columns)
        accounts = tuple(sides.accounts[column] for column in columns)
        reading = AmountInterpretation(sides.basis, Adjustment.BOOKED_APART, accounts=accounts)
        exact = not miss and sides.basis is Basis.NET
        plausibility = 0.1 ** len(columns) / coincidence(sides, miss)
        yield replace(Attempt.of(rest, reading, 0 if exact else slack(sides), plausibility), explains=1)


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
        reading = AmountInterpretation(sides.basis, Adjustment.SPREAD, lines=lines)
        places = {index: item for item, index in enumerate(kept)}
        items = tuple(places.get(index, SPREAD) for index in range(len(sides.amounts)))
        attempt = Attempt.of(replace(sides, amounts=scaled), reading, slack(sides), usual)
        yield replace(attempt, items=items, grain=1 if usual >= 1 else min(grain(sides.totals), 10))


def _split_lines(pairing: Pairing, sides: Sides) -> Iterator[Attempt]:
    """One line went to two accounts. It keeps the larger part, and the smaller is an item of its own."""
    count = len(sides.amounts)
    exact = not sides.difference and not any(amount % 1 for amount in sides.amounts)
    for index, amount in enumerate(sides.amounts if count <= _MOST_LINES_TO_TRY else ()):
        for percent, usual in _SPLITS.items() if amount else ():
            part = Decimal(whole(amount * percent / 100))
            parts = (*sides.amounts[:index], part, *sides.amounts[index + 1 :], amount - part)
            lines = (pairing.lines[index].position,)
            reading = AmountInterpretation(sides.basis, Adjustment.SPLIT, Decimal(percent), lines=lines)
            # A part that ends in half a cent may have been rounded either way.
            tolerance = int(amount * percent % 100 == 50) if exact else slack(sides)
            attempt = Attempt.of(replace(sides, amounts=parts), reading, tolerance, usual / math.sqrt(count))
            yield replace(
                attempt,
                items=tuple(range(count)),
                explains=2,
                grain=1 if percent == 70 else grain(sides.totals),
            )


def _split_accounts(sides: Sides) -> Iterator[Attempt]:
    """Several lines, such as a meal's, were split 70 to 30 together."""
    if len(sides.amounts) == 1 or len(sides.totals) > MOST_ACCOUNTS_TO_PAIR:
        return
    for larger, smaller in permutations(range(len(sides.totals)), 2):
        both = sides.totals[larger] + sides.totals[smaller]
        miss = abs(sides.totals[larger] - both * 0.7)
        if both and miss <= slack(sides):
            merged = tuple(both if column == larger else total for column, total in enumerate(sides.totals))
            accounts = sides.accounts[larger], sides.accounts[smaller]
            reading = AmountInterpretation(sides.basis, Adjustment.SPLIT, Decimal(70), accounts)
            plausibility = 0.1 * abs(both) / max(2 * miss + 2, grain([sides.totals[larger]]))
            rest = replace(sides, totals=merged).without([smaller])
            yield replace(Attempt.of(rest, reading, slack(sides), plausibility), explains=1)


def _scaled(pairing: Pairing, sides: Sides) -> Iterator[Attempt]:
    """Every line grew or shrank alike: by VAT at an unknown rate, or by a discount that no line shows."""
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
    reading = AmountInterpretation(Basis.NET, Adjustment.SCALED, round(change, 1))
    yield replace(Attempt.of(scaled, reading, slack(sides), plausibility), grain=grain(sides.totals))
