"""The default solver: proofs first, an exact count where that is cheap, and belief propagation otherwise."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from kontier.domain.problems import InputError
from kontier.reconcile import belief_propagation, local_search
from kontier.reconcile.constraint_propagation import prune_choices
from kontier.reconcile.knapsack import Fit, Flags, Floats, Integers, Knapsack, Solution
from kontier.reconcile.trellis import Trellis, build_trellis

_MAX_TRELLIS_STEPS = 20_000
_MAX_CELLS_WITHOUT_PRUNING = 24
_MAX_CELLS = 500_000
_MAX_CLASSES = 2_000
_ATTEMPTS = 3
_MIN_ODDS = 1e-6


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
    """A problem after exact matching, kept so that it can be solved again with better odds.

    `allowed` holds the classes that each item may still take. `trellis` lists all fitting assignments, where
    there are few enough.
    """

    knapsack: Knapsack
    fit: Fit
    allowed: Flags
    trellis: Trellis | None = None
    effort: float = 1

    @property
    def forced(self) -> Flags:
        """The items that can take one class only, if anything fits at all."""
        forced: Flags = self.allowed.sum(axis=1) == 1
        return forced

    def solve(self, odds: ArrayLike | None = None) -> Solution:
        """Each item's probabilities, weighing the assignments that add up by these odds."""
        weights = checked_odds(self.knapsack, odds)
        if self.trellis:
            probabilities, assignment = self.trellis.forward_backward(weights)
            return Solution(Fit.FOUND, probabilities, self.forced, assignment, exact=True)
        if self.fit is Fit.NONE or not _within_limits(self.knapsack):
            return Solution.empty(self.knapsack, self.fit)
        return self._estimate(weights)

    def _estimate(self, odds: Floats) -> Solution:
        """Approximate the solution for the items that are not forced."""
        free = ~self.forced
        columns = np.flatnonzero(self.allowed[free].any(axis=0))
        remainders = self.knapsack.totals - self.knapsack.amounts[~free] @ self.allowed[~free]
        subproblem = Knapsack(self.knapsack.amounts[free], remainders[columns], self.knapsack.tolerance)
        cells = np.flatnonzero(free)[:, None], columns
        estimate, free_assignment = _approximate(
            subproblem, self.allowed[cells].T, np.log(odds[cells].T), self.effort
        )
        probabilities = self.allowed.astype(np.float64)
        probabilities[cells] = _average_equal_items(
            subproblem.amounts, odds[cells], estimate.T * self.allowed[cells]
        )
        if free_assignment is None:
            return Solution(Fit.UNKNOWN, probabilities, np.zeros_like(free))
        assignment = self.allowed.argmax(axis=1)
        assignment[free] = columns[free_assignment]
        return Solution(Fit.FOUND, probabilities, ~free, assignment)


def prepare(knapsack: Knapsack, pinned: Mapping[int, int] | None = None, effort: float = 1) -> KnapsackSearch:
    """Exact matching: prove what can be proven without odds."""
    if not 0.1 <= effort <= 100:
        raise InputError("solver.effort_out_of_range", effort=effort)
    allowed = pinned_choices(knapsack, pinned or {})
    impossible = KnapsackSearch(knapsack, Fit.NONE, np.zeros_like(allowed))
    if not knapsack.balanced or not allowed.any(axis=1).all():
        return impossible
    if not _within_limits(knapsack):
        return KnapsackSearch(knapsack, Fit.UNKNOWN, allowed)
    narrowed = allowed if allowed.size <= _MAX_CELLS_WITHOUT_PRUNING else prune_choices(knapsack, allowed)
    if narrowed is None:
        return impossible
    trellis = build_trellis(knapsack, narrowed, int(_MAX_TRELLIS_STEPS * effort))
    if trellis is None:
        return KnapsackSearch(knapsack, Fit.UNKNOWN, narrowed, effort=effort)
    return (
        KnapsackSearch(knapsack, Fit.FOUND, trellis.allowed, trellis) if trellis.end_weights else impossible
    )


def pinned_choices(knapsack: Knapsack, pinned: Mapping[int, int]) -> Flags:
    """The classes that each item may take."""
    allowed = np.ones(knapsack.shape, bool)
    for item, column in pinned.items():
        if not (0 <= item < len(knapsack.amounts) and 0 <= column < len(knapsack.totals)):
            raise InputError("solver.pin_out_of_range", item=item, column=column)
        allowed[item] = np.arange(len(knapsack.totals)) == column
    return allowed


def checked_odds(knapsack: Knapsack, odds: ArrayLike | None) -> Floats:
    """Validate the odds and scale them to each item's best.

    Zeros are raised a little, so that the totals overrule even a sure classifier.
    """
    try:
        weights = np.ones(knapsack.shape) if odds is None else np.asarray(odds, np.float64)
    except (TypeError, ValueError):
        weights = np.array(np.nan)
    if weights.shape != knapsack.shape or not (np.isfinite(weights) & (weights >= 0)).all():
        raise InputError("solver.invalid_odds")
    scaled: Floats = weights / weights.max(axis=1, keepdims=True, initial=1e-300)
    return np.maximum(scaled, _MIN_ODDS)


def _within_limits(knapsack: Knapsack) -> bool:
    items, classes = knapsack.shape
    return items * classes <= _MAX_CELLS and classes <= _MAX_CLASSES


def _approximate(
    knapsack: Knapsack, allowed: Flags, log_odds: Floats, effort: float
) -> tuple[Floats, Integers | None]:
    """Approximate probabilities and an assignment, by belief propagation with restarts and local search."""
    random = np.random.default_rng(0)
    runs = []
    for attempt in range(_ATTEMPTS):
        perturbed = log_odds + attempt / 2 * random.normal(size=log_odds.shape)
        runs.append(belief_propagation.propagate(knapsack, allowed, perturbed, effort * 3**attempt))
        if runs[-1].assignment is not None:
            break
    belief_probabilities, assignment = runs[0].probabilities, runs[-1].assignment
    # The longer the totals disagreed, the likelier it is that the assignment adds up by mere chance.
    belief_weight = runs[0].disagreement ** 2
    if assignment is None or belief_weight == 1:
        return belief_probabilities, assignment
    local_probabilities, assignment = local_search.improve_assignment(
        knapsack, np.where(allowed, log_odds, -200), assignment, effort, random
    )
    return (1 - belief_weight) * local_probabilities + belief_weight * belief_probabilities, assignment


def _average_equal_items(amounts: Integers, odds: Floats, probabilities: Floats) -> Floats:
    """Average the probabilities of items that have the same amount and odds."""
    groups: dict[tuple[int, bytes], list[int]] = {}
    for item, amount in enumerate(amounts.tolist()):
        groups.setdefault((amount, odds[item].tobytes()), []).append(item)
    for members in groups.values():
        if len(members) > 1:
            probabilities[members] = probabilities[members].mean(axis=0)
    scaled: Floats = probabilities / probabilities.sum(axis=1, keepdims=True)
    return scaled
