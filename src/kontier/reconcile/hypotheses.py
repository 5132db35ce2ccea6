"""An interpretation of the amounts as a problem for the solvers, and how much a fit under it proves."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

from kontier.domain.reconciliation import AmountInterpretation
from kontier.reconcile.comparable_amounts import ComparableAmounts, round_half_up

SPREAD_LINE = -1
"""Stands in `Hypothesis.items` for a line whose amount was shared out over the other lines."""


@dataclass(frozen=True, slots=True)
class Surcharge:
    """Non-deductible VAT that was taken off one total before solving.

    `parts` holds each item's share of VAT. The shares of the items in class `column` must add up to `amount`.
    """

    column: int
    amount: int
    parts: tuple[Decimal, ...]
    tolerance: int

    def holds(self, assignment: Sequence[int]) -> bool:
        """Whether this assignment explains the surcharge."""
        explained = sum(
            part for part, column in zip(self.parts, assignment, strict=True) if column == self.column
        )
        return abs(Decimal(explained) - self.amount) <= self.tolerance


@dataclass(frozen=True, slots=True)
class Hypothesis:
    """The amounts and totals under one interpretation. `items` gives each line's index in `amounts`.

    `plausibility` is the interpretation's prior odds against "the books are wrong", divided by the chance
    that the two sums would agree under it by accident. A `stated` interpretation uses no guess, only what the
    files say. If `explained_totals` is set, only that many totals count as evidence, since the others would
    fit anyway. `granularity` is the step in which the amounts vary.
    """

    interpretation: AmountInterpretation
    accounts: tuple[str, ...]
    amounts: tuple[int, ...]
    totals: tuple[int, ...]
    items: tuple[int, ...]
    unit: Decimal
    tolerance: int
    plausibility: float
    stated: bool = False
    granularity: int = 1
    explained_totals: int = 0
    surcharge: Surcharge | None = None

    @classmethod
    def of(
        cls,
        compared: ComparableAmounts,
        interpretation: AmountInterpretation,
        tolerance: int,
        plausibility: float,
    ) -> "Hypothesis":
        """The hypothesis in which each line is one item."""
        amounts = tuple(map(round_half_up, compared.amounts))
        items = tuple(range(len(amounts)))
        return cls(
            interpretation,
            compared.accounts,
            amounts,
            compared.totals,
            items,
            compared.unit,
            tolerance,
            plausibility,
        )

    @property
    def balanced(self) -> bool:
        """Whether the sum of all amounts is within the tolerance of the sum of all totals."""
        gap = abs(sum(self.amounts) - sum(self.totals))
        return bool(self.totals) and gap <= self.tolerance * len(self.totals)

    def weight(self, pinned_count: int) -> float:
        """The odds for this hypothesis once an assignment fits: high only if wrong totals would not fit."""
        free_items = sum(map(bool, self.amounts)) - pinned_count
        classes = min(len(self.totals), self.explained_totals or len(self.totals))
        width = max(2 * self.tolerance + 1, self.granularity) / (sum(map(abs, self.amounts)) + 1)
        log_chance_fits = (
            max(free_items, 0) * math.log(classes) + math.lgamma(classes) + (classes - 1) * math.log(width)
        )
        return self.plausibility / math.exp(min(max(log_chance_fits, -30), 0))


def rounding_tolerance(compared: ComparableAmounts) -> int:
    """The cents by which rounding each line may move a total."""
    lines = len(compared.amounts)
    usual = min(lines // 2 + 1, 2 + math.ceil(math.sqrt(lines) / 2), 10)
    return max(usual, 5 if len(compared.totals) == 1 else 2)


def granularity_of(values: Sequence[int]) -> int:
    """The greatest common divisor of the values, as far as it divides a million; 1 unless all end in 0.

    Round amounts coincide far more easily than others.
    """
    return math.gcd(*values, 10**6 if all(value % 10 == 0 for value in values) else 1)


def coincidence_probability(compared: ComparableAmounts, miss: Decimal, width: int = 1) -> float:
    """The probability that an arbitrary sum comes within `miss` of the sum that a hypothesis predicts."""
    # Mistakes are of every order of magnitude, so small differences lie closer together than large ones.
    possible_range = min(compared.size, 8 * float(abs(compared.difference)) + 1)
    return min(max(2 * float(abs(miss)) + 2, width) / possible_range, 1)
