"""Listing the most probable ways to change a subset, in two halves whose sums can then be joined."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from kontier.reconcile.knapsack import LARGEST_SUM, Flags, Floats, Integers

Masks = NDArray[np.uint64]

_MAX_CHANGES_PER_HALF = 64
_BITS = np.uint64(1) << np.arange(_MAX_CHANGES_PER_HALF, dtype=np.uint64)


@dataclass(frozen=True, slots=True, eq=False)
class SubsetChanges:
    """The cheapest single changes to a subset, in rising order of cost; a row for each half of each query.

    A change puts an `item` in or takes it out, and moves the half's sum by `step`. Its `cost` is the log-odds
    that it loses. Among equal items a change `requires` the earlier changes in its direction and `excludes`
    the opposite ones; both hold a bit per column.
    """

    item: Integers
    cost: Floats
    step: Integers
    requires: Masks
    excludes: Masks


def cheapest_changes(
    amounts: Integers, join_log_odds: Floats, present: Flags, group: Integers, rank: Integers
) -> SubsetChanges:
    """Divide the items into two halves of similar change costs, keeping equal items together."""
    queries, items = join_log_odds.shape
    cost = np.where(present, np.abs(join_log_odds), np.inf)
    group_cost = np.full(group.size, np.inf)
    np.minimum.at(group_cost, group.ravel(), cost.ravel())
    cost_rank = group_cost.reshape(cost.shape).argsort(axis=1, kind="stable").argsort(axis=1)
    in_second_half = (cost_rank.ravel()[group] & 1).astype(bool)
    halves = np.stack(
        [np.where(in_second_half, np.inf, cost), np.where(in_second_half, cost, np.inf)], axis=1
    ).reshape(-1, items)
    width = min(_MAX_CHANGES_PER_HALF, max(int(np.isfinite(halves).sum(axis=1).max()), 1))
    item = halves.argsort(axis=1, kind="stable")[:, :width]
    row = np.arange(2 * queries)[:, None]
    leaves = join_log_odds[row >> 1, item] > 0
    requires = excludes = np.zeros(item.shape, np.uint64)
    if rank.any():
        groups = group[row >> 1, item]
        earlier_equal = (groups[:, :, None] == groups[:, None, :]) & np.tri(width, k=-1, dtype=bool)
        same_direction = leaves[:, :, None] == leaves[:, None, :]
        requires = (earlier_equal & same_direction) @ _BITS[:width]
        excludes = (earlier_equal & ~same_direction) @ _BITS[:width]
    step = np.where(leaves ^ (row & 1 == 1), -amounts[item], amounts[item])
    return SubsetChanges(item, halves[row, item], step, requires, excludes)


def _cost_budgets(costs: Floats, lengths: Integers) -> Floats:
    """For each half, the cost below which about `lengths` sets of changes lie (a saddle-point estimate)."""
    low, high = np.full(len(costs), -3.0), np.full(len(costs), 5.0)
    log_lengths = np.log(lengths)
    for _ in range(8):
        middle = (low + high) / 2
        scaled = np.minimum(costs * np.exp(middle)[:, None], 50)
        odds = np.exp(-scaled)
        mean = scaled * odds / (1 + odds)
        variance = (mean * scaled / (1 + odds)).sum(axis=1)
        too_many = (mean + np.log1p(odds)).sum(axis=1) - np.log1p(2 * np.pi * variance) / 2 > log_lengths
        low, high = np.where(too_many, middle, low), np.where(too_many, high, middle)
    budgets: Floats = mean.sum(axis=1) / np.exp(middle)
    return np.where(np.isfinite(costs).sum(axis=1) <= np.log2(lengths), 40, np.minimum(budgets, 40))


def list_change_sets(
    changes: SubsetChanges, gaps: Integers, tolerance: int, lengths: Integers
) -> tuple[Integers, Floats, Integers, Masks]:
    """All sets of changes within each half's budget: half, cost, the sum to meet on, and a bit per change."""
    halves, width = changes.cost.shape
    # A small rising surcharge breaks ties, which would let a list jump far past its length.
    price = changes.cost + np.linspace(0.05, 0.3, _MAX_CHANGES_PER_HALF)[:width]
    has_equal_items = bool(changes.requires.any() or changes.excludes.any())
    full_price = price
    if has_equal_items:
        needed = changes.requires[:, :, None] & _BITS[:width] > 0
        full_price = price + (needed * np.minimum(price, 50)[:, None, :]).sum(axis=2)
    budget = _cost_budgets(full_price, np.repeat(lengths, 2))
    sorted_prices = (np.minimum(price, 50) + 100 * np.arange(halves)[:, None]).ravel()
    prices, costs, steps = price.ravel(), changes.cost.ravel(), changes.step.ravel()
    offsets = np.arange(-tolerance, tolerance + 1)
    half = np.concatenate([np.repeat(np.arange(0, halves, 2), len(offsets)), np.arange(1, halves, 2)])
    key = np.concatenate([np.tile(offsets, halves // 2), gaps]) + (half >> 1) * 4 * LARGEST_SUM
    cost, mask = np.zeros(len(half)), np.zeros(len(half), np.uint64)
    budget_left, first = budget[half] + 100 * half, half * width
    levels = []
    while len(half):
        levels.append((half, cost, key, mask))
        count = np.maximum(sorted_prices.searchsorted(budget_left) - first, 0)
        parent = np.repeat(np.arange(len(half)), count)
        slot = np.arange(len(parent)) + (first - count.cumsum() + count)[parent]
        mask = mask[parent]
        if has_equal_items:
            requires = changes.requires.ravel()[slot]
            valid = (mask & (requires | changes.excludes.ravel()[slot]) == requires).nonzero()[0]
            parent, slot, mask = parent[valid], slot[valid], mask[valid]
        half = half[parent]
        cost, key, mask = (
            cost[parent] + costs[slot],
            key[parent] + steps[slot],
            mask | _BITS[slot - half * width],
        )
        budget_left, first = budget_left[parent] - prices[slot], slot + 1
    half, cost, key, mask = map(np.concatenate, zip(*levels, strict=True))
    return half, cost, key, mask


def sum_weights_by_item(
    changes: SubsetChanges, half: Integers, mask: Masks, weight: Floats, shape: tuple[int, ...]
) -> Floats:
    """Sum the weights of the entries that change each item."""
    bits = np.unpackbits(mask.astype("<u8").view(np.uint8), bitorder="little").view(bool)
    entry, slot = np.divmod(bits.nonzero()[0], _MAX_CHANGES_PER_HALF)
    cell = (half[entry] >> 1) * shape[1] + changes.item[half[entry], slot]
    return np.bincount(cell, weight[entry], shape[0] * shape[1]).reshape(shape).astype(np.float64)
