"""The paper's validation of pseudo-labels: A* over changes of one label, with the heuristic ceil(e / 2)."""

from collections.abc import Iterator, Mapping, Sequence
from heapq import heappop, heappush

from kontier.domain.problems import InputError
from kontier.reconcile.knapsack import Knapsack
from kontier.reconcile.solver import pinned_choices

DEFAULT_LIMIT = 800_000
"""Nodes generated per invoice: about half a second's work."""

_Changes = tuple[tuple[int, int], ...]


def astar(
    amounts: Sequence[int],
    totals: Sequence[int],
    labels: Sequence[int],
    *,
    tolerance: int = 0,
    pinned: Mapping[int, int] | None = None,
    limit: int = DEFAULT_LIMIT,
) -> list[int] | None:
    """The assignment that adds up with the fewest changes to `labels`; None if `limit` nodes show none."""
    knapsack, pinned = Knapsack.of(amounts, totals, tolerance), pinned or {}
    pinned_choices(knapsack, pinned)
    if len(labels) != len(amounts) or not all(0 <= label < len(totals) for label in labels):
        raise InputError("The labels do not fit the problem.", "Give each item a class, counted from 0.")
    if not knapsack.balanced:
        return None
    start = [pinned.get(item, label) for item, label in enumerate(labels)]
    free = [item for item in range(len(start)) if item not in pinned]
    start_gaps = list(totals)
    for amount, label in zip(amounts, start, strict=True):
        start_gaps[label] -= amount
    # A node is its parent's changes plus one. Among equal estimates the deeper node goes first.
    frontier: list[tuple[int, int, int, _Changes, int, int]] = [(0, 0, 0, (), -1, -1)]
    closed = set()
    generated = 0
    while frontier:
        *_, earlier, item, label = heappop(frontier)
        changes = tuple(sorted((*earlier, (item, label)))) if item >= 0 else ()
        if changes in closed:
            continue
        closed.add(changes)
        state, gaps = _apply(changes, amounts, start, start_gaps)
        if all(abs(gap) <= tolerance for gap in gaps):
            return state
        if generated >= limit:
            return None
        depth = len(changes) + 1
        unchanged = [item for item in free if state[item] == start[item]]
        for item, label, errors in _moves(unchanged, amounts, state, gaps, tolerance):
            generated += 1
            heappush(frontier, (depth + (errors + 1) // 2, -depth, generated, changes, item, label))
    return None


def _moves(
    items: list[int], amounts: Sequence[int], labels: list[int], gaps: list[int], tolerance: int
) -> Iterator[tuple[int, int, int]]:
    """Each item with each other label, and the number of totals that would then be missed."""
    missed = [abs(gap) > tolerance for gap in gaps]
    errors = sum(missed)
    for item in items:
        amount, old = amounts[item], labels[item]
        without = errors - missed[old] + (abs(gaps[old] + amount) > tolerance)
        for label, gap in enumerate(gaps):
            if label != old:
                yield item, label, without - missed[label] + (abs(gap - amount) > tolerance)


def _apply(
    changes: _Changes, amounts: Sequence[int], labels: list[int], gaps: list[int]
) -> tuple[list[int], list[int]]:
    labels, gaps = labels.copy(), gaps.copy()
    for item, label in changes:
        gaps[labels[item]] += amounts[item]
        gaps[label] -= amounts[item]
        labels[item] = label
    return labels, gaps
