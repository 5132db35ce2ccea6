"""The problem that every solver takes, and the answer that it gives."""

import operator
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

import numpy as np
from numpy.typing import NDArray

from kontier.domain.problems import InputError

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]
Flags = NDArray[np.bool_]

LARGEST_SUM = 2**48
"""Leaves room in 64 bits to tell thousands of subset searches apart."""

_MAX_TOLERANCE = 100


class Fit(StrEnum):
    """Whether some assignment adds up. `NONE` is proven; `UNKNOWN` means that the effort ran out."""

    FOUND = "found"
    NONE = "none"
    UNKNOWN = "unknown"


@dataclass(frozen=True, slots=True, eq=False)
class Knapsack:
    """Items to put into classes, so that each class's amounts come within `tolerance` of its total.

    A total of zero needs no item, but such a class would hardly be listed if it had none: `empty_weight`
    scales the odds of the assignments that leave it empty.
    """

    amounts: Integers
    totals: Integers
    tolerance: int = 0
    empty_weight: float = 1e-4

    @classmethod
    def of(cls, amounts: Sequence[int], totals: Sequence[int], tolerance: int = 0) -> "Knapsack":
        """Validate amounts and totals given as plain integers, and build the problem."""
        try:
            size = sum(abs(operator.index(value)) for value in (*amounts, *totals, tolerance))
        except TypeError:
            raise InputError("solver.amounts_not_whole") from None
        if size >= LARGEST_SUM:
            raise InputError("solver.amounts_too_large")
        if not 0 <= tolerance <= _MAX_TOLERANCE:
            raise InputError("solver.tolerance_out_of_range", tolerance=tolerance, maximum=_MAX_TOLERANCE)
        return cls(np.array(amounts, np.int64), np.array(totals, np.int64), tolerance)

    @property
    def shape(self) -> tuple[int, int]:
        """The number of items and the number of classes."""
        return len(self.amounts), len(self.totals)

    @property
    def balanced(self) -> bool:
        """Whether all the amounts together come near enough to all the totals."""
        return bool(abs(self.amounts.sum() - self.totals.sum()) <= self.tolerance * len(self.totals))

    def totals_met(self, assignment: Integers) -> Flags:
        """For each total, whether this assignment meets it."""
        remainders = self.totals.copy()
        np.subtract.at(remainders, assignment, self.amounts)
        return np.abs(remainders) <= self.tolerance


@dataclass(frozen=True, slots=True, eq=False)
class Solution:
    """What the totals and the odds together say about each item.

    `probabilities` has a row per item and a column per class, and is all zero where nothing fits.
    `assignment` is one choice of classes that adds up, if one was found; the most probable classes,
    taken item by item, need not. An item is `certain` if it is proven to have the same class in every
    assignment that adds up. `exact` says that all of them were counted.
    """

    fit: Fit
    probabilities: Floats
    certain: Flags
    assignment: Integers | None = None
    exact: bool = False

    @classmethod
    def empty(cls, knapsack: Knapsack, fit: Fit) -> "Solution":
        """A solution without an assignment, in which all probabilities are zero."""
        return cls(fit, np.zeros(knapsack.shape), np.zeros(len(knapsack.amounts), bool))
