"""A reading turned into a problem for the solvers, and how much a fit under it would prove."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

from kontier.domain.reconciliation import AmountInterpretation
from kontier.reconcile.sides import Sides, whole

SPREAD = -1
"""The item of a line that has none, because its amount was shared out over the others."""


@dataclass(frozen=True, slots=True)
class Surcharge:
    """An amount taken off one total beforehand, which the `parts` of that total's items must make up."""

    column: int
    amount: int
    parts: tuple[Decimal, ...]
    tolerance: int

    def holds(self, assignment: Sequence[int]) -> bool:
        found = sum(
            part for part, column in zip(self.parts, assignment, strict=True) if column == self.column
        )
        return abs(Decimal(found) - self.amount) <= self.tolerance


@dataclass(frozen=True, slots=True)
class Attempt:
    """One reading's amounts and totals. `items` gives each line's index in `amounts`.

    `plausibility` is the reading's prior odds against "the books are wrong", over the chance that the two
    sums would agree under it by accident. A `stated` reading uses no guess, only what the files say.
    One that `explains` only so many totals gets no credit for the others, which would fit anyway.
    """

    reading: AmountInterpretation
    accounts: tuple[str, ...]
    amounts: tuple[int, ...]
    totals: tuple[int, ...]
    items: tuple[int, ...]
    unit: Decimal
    tolerance: int
    plausibility: float
    stated: bool = False
    grain: int = 1
    explains: int = 0
    surcharge: Surcharge | None = None

    @classmethod
    def of(
        cls, sides: Sides, reading: AmountInterpretation, tolerance: int, plausibility: float
    ) -> "Attempt":
        """Each line is one item."""
        amounts = tuple(map(whole, sides.amounts))
        items = tuple(range(len(amounts)))
        return cls(reading, sides.accounts, amounts, sides.totals, items, sides.unit, tolerance, plausibility)

    @property
    def balanced(self) -> bool:
        return bool(self.totals) and abs(sum(self.amounts) - sum(self.totals)) <= self.tolerance * len(
            self.totals
        )

    def weight(self, pinned: int) -> float:
        """The odds for this reading once some assignment fits: high only if wrong totals would not."""
        free = sum(map(bool, self.amounts)) - pinned
        classes = min(len(self.totals), self.explains or len(self.totals))
        width = max(2 * self.tolerance + 1, self.grain) / (sum(map(abs, self.amounts)) + 1)
        by_chance = max(free, 0) * math.log(classes) + math.lgamma(classes) + (classes - 1) * math.log(width)
        return self.plausibility / math.exp(min(max(by_chance, -30), 0))


def slack(sides: Sides) -> int:
    """The cents by which rounding each line may move a total."""
    lines = len(sides.amounts)
    usual = min(lines // 2 + 1, 2 + math.ceil(math.sqrt(lines) / 2), 10)
    return max(usual, 5 if len(sides.totals) == 1 else 2)


def grain(values: Sequence[int]) -> int:
    """The power of ten that divides all the values. Round amounts coincide far more easily than others."""
    return math.gcd(*values, 10**6 if all(value % 10 == 0 for value in values) else 1)


def coincidence(sides: Sides, miss: Decimal, width: int = 1) -> float:
    """The chance that an arbitrary sum comes this close to one that a reading predicts."""
    # Mistakes are of every order of magnitude, so small differences lie closer together than large ones.
    return min(
        max(2 * float(abs(miss)) + 2, width) / min(sides.size, 8 * float(abs(sides.difference)) + 1), 1
    )
