"""Listing the most probable ways to change a subset, in two halves whose sums can then be joined."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from kontier.reconcile.knapsack import LARGEST_SUM, Flags, Floats, Integers

Masks = NDArray[np.uint64]

_SLOTS = 64
_BITS = np.uint64(1) << np.arange(_SLOTS, dtype=np.uint64)


@dataclass(frozen=True, slots=True, eq=False)
class Changes:
    """Two rows per question, one for each half: its cheapest single changes, in rising order of cost.

    A change puts an `item` in or takes it out, and moves the half's sum by `step`. Among equal items it
    `needs` the earlier changes in its direction, and `bars` those in the other; both are a bit per column.
    """

    item: Integers
    cost: Floats
    step: Integers
    needs: Masks
    bars: Masks


def cheapest_changes(
    amounts: Integers, steps: Floats, present: Flags, group: Integers, rank: Integers
) -> Changes:
    """Deal the items into halves by the cost of changing them, keeping equal items together."""
    questions, items = steps.shape
    cost = np.where(present, np.abs(steps), np.inf)
    least = np.full(group.size, np.inf)
    np.minimum.at(least, group.ravel(), cost.ravel())
    place = least.reshape(cost.shape).argsort(axis=1, kind="stable").argsort(axis=1)
    side = (place.ravel()[group] & 1).astype(bool)
    halves = np.stack([np.where(side, np.inf, cost), np.where(side, cost, np.inf)], axis=1).reshape(-1, items)
    width = min(_SLOTS, max(int(np.isfinite(halves).sum(axis=1).max()), 1))
    item = halves.argsort(axis=1, kind="stable")[:, :width]
    row = np.arange(2 * questions)[:, None]
    leaves = steps[row >> 1, item] > 0
    needs = bars = np.zeros(item.shape, np.uint64)
    if rank.any():
        groups = group[row >> 1, item]
        kin = (groups[:, :, None] == groups[:, None, :]) & np.tri(width, k=-1, dtype=bool)
        alike = leaves[:, :, None] == leaves[:, None, :]
        needs, bars = (kin & alike) @ _BITS[:width], (kin & ~alike) @ _BITS[:width]
    step = np.where(leaves ^ (row & 1 == 1), -amounts[item], amounts[item])
    return Changes(item, halves[row, item], step, needs, bars)


def _budgets(costs: Floats, lengths: Integers) -> Floats:
    """For each half, the cost below which about `lengths` sets of changes lie (a saddle-point estimate)."""
    low, high = np.full(len(costs), -3.0), np.full(len(costs), 5.0)
    wanted = np.log(lengths)
    for _ in range(8):
        middle = (low + high) / 2
        scaled = np.minimum(costs * np.exp(middle)[:, None], 50)
        odds = np.exp(-scaled)
        mean = scaled * odds / (1 + odds)
        spread = (mean * scaled / (1 + odds)).sum(axis=1)
        many = (mean + np.log1p(odds)).sum(axis=1) - np.log1p(2 * np.pi * spread) / 2 > wanted
        low, high = np.where(many, middle, low), np.where(many, high, middle)
    budgets: Floats = mean.sum(axis=1) / np.exp(middle)
    return np.where(np.isfinite(costs).sum(axis=1) <= np.log2(lengths), 40, np.minimum(budgets, 40))


def combinations(
    changes: Changes, gaps: Integers, tolerance: int, lengths: Integers
) -> tuple[Integers, Floats, Integers, Masks]:
    """All sets of changes within each half's budget: half, cost, the sum to meet on, and a bit per change."""
    halves, width = changes.cost.shape
    # A small rising surcharge breaks ties, which would let a list jump far past its length.
    price = changes.cost + np.linspace(0.05, 0.3, _SLOTS)[:width]
    chained = bool(changes.needs.any() or changes.bars.any())
    whole = price
    if chained:
        needed = changes.needs[:, :, None] & _BITS[:width] > 0
        whole = price + (needed * np.minimum(price, 50)[:, None, :]).sum(axis=2)
    budget = _budgets(whole, np.repeat(lengths, 2))
    ladder = (np.minimum(price, 50) + 100 * np.arange(halves)[:, None]).ravel()
    prices, costs, steps = price.ravel(), changes.cost.ravel(), changes.step.ravel()
    offsets = np.arange(-tolerance, tolerance + 1)
    half = np.concatenate([np.repeat(np.arange(0, halves, 2), len(offsets)), np.arange(1, halves, 2)])
    key = np.concatenate([np.tile(offsets, halves // 2), gaps]) + (half >> 1) * 4 * LARGEST_SUM
    cost, mask = np.zeros(len(half)), np.zeros(len(half), np.uint64)
    room, first = budget[half] + 100 * half, half * width
    levels = []
    while len(half):
        levels.append((half, cost, key, mask))
        count = np.maximum(ladder.searchsorted(room) - first, 0)
        parent = np.repeat(np.arange(len(half)), count)
        slot = np.arange(len(parent)) + (first - count.cumsum() + count)[parent]
        mask = mask[parent]
        if chained:
            needs = changes.needs.ravel()[slot]
            valid = (mask & (needs | changes.bars.ravel()[slot]) == needs).nonzero()[0]
            parent, slot, mask = parent[valid], slot[valid], mask[valid]
        half = half[parent]
        cost, key, mask = (
            cost[parent] + costs[slot],
            key[parent] + steps[slot],
            mask | _BITS[slot - half * width],
        )
        room, first = room[parent] - prices[slot], slot + 1
    half, cost, key, mask = map(np.concatenate, zip(*levels, strict=True))
    return half, cost, key, mask


def per_item(changes: Changes, half: Integers, mask: Masks, weight: Floats, shape: tuple[int, ...]) -> Floats:
    """Sum the weights of the entries that change each item."""
    bits = np.unpackbits(mask.astype("<u8").view(np.uint8), bitorder="little").view(bool)
    entry, slot = np.divmod(bits.nonzero()[0], _SLOTS)
    cell = (half[entry] >> 1) * shape[1] + changes.item[half[entry], slot]
    return np.bincount(cell, weight[entry], shape[0] * shape[1]).reshape(shape).astype(np.float64)
