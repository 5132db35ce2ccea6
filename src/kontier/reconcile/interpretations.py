"""The interpretations to try: ways in which a journal differs from the plain sum of an invoice's lines.

The `_PRIOR` constants are prior odds: how usual each practice is, against an entry that is simply wrong.
The keys of the tables of splits, VAT rates and discounts are percentages.
"""

import math
from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal
from itertools import permutations

from kontier.domain.reconciliation import Adjustment, AmountInterpretation, Basis, Pairing
from kontier.reconcile import comparable_amounts
from kontier.reconcile.comparable_amounts import MAX_ACCOUNTS_TO_PAIR, ComparableAmounts, round_half_up
from kontier.reconcile.hypotheses import (
    SPREAD_LINE,
    Hypothesis,
    coincidence_probability,
    granularity_of,
    rounding_tolerance,
)
from kontier.reconcile.non_deductible_vat import vat_as_cost

_EQUAL_SUMS_PRIOR = 300.0
_BASIS_PRIORS = {
    Basis.GROSS: _EQUAL_SUMS_PRIOR,
    Basis.FOREIGN: _EQUAL_SUMS_PRIOR,
    Basis.CONVERTED: 50.0,
    Basis.OPPOSITE_SIGN: 100.0,
}
_SPLIT_PRIORS = {70: 0.5, 50: 0.05, 60: 0.02, 75: 0.02, 80: 0.03, 90: 0.01}
_VAT_RATE_PRIORS = {19: 0.1, 7: 0.1, 22: 0.1} | dict.fromkeys((4, 5, 10, 16, 20, 21, 23, 24, 25), 0.02)
_DISCOUNT_PRIORS = dict.fromkeys((-2, -3, -5, -10), 0.01)
_MAX_LINES_TO_TRY = 40


def hypothesis_families(pairing: Pairing) -> Iterator[list[Hypothesis]]:
    """Generate the hypotheses lazily, simplest first, in families.

    A family is a list of rival hypotheses that must be weighed against each other.
    """
    printed = list(comparable_amounts.printed_amounts(pairing))
    for compared in printed:
        if not any(amount % 1 for amount in compared.amounts):
            yield [replace(Hypothesis.of(compared, AmountInterpretation(), 0, math.inf), stated=True)]
    for compared in printed:
        # Equal sums make rounding unlikely, unless the lines themselves have fractions of a cent.
        rounding_evident = bool(compared.difference) or any(amount % 1 for amount in compared.amounts)
        rounded = AmountInterpretation(adjustment=Adjustment.ROUNDING)
        yield [
            replace(
                Hypothesis.of(
                    compared,
                    rounded,
                    rounding_tolerance(compared),
                    _EQUAL_SUMS_PRIOR if rounding_evident else 0.1,
                ),
                stated=rounding_evident,
            )
        ]
    net, other_bases = (
        comparable_amounts.net_amounts(pairing),
        list(comparable_amounts.on_other_bases(pairing)),
    )
    for compared in other_bases:
        hypothesis = Hypothesis.of(
            compared,
            AmountInterpretation(compared.basis),
            rounding_tolerance(compared),
            _BASIS_PRIORS[compared.basis],
        )
        yield [replace(hypothesis, stated=compared.basis in (Basis.GROSS, Basis.FOREIGN))]
    if not net.accounts:
        return
    yield list(vat_as_cost(pairing, net))
    for compared in [net, *(other for other in other_bases if other.basis is not Basis.OPPOSITE_SIGN)]:
        if abs(compared.difference) > rounding_tolerance(compared) * len(compared.totals):
            yield list(_booked_apart(compared))
        elif len(compared.totals) > 1:
            yield [*_spread(pairing, compared), *_split_lines(pairing, compared), *_split_accounts(compared)]
    yield list(_scaled(pairing, net))


def _booked_apart(compared: ComparableAmounts) -> Iterator[Hypothesis]:
    """Hypotheses in which freight, a discount or VAT has an account of its own and no invoice line."""
    for columns in compared.small_account_sets():
        miss = compared.difference - sum(compared.totals[column] for column in columns)
        if abs(miss) > rounding_tolerance(compared) or not all(compared.totals[column] for column in columns):
            continue
        rest = compared.without_accounts(columns)
        accounts = tuple(compared.accounts[column] for column in columns)
        interpretation = AmountInterpretation(compared.basis, Adjustment.BOOKED_APART, accounts=accounts)
        exact = not miss and compared.basis is Basis.NET
        plausibility = 0.1 ** len(columns) / coincidence_probability(compared, miss)
        yield replace(
            Hypothesis.of(rest, interpretation, 0 if exact else rounding_tolerance(compared), plausibility),
            explained_totals=1,
        )


def _spread(pairing: Pairing, compared: ComparableAmounts) -> Iterator[Hypothesis]:
    """Hypotheses in which freight or a discount was shared out over the other lines by their amounts."""
    extras = tuple(index for index in pairing.extras if compared.amounts[index])
    choices: dict[tuple[int, ...], float] = {}
    if len(compared.amounts) <= _MAX_LINES_TO_TRY:
        minor = (
            index for index, amount in enumerate(compared.amounts) if 0 < abs(amount) < compared.size / 4
        )
        choices = {(index,): 0.1 for index in minor}
    choices |= {(index,): 1.0 for index in extras[:_MAX_LINES_TO_TRY]} | ({extras: 3.0} if extras else {})
    for chosen, prior in choices.items():
        kept = [index for index in range(len(compared.amounts)) if index not in chosen]
        if not (base := sum(compared.amounts[index] for index in kept)):
            continue
        scaled = tuple(compared.amounts[index] * sum(compared.amounts) / base for index in kept)
        lines = tuple(pairing.lines[index].position for index in chosen)
        interpretation = AmountInterpretation(compared.basis, Adjustment.SPREAD, lines=lines)
        item_by_line = {index: item for item, index in enumerate(kept)}
        items = tuple(item_by_line.get(index, SPREAD_LINE) for index in range(len(compared.amounts)))
        hypothesis = Hypothesis.of(
            replace(compared, amounts=scaled), interpretation, rounding_tolerance(compared), prior
        )
        yield replace(
            hypothesis, items=items, granularity=1 if prior >= 1 else min(granularity_of(compared.totals), 10)
        )


def _split_lines(pairing: Pairing, compared: ComparableAmounts) -> Iterator[Hypothesis]:
    """Hypotheses in which one line went to two accounts. Its smaller part becomes an extra item."""
    count = len(compared.amounts)
    exact = not compared.difference and not any(amount % 1 for amount in compared.amounts)
    for index, amount in enumerate(compared.amounts if count <= _MAX_LINES_TO_TRY else ()):
        for percent, prior in _SPLIT_PRIORS.items() if amount else ():
            part = Decimal(round_half_up(amount * percent / 100))
            parts = (*compared.amounts[:index], part, *compared.amounts[index + 1 :], amount - part)
            lines = (pairing.lines[index].position,)
            interpretation = AmountInterpretation(
                compared.basis, Adjustment.SPLIT, Decimal(percent), lines=lines
            )
            # A part that ends in half a cent may have been rounded either way.
            tolerance = int(amount * percent % 100 == 50) if exact else rounding_tolerance(compared)
            hypothesis = Hypothesis.of(
                replace(compared, amounts=parts), interpretation, tolerance, prior / math.sqrt(count)
            )
            yield replace(
                hypothesis,
                items=tuple(range(count)),
                explained_totals=2,
                granularity=1 if percent == 70 else granularity_of(compared.totals),
            )


def _split_accounts(compared: ComparableAmounts) -> Iterator[Hypothesis]:
    """Hypotheses in which several lines, such as a meal's, were split 70 to 30 together."""
    if len(compared.amounts) == 1 or len(compared.totals) > MAX_ACCOUNTS_TO_PAIR:
        return
    for larger, smaller in permutations(range(len(compared.totals)), 2):
        both = compared.totals[larger] + compared.totals[smaller]
        miss = abs(compared.totals[larger] - both * 0.7)
        if both and miss <= rounding_tolerance(compared):
            merged = tuple(
                both if column == larger else total for column, total in enumerate(compared.totals)
            )
            accounts = compared.accounts[larger], compared.accounts[smaller]
            interpretation = AmountInterpretation(compared.basis, Adjustment.SPLIT, Decimal(70), accounts)
            plausibility = 0.1 * abs(both) / max(2 * miss + 2, granularity_of([compared.totals[larger]]))
            rest = replace(compared, totals=merged).without_accounts([smaller])
            yield replace(
                Hypothesis.of(rest, interpretation, rounding_tolerance(compared), plausibility),
                explained_totals=1,
            )


def _scaled(pairing: Pairing, compared: ComparableAmounts) -> Iterator[Hypothesis]:
    """The hypothesis that every line changed alike: by VAT at an unknown rate, or by a hidden discount."""
    total = sum(compared.amounts, Decimal(0))
    change = 100 * compared.difference / total if total else Decimal(0)
    if not -50 < change < 50 or abs(compared.difference) <= rounding_tolerance(compared):
        return
    rates = _VAT_RATE_PRIORS if all(line.vat_rate is None for line in pairing.lines) else {}
    percent = round_half_up(change)
    miss = compared.difference - total * percent / 100
    plausibility = 0.05
    if abs(miss) <= rounding_tolerance(compared) and (prior := (rates | _DISCOUNT_PRIORS).get(percent)):
        plausibility += prior / coincidence_probability(
            compared, miss, granularity_of([round_half_up(compared.difference)])
        )
    scaled = replace(compared, amounts=tuple(amount * (1 + change / 100) for amount in compared.amounts))
    interpretation = AmountInterpretation(Basis.NET, Adjustment.SCALED, round(change, 1))
    yield replace(
        Hypothesis.of(scaled, interpretation, rounding_tolerance(compared), plausibility),
        granularity=granularity_of(compared.totals),
    )
