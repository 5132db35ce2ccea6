"""A* search for the fewest label changes that make the totals fit, as in Panichi and Lazzeri.

The heuristic is ceil(e / 2) for e missed totals, since one change can mend at most two.
"""

from collections.abc import Iterator, Mapping, Sequence
from heapq import heappop, heappush

from kontier.domain.problems import InputError
from kontier.reconcile.knapsack import Knapsack
from kontier.reconcile.solver import pinned_choices

DEFAULT_LIMIT = 800_000
"""Nodes generated per invoice: about half a second's work."""

_LabelChanges = tuple[tuple[int, int], ...]
"""Pairs of an item and its new label."""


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
        raise InputError("solver.invalid_labels")
    if not knapsack.balanced:
        return None
    start = [pinned.get(item, label) for item, label in enumerate(labels)]
    unpinned = [item for item in range(len(start)) if item not in pinned]
    start_gaps = list(totals)
    for amount, label in zip(amounts, start, strict=True):
        start_gaps[label] -= amount
    # A node is its parent's changes plus one. Among equal estimates the deeper node goes first.
    frontier: list[tuple[int, int, int, _LabelChanges, int, int]] = [(0, 0, 0, (), -1, -1)]
    closed = set()
    generated = 0
    while frontier:
        *_, parent_changes, item, label = heappop(frontier)
        changes = tuple(sorted((*parent_changes, (item, label)))) if item >= 0 else ()
        if changes in closed:
            continue
        closed.add(changes)
        state, gaps = _apply_changes(changes, amounts, start, start_gaps)
        if all(abs(gap) <= tolerance for gap in gaps):
            return state
        if generated >= limit:
            return None
        depth = len(changes) + 1
        unchanged = [item for item in unpinned if state[item] == start[item]]
        for item, label, errors in _possible_moves(unchanged, amounts, state, gaps, tolerance):
            generated += 1
            heappush(frontier, (depth + (errors + 1) // 2, -depth, generated, changes, item, label))
    return None


def _possible_moves(
    items: list[int], amounts: Sequence[int], labels: list[int], gaps: list[int], tolerance: int
) -> Iterator[tuple[int, int, int]]:
    """Each item with each other label, and the number of totals that would then be missed."""
    missed = [abs(gap) > tolerance for gap in gaps]
    errors = sum(missed)
    for item in items:
        amount, old_label = amounts[item], labels[item]
        errors_without_item = errors - missed[old_label] + (abs(gaps[old_label] + amount) > tolerance)
        for label, gap in enumerate(gaps):
            if label != old_label:
                yield item, label, errors_without_item - missed[label] + (abs(gap - amount) > tolerance)


def _apply_changes(
    changes: _LabelChanges, amounts: Sequence[int], labels: list[int], gaps: list[int]
) -> tuple[list[int], list[int]]:
    """The labels after these changes, and what each total then lacks."""
    labels, gaps = labels.copy(), gaps.copy()
    for item, label in changes:
        gaps[labels[item]] += amounts[item]
        gaps[label] -= amounts[item]
        labels[item] = label
    return labels, gaps
