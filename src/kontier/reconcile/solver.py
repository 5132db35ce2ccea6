"""The default solver: proofs first, an exact count where that is cheap, and belief propagation otherwise."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from kontier.domain.problems import InputError
from kontier.reconcile import beliefs, exchanges, trellis
from kontier.reconcile.knapsack import Fit, Flags, Floats, Integers, Knapsack, Solution
from kontier.reconcile.narrowing import narrow

_TRELLIS_STEPS = 20_000
_QUICK_TRELLIS_CELLS = 24
_MOST_CELLS = 500_000
_MOST_CLASSES = 2_000
_ATTEMPTS = 3
_LEAST_ODDS = 1e-6


def solve(
    amounts: Sequence[int],
    totals: Sequence[int],
    odds: ArrayLike | None = None,
    *,
    tolerance: int = 0,
    pinned: Mapping[int, int] | None = None,
    effort: float = 1,
) -> Solution:
    """Put items with these amounts into classes with these totals.

    `odds` has a row per item and a column per class, such as a classifier's probabilities; without it all
    are equal. `pinned` maps items to classes that are already known. `effort` scales the work allowed.
    The same input always gives the same result.
    """
    knapsack = Knapsack.of(amounts, totals, tolerance)
    return prepare(knapsack, pinned, effort).solve(odds)


@dataclass(frozen=True, slots=True, eq=False)
class KnapsackSearch:
    """What the amounts alone show, kept so that the problem can be solved again with better odds."""

    knapsack: Knapsack
    fit: Fit
    allowed: Flags
    paths: trellis.Trellis | None = None
    effort: float = 1

    @property
    def forced(self) -> Flags:
        """The items that can take one class only, if anything fits at all."""
        forced: Flags = self.allowed.sum(axis=1) == 1
        return forced

    def solve(self, odds: ArrayLike | None = None) -> Solution:
        """Weigh the assignments that add up by these odds."""
        weights = checked_odds(self.knapsack, odds)
        if self.paths:
            probabilities, assignment = self.paths.weigh(weights)
            return Solution(Fit.FOUND, probabilities, self.forced, assignment, exact=True)
        if self.fit is Fit.NONE or not _within_limits(self.knapsack):
            return Solution.without(self.knapsack, self.fit)
        return self._estimate(weights)

    def _estimate(self, odds: Floats) -> Solution:
        free = ~self.forced
        columns = np.flatnonzero(self.allowed[free].any(axis=0))
        left = self.knapsack.totals - self.knapsack.amounts[~free] @ self.allowed[~free]
        rest = Knapsack(self.knapsack.amounts[free], left[columns], self.knapsack.tolerance)
        cells = np.flatnonzero(free)[:, None], columns
        estimate, found = _estimate(rest, self.allowed[cells].T, np.log(odds[cells].T), self.effort)
        probabilities = self.allowed.astype(np.float64)
        probabilities[cells] = _alike_for_equals(rest.amounts, odds[cells], estimate.T * self.allowed[cells])
        if found is None:
            return Solution(Fit.UNKNOWN, probabilities, np.zeros_like(free))
        assignment = self.allowed.argmax(axis=1)
        assignment[free] = columns[found]
        return Solution(Fit.FOUND, probabilities, ~free, assignment)


def prepare(knapsack: Knapsack, pinned: Mapping[int, int] | None = None, effort: float = 1) -> KnapsackSearch:
    """Exact matching: prove what can be proven without odds."""
    if not 0.1 <= effort <= 100:
        raise InputError(f"An effort of {effort} is out of range.", "Give a number from 0.1 to 100.")
    allowed = pinned_choices(knapsack, pinned or {})
    impossible = KnapsackSearch(knapsack, Fit.NONE, np.zeros_like(allowed))
    if not knapsack.balanced or not allowed.any(axis=1).all():
        return impossible
    if not _within_limits(knapsack):
        return KnapsackSearch(knapsack, Fit.UNKNOWN, allowed)
    narrowed = allowed if allowed.size <= _QUICK_TRELLIS_CELLS else narrow(knapsack, allowed)
    if narrowed is None:
        return impossible
    paths = trellis.build(knapsack, narrowed, int(_TRELLIS_STEPS * effort))
    if paths is None:
        return KnapsackSearch(knapsack, Fit.UNKNOWN, narrowed, effort=effort)
    return KnapsackSearch(knapsack, Fit.FOUND, paths.allowed, paths) if paths.ends else impossible


def pinned_choices(knapsack: Knapsack, pinned: Mapping[int, int]) -> Flags:
    """The classes that each item may take."""
    allowed = np.ones(knapsack.shape, bool)
    for item, column in pinned.items():
        if not (0 <= item < len(knapsack.amounts) and 0 <= column < len(knapsack.totals)):
            raise InputError(f"Item {item} cannot be pinned to class {column}.", "Count both from 0.")
        allowed[item] = np.arange(len(knapsack.totals)) == column
    return allowed


def checked_odds(knapsack: Knapsack, odds: ArrayLike | None) -> Floats:
    """Odds scaled to each item's best. None is zero: the totals overrule even a sure classifier."""
    try:
        weights = np.ones(knapsack.shape) if odds is None else np.asarray(odds, np.float64)
    except (TypeError, ValueError):
        weights = np.array(np.nan)
    if weights.shape != knapsack.shape or not (np.isfinite(weights) & (weights >= 0)).all():
        raise InputError(
            "The odds do not fit the problem.",
            "Give a row per item and a column per class, with finite numbers from 0 up.",
        )
    scaled: Floats = weights / weights.max(axis=1, keepdims=True, initial=1e-300)
    return np.maximum(scaled, _LEAST_ODDS)


def _within_limits(knapsack: Knapsack) -> bool:
    items, classes = knapsack.shape
    return items * classes <= _MOST_CELLS and classes <= _MOST_CLASSES


def _estimate(
    knapsack: Knapsack, allowed: Flags, log_odds: Floats, effort: float
) -> tuple[Floats, Integers | None]:
    random = np.random.default_rng(0)
    runs = []
    for attempt in range(_ATTEMPTS):
        shaken = log_odds + attempt / 2 * random.normal(size=log_odds.shape)
        runs.append(beliefs.propagate(knapsack, allowed, shaken, effort * 3**attempt))
        if runs[-1].assignment is not None:
            break
    believed, found = runs[0].probabilities, runs[-1].assignment
    # The longer the totals disagreed, the likelier it is that the assignment adds up by mere chance.
    far = runs[0].doubt ** 2
    if found is None or far == 1:
        return believed, found
    nearby, found = exchanges.explore(knapsack, np.where(allowed, log_odds, -200), found, effort, random)
    return (1 - far) * nearby + far * believed, found


def _alike_for_equals(amounts: Integers, odds: Floats, probabilities: Floats) -> Floats:
    """Items that nothing tells apart get the same probabilities."""
    groups: dict[tuple[int, bytes], list[int]] = {}
    for item, amount in enumerate(amounts.tolist()):
        groups.setdefault((amount, odds[item].tobytes()), []).append(item)
    for members in groups.values():
        if len(members) > 1:
            probabilities[members] = probabilities[members].mean(axis=0)
    scaled: Floats = probabilities / probabilities.sum(axis=1, keepdims=True)
    return scaled
