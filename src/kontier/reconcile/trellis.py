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

_MOST_BITS = 44
_MOST_LISTED_SUMS = 1024

Edge = tuple[int, int, int]
"""A node, the class that the layer's item goes to, and the node in the next layer."""

_Node = tuple[int, ...]


@dataclass(frozen=True, slots=True, eq=False)
class Trellis:
    """The graph for the items with a choice; `allowed` holds exactly the choices that some path makes."""

    allowed: Flags
    items: list[int]
    layers: list[list[Edge]]
    ends: dict[int, float]

    def weigh(self, odds: Floats) -> tuple[Floats, Integers]:
        """Each item's probabilities given the totals, and the most probable assignment."""
        probabilities = self.allowed.astype(np.float64)
        assignment = self.allowed @ np.arange(self.allowed.shape[1])
        rows = odds[self.items].tolist()
        onward, best = self._look_back(rows)
        reached, path = {0: 1.0}, 0
        for item, edges, row, after, steps in zip(self.items, self.layers, rows, onward, best, strict=True):
            mass = [0.0] * len(row)
            following = dict.fromkeys(after, 0.0)
            for node, column, target in edges:
                weight = reached[node] * row[column]
                following[target] += weight
                mass[column] += weight * after[target]
            probabilities[item] = mass
            reached = _scaled(following)
            assignment[item], path = steps[path]
        return probabilities / probabilities.sum(axis=1, keepdims=True), assignment

    def any_path(self) -> list[int]:
        """One assignment that adds up."""
        assignment: list[int] = self.weigh(np.ones(self.allowed.shape))[1].tolist()
        return assignment

    def _look_back(
        self, rows: list[list[float]]
    ) -> tuple[list[dict[int, float]], list[dict[int, tuple[int, int]]]]:
        """Per layer: the weight of all ways on from each target, and the best step from each node."""
        onward, best = [], []
        sums = peaks = self.ends
        for edges, row in zip(self.layers[::-1], rows[::-1], strict=True):
            onward.append(sums)
            total: dict[int, float] = {}
            peak: dict[int, float] = {}
            steps = {}
            for node, column, target in edges:
                total[node] = total.get(node, 0.0) + row[column] * sums[target]
                if (weight := row[column] * peaks[target]) > peak.get(node, -1.0):
                    peak[node], steps[node] = weight, (column, target)
            best.append(steps)
            sums, peaks = _scaled(total), _scaled(peak)
        return onward[::-1], best[::-1]


def build(knapsack: Knapsack, allowed: Flags, work: int) -> Trellis | None:
    """The trellis, or None if it takes more than `work` steps. Without `ends`, nothing fits."""
    amounts, tolerance = knapsack.amounts.tolist(), knapsack.tolerance
    settled = allowed.sum(axis=1) == 1
    items = sorted((~settled).nonzero()[0].tolist(), key=lambda item: (-abs(amounts[item]), amounts[item]))
    choices = [(amounts[item], tuple(allowed[item].nonzero()[0].tolist())) for item in items]
    if _bits(choices) > _MOST_BITS:
        return None
    left = knapsack.totals - knapsack.amounts[settled] @ allowed[settled]
    # A node's last entry has a bit for each class that is still empty and may stay so.
    empty = ((np.abs(knapsack.totals) <= tolerance) & ~allowed[settled].any(axis=0)).nonzero()[0].tolist()
    nodes: dict[_Node, int] = {(*left.tolist(), sum(1 << column for column in empty)): 0}
    layers = []
    for (amount, columns), reach in zip(choices, _reaches(choices, tolerance), strict=True):
        work -= len(nodes) * len(columns)
        if work < 0:
            return None
        nodes, edges = _advance(nodes, amount, reach)
        layers.append(edges)
    ends = {
        number: knapsack.empty_weight ** node[-1].bit_count()
        for node, number in nodes.items()
        if all(abs(rest) <= tolerance for rest in node[:-1])
    }
    return _without_dead_ends(allowed & settled[:, None], items, layers, ends)


@dataclass(frozen=True, slots=True)
class _Reach:
    """What the later items can add to one class: bounds, and all the sums while they are few."""

    low: int
    high: int
    sums: list[int] | None
    tolerance: int

    def covers(self, rest: int) -> bool:
        if not self.low <= rest <= self.high:
            return False
        if self.sums is None:
            return True
        return self.sums[bisect_left(self.sums, rest - self.tolerance)] <= rest + self.tolerance

    def with_amount(self, amount: int) -> "_Reach":
        sums = None
        if self.sums and len(self.sums) <= _MOST_LISTED_SUMS:
            sums = sorted({*self.sums, *[each + amount for each in self.sums]})
        return _Reach(self.low + min(amount, 0), self.high + max(amount, 0), sums, self.tolerance)


def _reaches(choices: list[tuple[int, tuple[int, ...]]], tolerance: int) -> list[dict[int, _Reach]]:
    """For each item, the reach of the items after it in each class that it may take."""
    nothing = _Reach(-tolerance, tolerance, [0], tolerance)
    current: dict[int, _Reach] = {}
    reaches = []
    for amount, columns in reversed(choices):
        reaches.append({column: current.get(column, nothing) for column in columns})
        current |= {column: reach.with_amount(amount) for column, reach in reaches[-1].items()}
    return reaches[::-1]


def _advance(
    nodes: dict[_Node, int], amount: int, reach: dict[int, _Reach]
) -> tuple[dict[_Node, int], list[Edge]]:
    following: dict[_Node, int] = {}
    edges = []
    for node, number in nodes.items():
        needy = [column for column, later in reach.items() if not later.covers(node[column])]
        for column in (needy or reach) if len(needy) < 2 else ():
            if reach[column].covers(rest := node[column] - amount):
                target = (*node[:column], rest, *node[column + 1 : -1], node[-1] & ~(1 << column))
                edges.append((number, column, following.setdefault(target, len(following))))
    return following, edges


def _without_dead_ends(
    allowed: Flags, items: list[int], layers: list[list[Edge]], ends: dict[int, float]
) -> Trellis:
    alive = set(ends)
    for depth in reversed(range(len(layers))):
        layers[depth] = [edge for edge in layers[depth] if edge[2] in alive]
        alive = {node for node, _, _ in layers[depth]}
        allowed[items[depth], list({column for _, column, _ in layers[depth]})] = True
    return Trellis(allowed, items, layers, ends)


def _bits(choices: list[tuple[int, tuple[int, ...]]]) -> float:
    """The logarithm of the number of assignments, counting equal items as one group."""
    return sum(
        math.log2(math.comb(count + len(columns) - 1, count))
        for (_, columns), count in Counter(choices).items()
    )


def _scaled(weights: dict[int, float]) -> dict[int, float]:
    """Keep long products of small odds away from zero."""
    largest = max(weights.values())
    if largest > 1e-30 and largest < 1e30:
        return weights
    return {node: weight / largest + 1e-200 for node, weight in weights.items()}
