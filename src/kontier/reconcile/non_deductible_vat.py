"""Interpretations in which VAT that cannot be deducted was booked as part of the cost."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal

from kontier.domain.reconciliation import Adjustment, AmountInterpretation, Basis, Pairing
from kontier.reconcile.comparable_amounts import ComparableAmounts, line_taxes, round_half_up
from kontier.reconcile.hypotheses import (
    Hypothesis,
    Surcharge,
    coincidence_probability,
    granularity_of,
    rounding_tolerance,
)

# Prior odds for each percentage. A firm's own pro rata can be any; a kind of cost has one set by law.
_STATUTORY_PRIORS = {100: 0.1, 60: 0.1, 50: 0.05, 40: 0.02}
_ROUND_PERCENT_PRIORS = dict.fromkeys((10, 20, 25, 30, 70, 75, 80, 90), 0.005)
_OTHER_PERCENT_PRIOR = 0.0003


def vat_as_cost(pairing: Pairing, compared: ComparableAmounts) -> Iterator[Hypothesis]:
    """Hypotheses that a share of VAT is cost: on all lines, at one rate, or on one or two accounts."""
    rates = [line.vat_rate or Decimal(0) for line in pairing.lines]
    vat = [tax / compared.unit for tax in line_taxes(pairing)]
    if not any(vat) or abs(compared.difference) <= rounding_tolerance(compared):
        return
    yield from _on_lines(compared, vat, ())
    distinct_rates = sorted({rate for rate, amount in zip(rates, compared.amounts, strict=True) if amount})
    if len(distinct_rates) == 1:
        yield from _on_accounts_of_one_rate(compared, distinct_rates[0])
        return
    yield from _on_one_account(compared, vat)
    for rate in filter(None, distinct_rates) if sum(map(bool, distinct_rates)) > 1 else ():
        lines = tuple(line.position for line in pairing.lines if line.vat_rate == rate)
        yield from _on_lines(
            compared, [tax * (line_rate == rate) for tax, line_rate in zip(vat, rates, strict=True)], lines
        )


def _on_lines(
    compared: ComparableAmounts, vat: Sequence[Decimal], lines: tuple[int, ...]
) -> Iterator[Hypothesis]:
    """The hypothesis that a share of this VAT was added to each line. Empty `lines` means all of them."""
    percent, plausibility = _non_deductible_percent(compared, sum(vat, Decimal(0)))
    if percent and (percent in _STATUTORY_PRIORS or not lines):
        costs = tuple(amount + tax * percent / 100 for amount, tax in zip(compared.amounts, vat, strict=True))
        interpretation = AmountInterpretation(
            Basis.NET, Adjustment.VAT_AS_COST, Decimal(percent), lines=lines
        )
        hypothesis = Hypothesis.of(
            replace(compared, amounts=costs), interpretation, rounding_tolerance(compared), plausibility
        )
        yield replace(hypothesis, explained_totals=1 if lines else 0)


def _on_accounts_of_one_rate(compared: ComparableAmounts, rate: Decimal) -> Iterator[Hypothesis]:
    """Hypotheses that one or two totals include VAT, on an invoice with a single rate."""
    for columns in compared.small_account_sets():
        booked = sum(compared.totals[column] for column in columns)
        percent, plausibility = _non_deductible_percent(compared, (booked - compared.difference) * rate / 100)
        if percent in _STATUTORY_PRIORS:
            factor = 1 + rate * percent / 10_000
            totals = tuple(
                round_half_up(total / factor) if index in columns else total
                for index, total in enumerate(compared.totals)
            )
            accounts = tuple(compared.accounts[column] for column in columns)
            interpretation = AmountInterpretation(
                Basis.NET, Adjustment.VAT_AS_COST, Decimal(percent), accounts
            )
            hypothesis = Hypothesis.of(
                replace(compared, totals=totals), interpretation, rounding_tolerance(compared), plausibility
            )
            yield replace(hypothesis, explained_totals=len(columns))


def _on_one_account(compared: ComparableAmounts, vat: Sequence[Decimal]) -> Iterator[Hypothesis]:
    """Hypotheses that one total includes VAT, on an invoice with several rates.

    The account's VAT is known only once its lines are, so it is checked after solving.
    """
    extra = round_half_up(compared.difference)
    tolerance = rounding_tolerance(compared) * any(amount % 1 for amount in compared.amounts)
    if abs(extra) > sum(map(abs, vat)) or len(compared.totals) == 1:
        return
    for column, account in enumerate(compared.accounts):
        net = replace(
            compared,
            totals=tuple(total - extra * (index == column) for index, total in enumerate(compared.totals)),
        )
        for percent, prior in _STATUTORY_PRIORS.items():
            interpretation = AmountInterpretation(
                Basis.NET, Adjustment.VAT_AS_COST, Decimal(percent), (account,)
            )
            hypothesis = Hypothesis.of(
                net, interpretation, tolerance, prior / coincidence_probability(compared, Decimal(1))
            )
            surcharge = Surcharge(
                column, extra, tuple(tax * percent / 100 for tax in vat), rounding_tolerance(compared)
            )
            yield replace(hypothesis, explained_totals=1, surcharge=surcharge)


def _non_deductible_percent(compared: ComparableAmounts, tax: Decimal) -> tuple[int, float]:
    """The whole percentage of this tax that makes up the difference, or 0, and its plausibility."""
    percent = round_half_up(100 * compared.difference / tax) if tax else 0
    miss = compared.difference - tax * percent / 100
    if not 0 < percent <= 100 or abs(miss) > rounding_tolerance(compared) + 1:
        return 0, 0
    width = granularity_of([round_half_up(compared.difference)])
    prior = (_STATUTORY_PRIORS | _ROUND_PERCENT_PRIORS).get(percent, _OTHER_PERCENT_PRIOR)
    return percent, prior / coincidence_probability(
        compared, miss, min(width, 10) if percent in _STATUTORY_PRIORS else width
    )
