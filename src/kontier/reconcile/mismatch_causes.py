"""Why an invoice and its journal rows do not fit, as far as their amounts tell."""

from decimal import Decimal

from kontier.domain.reconciliation import Cause, Pairing
from kontier.reconcile import comparable_amounts
from kontier.reconcile.comparable_amounts import round_half_up
from kontier.reconcile.hypotheses import rounding_tolerance
from kontier.reconcile.knapsack import LARGEST_SUM


def difference(pairing: Pairing) -> Decimal:
    """The journal's sum less the lines'."""
    compared = min(
        comparable_amounts.printed_amounts(pairing),
        key=lambda option: (bool(option.difference), len(option.totals) or 1e9),
    )
    return round_half_up(compared.difference) * compared.unit


def likely_cause(pairing: Pairing) -> Cause:
    """The first of the usual mistakes that would explain the difference."""
    compared = comparable_amounts.net_amounts(pairing)
    booked = sum(compared.totals)
    billed = round_half_up(sum(compared.amounts, Decimal(0)))
    gap = round_half_up(compared.difference)
    tax = sum(comparable_amounts.line_taxes(pairing)) / compared.unit
    explanations = {
        Cause.NO_ENTRY: not compared.accounts,
        Cause.TOO_LARGE: compared.size >= LARGEST_SUM // 4,
        Cause.LINES_DIVIDED: abs(gap) <= rounding_tolerance(compared),
        Cause.NO_AMOUNT: any(line.amount is None for line in pairing.lines),
        Cause.REVERSED: not booked,
        Cause.BOOKED_TWICE: booked == 2 * billed,
        Cause.LINE_MISSING: any(round_half_up(amount) == -gap for amount in compared.amounts),
        Cause.DIGITS_SWAPPED: sorted(str(booked)) == sorted(str(billed)),
        Cause.VAT: bool(tax) and 0 < gap / tax <= 1,
    }
    return next((cause for cause, fits in explanations.items() if fits), Cause.SUMS_DIFFER)
