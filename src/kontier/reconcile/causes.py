"""Why an invoice and its journal rows do not fit, as far as their amounts tell."""

from decimal import Decimal

from kontier.domain.reconciliation import Cause, Pairing
from kontier.reconcile import sides as amounts
from kontier.reconcile.attempts import slack
from kontier.reconcile.knapsack import LARGEST_SUM
from kontier.reconcile.sides import whole


def difference(pairing: Pairing) -> Decimal:
    """The journal's sum less the lines'."""
    sides = min(
        amounts.as_printed(pairing), key=lambda each: (bool(each.difference), len(each.totals) or 1e9)
    )
    return whole(sides.difference) * sides.unit


def likely_cause(pairing: Pairing) -> Cause:
    """The first of the usual mistakes that would explain the difference."""
    sides = amounts.net(pairing)
    booked, billed, gap = sum(sides.totals), whole(sum(sides.amounts, Decimal(0))), whole(sides.difference)
    tax = sum(amounts.taxes(pairing)) / sides.unit
    explanations = {
        Cause.NO_ENTRY: not sides.accounts,
        Cause.TOO_LARGE: sides.size >= LARGEST_SUM // 4,
        Cause.LINES_DIVIDED: abs(gap) <= slack(sides),
        Cause.NO_AMOUNT: any(line.amount is None for line in pairing.lines),
        Cause.REVERSED: not booked,
        Cause.BOOKED_TWICE: booked == 2 * billed,
        Cause.LINE_MISSING: any(whole(amount) == -gap for amount in sides.amounts),
        Cause.DIGITS_SWAPPED: sorted(str(booked)) == sorted(str(billed)),
        Cause.VAT: bool(tax) and 0 < gap / tax <= 1,
    }
    return next((cause for cause, fits in explanations.items() if fits), Cause.SUMS_DIFFER)
