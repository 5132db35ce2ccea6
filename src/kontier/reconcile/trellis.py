"""Every assignment that adds up, as the paths of a layered graph, and exact probabilities over them.

A node is what remains of each total after some items. Paths that leave the same remainders merge, so
equal amounts cost little.
"""

import math
from bisect import bisect_left
from collections import Counter
from dataclasses import dataclass

import numpy as np

from kontier.reconcile.knapsack import Flags, Floats, Integers, Knapsack

_MAX_LOG2_ASSIGNMENTS = 44
_MAX_LISTED_SUMS = 1024

Edge = tuple[int, int, int]
"""A node, the class that the layer's item goes to, and the node in the next layer."""

_Node = tuple[int, ...]


@dataclass(frozen=True, slots=True, eq=False)
class Trellis:
    """The graph for the items with a choice; `allowed` holds exactly the choices that some path makes.

    `layers` has the edges for each of the `items`, and `end_weights` the prior weight of each last node.
    """

    allowed: Flags
    items: list[int]
    layers: list[list[Edge]]
    end_weights: dict[int, float]

    def forward_backward(self, odds: Floats) -> tuple[Floats, Integers]:
        """Each item's probabilities given the totals, and the most probable assignment (by Viterbi)."""
        probabilities = self.allowed.astype(np.float64)
        assignment = self.allowed @ np.arange(self.allowed.shape[1])
        rows = odds[self.items].tolist()
        backward_weights, best = self._backward_pass(rows)
        reached, path = {0: 1.0}, 0
        for item, edges, row, after, steps in zip(
            self.items, self.layers, rows, backward_weights, best, strict=True
        ):
            mass = [0.0] * len(row)
            following = dict.fromkeys(after, 0.0)
            for node, column, target in edges:
                weight = reached[node] * row[column]
                following[target] += weight
                mass[column] += weight * after[target]
            probabilities[item] = mass
            reached = _rescaled(following)
            assignment[item], path = steps[path]
        return probabilities / probabilities.sum(axis=1, keepdims=True), assignment

    def any_path(self) -> list[int]:
        """One assignment that adds up."""
        assignment: list[int] = self.forward_backward(np.ones(self.allowed.shape))[1].tolist()
        return assignment

    def _backward_pass(
        self, rows: list[list[float]]
    ) -> tuple[list[dict[int, float]], list[dict[int, tuple[int, int]]]]:
        """Per layer: the weight of all ways on from each target, and the best step from each node."""
        backward_weights, best = [], []
        sums = peaks = self.end_weights
        for edges, row in zip(self.layers[::-1], rows[::-1], strict=True):
            backward_weights.append(sums)
            total: dict[int, float] = {}
            peak: dict[int, float] = {}
            steps = {}
            for node, column, target in edges:
                total[node] = total.get(node, 0.0) + row[column] * sums[target]
                if (weight := row[column] * peaks[target]) > peak.get(node, -1.0):
                    peak[node], steps[node] = weight, (column, target)
            best.append(steps)
            sums, peaks = _rescaled(total), _rescaled(peak)
        return backward_weights[::-1], best[::-1]


def build_trellis(knapsack: Knapsack, allowed: Flags, steps_left: int) -> Trellis | None:
    """The trellis, or None if it takes more than `steps_left` steps. Without `end_weights`, nothing fits."""
    amounts, tolerance = knapsack.amounts.tolist(), knapsack.tolerance
    forced = allowed.sum(axis=1) == 1
    items = sorted((~forced).nonzero()[0].tolist(), key=lambda item: (-abs(amounts[item]), amounts[item]))
    choices = [(amounts[item], tuple(allowed[item].nonzero()[0].tolist())) for item in items]
    if _log2_assignments(choices) > _MAX_LOG2_ASSIGNMENTS:
        return None
    remainders = knapsack.totals - knapsack.amounts[forced] @ allowed[forced]
    # A node's last entry has a bit for each class that is still empty and may stay so.
    empty = ((np.abs(knapsack.totals) <= tolerance) & ~allowed[forced].any(axis=0)).nonzero()[0].tolist()
    nodes: dict[_Node, int] = {(*remainders.tolist(), sum(1 << column for column in empty)): 0}
    layers = []
    for (amount, columns), reach in zip(choices, _reachable_sums(choices, tolerance), strict=True):
        steps_left -= len(nodes) * len(columns)
        if steps_left < 0:
            return None
        nodes, edges = _advance(nodes, amount, reach)
        layers.append(edges)
    end_weights = {
        number: knapsack.empty_weight ** node[-1].bit_count()
        for node, number in nodes.items()
        if all(abs(remainder) <= tolerance for remainder in node[:-1])
    }
    return _without_dead_ends(allowed & forced[:, None], items, layers, end_weights)


@dataclass(frozen=True, slots=True)
class _ReachableSums:
    """What the later items can add to one class: bounds, and all the sums while they are few."""

    low: int
    high: int
    sums: list[int] | None
    tolerance: int

    def covers(self, remainder: int) -> bool:
        """Whether the later items can make up this remainder."""
        if not self.low <= remainder <= self.high:
            return False
        if self.sums is None:
            return True
        return self.sums[bisect_left(self.sums, remainder - self.tolerance)] <= remainder + self.tolerance

    def with_amount(self, amount: int) -> "_ReachableSums":
        """The reachable sums once an item with this amount may be added too."""
        sums = None
        if self.sums and len(self.sums) <= _MAX_LISTED_SUMS:
            sums = sorted({*self.sums, *[subtotal + amount for subtotal in self.sums]})
        return _ReachableSums(self.low + min(amount, 0), self.high + max(amount, 0), sums, self.tolerance)


def _reachable_sums(
    choices: list[tuple[int, tuple[int, ...]]], tolerance: int
) -> list[dict[int, _ReachableSums]]:
    """For each item and each class that it may take, the sums that the items after it can add."""
    nothing = _ReachableSums(-tolerance, tolerance, [0], tolerance)
    current: dict[int, _ReachableSums] = {}
    reaches = []
    for amount, columns in reversed(choices):
        reaches.append({column: current.get(column, nothing) for column in columns})
        current |= {column: reach.with_amount(amount) for column, reach in reaches[-1].items()}
    return reaches[::-1]


def _advance(
    nodes: dict[_Node, int], amount: int, reach: dict[int, _ReachableSums]
) -> tuple[dict[_Node, int], list[Edge]]:
    """The next layer's nodes and the edges to them, for an item with this amount."""
    following: dict[_Node, int] = {}
    edges = []
    for node, number in nodes.items():
        needing_item = [column for column, later in reach.items() if not later.covers(node[column])]
        for column in (needing_item or reach) if len(needing_item) < 2 else ():
            if reach[column].covers(remainder := node[column] - amount):
                target = (*node[:column], remainder, *node[column + 1 : -1], node[-1] & ~(1 << column))
                edges.append((number, column, following.setdefault(target, len(following))))
    return following, edges


def _without_dead_ends(
    allowed: Flags, items: list[int], layers: list[list[Edge]], end_weights: dict[int, float]
) -> Trellis:
    """The trellis with only the edges that lead to an end node."""
    alive = set(end_weights)
    for depth in reversed(range(len(layers))):
        layers[depth] = [edge for edge in layers[depth] if edge[2] in alive]
        alive = {node for node, _, _ in layers[depth]}
        allowed[items[depth], list({column for _, column, _ in layers[depth]})] = True
    return Trellis(allowed, items, layers, end_weights)


def _log2_assignments(choices: list[tuple[int, tuple[int, ...]]]) -> float:
    """The logarithm of the number of assignments, counting equal items as one group."""
    return sum(
        math.log2(math.comb(count + len(columns) - 1, count))
        for (_, columns), count in Counter(choices).items()
    )


def _rescaled(weights: dict[int, float]) -> dict[int, float]:
    """Rescale weights so that long products of small odds do not underflow."""
    largest = max(weights.values())
    if largest > 1e-30 and largest < 1e30:
        return weights
    return {node: weight / largest + 1e-200 for node, weight in weights.items()}
