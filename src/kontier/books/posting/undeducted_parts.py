"""Telling which parts of a split purchase hold VAT that was not deducted."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import combinations

from kontier.books.posting.booked_shares import CUSTOMARY_SHARES
from kontier.domain.money import CENT, cents
from kontier.domain.tax import TaxKind, TaxTreatment

_MAX_PARTS = 4  # among more, some would fit by chance

NetPart = tuple[Decimal, TaxTreatment | None]
"""A part's net amount, with its treatment where it did not deduct all its VAT."""


def net_parts(costs: Sequence[Decimal], deducted: Decimal, rate: Decimal) -> list[NetPart] | None:
    """The parts that were booked at these costs, if some deducted all VAT at this rate and the others less.

    `deducted` is the input VAT of them all. None if no such reading gives it.
    """
    tolerance = CENT * len(costs)
    if not 1 < len(costs) <= _MAX_PARTS or abs(sum(costs) * rate / 100 - deducted) <= tolerance:
        return None
    for share in (Decimal(0), *CUSTOMARY_SHARES):
        treatment = TaxTreatment(TaxKind.DOMESTIC, rate, share)
        for limited in _proper_subsets(len(costs)):
            parts: list[NetPart] = [
                (cents(cost / (1 + rate / 100 * (1 - share))), treatment)
                if index in limited
                else (cost, None)
                for index, cost in enumerate(costs)
            ]
            vat = sum(net * (share if own else 1) for net, own in parts) * rate / 100
            if abs(vat - deducted) <= tolerance:
                return parts
    return None


def _proper_subsets(count: int) -> Iterator[tuple[int, ...]]:
    for size in range(1, count):
        yield from combinations(range(count), size)
