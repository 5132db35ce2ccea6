"""Which items make up a total? Many such questions at once, answered by meeting in the middle.

Each question starts from its most probable subset. The items are dealt into two halves, the most probable
changes within each half are listed, and the two lists are joined on their sums. Lists of a thousand thus
cover a million subsets, however large the amounts. What they leave out is estimated by a normal density,
so a match that chance would also produce counts for little.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from kontier.reconcile.knapsack import LARGEST_SUM, Flags, Floats, Integers

Masks = NDArray[np.uint64]

ABSENT = -1e3
"""The log-odds of an item that cannot be in the subset."""

_SLOTS = 64
_TINY = 1e-12
_BITS = np.uint64(1) << np.arange(_SLOTS, dtype=np.uint64)


@dataclass(frozen=True, slots=True, eq=False)
class Subsets:
    """A row per question: each item's log-odds given the total, and one subset that meets it, if `found`.

    `share` is that subset's probability among all that meet the total, and `listed` the share of those
    that were seen rather than estimated.
    """

    log_odds: Floats
    chosen: Flags
    found: Flags
    share: Floats
    listed: Floats


@dataclass(frozen=True, slots=True, eq=False)
class _Changes:
    """Two rows per question, one for each half: its cheapest single changes, in rising order of cost."""

    item: Integers
    cost: Floats
    step: Integers
    needs: Masks
    bars: Masks


def search(
    amounts: Integers,
    log_odds: Floats,
    totals: Integers,
    tolerance: int,
    lengths: Integers,
) -> Subsets:
    """Answer one question per row of `log_odds`, with lists of about `lengths`."""
    present = log_odds > ABSENT
    tilted = _tilt(amounts, log_odds, totals)
    group, rank, size = _groups(amounts, tilted)
    # Equal items are only counted: the r-th joins after the one before, at the binomial's odds.
    steps = tilted + np.log((size - rank) / (rank + 1))
    start = steps > 0
    changes = _changes(amounts, steps, present, group, rank)
    half, cost, key, mask = _list(changes, totals - start @ amounts, tolerance, lengths)
    weight = np.exp(-cost)
    base = np.exp((np.where(start, steps, 0) - np.logaddexp(0, tilted)).sum(1))
    mass = np.bincount(half, weight, 2 * len(totals)).reshape(-1, 2).prod(axis=1) / (2 * tolerance + 1)
    unlisted = np.clip(1 - base * mass, _TINY, 1)
    half, weight, mask, meeting, joint = _join(half, weight, key, mask)
    joint *= base[half >> 1]
    matched = np.bincount(half >> 1, joint, len(totals)) / 2

    changed = _per_item(changes, half, mask, joint, log_odds.shape)
    inside = np.where(start, matched[:, None] - changed, changed)
    inside = np.bincount(group.ravel(), inside.ravel(), group.size)[group] / size
    outside = np.maximum(matched[:, None] - inside, 0)
    joins = _sigmoid(tilted)
    chance = _density(amounts, joins, present, unlisted, tolerance)[:, None]
    rest = unlisted[:, None]
    inside = np.maximum(inside, 0) + chance * _unlisted_share(joins, rest)
    outside += chance * _unlisted_share(_sigmoid(-tilted), rest)

    picked = _pick(half, weight, meeting)
    turned = _per_item(changes, half[picked], mask[picked], np.ones(len(picked)), log_odds.shape) > 0
    share = np.zeros(len(totals))
    share[half[picked[::2]] >> 1] = weight[picked[::2]] * weight[picked[1::2]]
    everything = matched + chance[:, 0] * unlisted
    return Subsets(
        np.where(present, np.log(inside + 1e-300) - np.log(outside + 1e-300), ABSENT),
        start ^ turned,
        matched > 0,
        share * base / everything,
        matched / everything,
    )


def _sigmoid(values: Floats) -> Floats:
    chances: Floats = 1 / (1 + np.exp(-np.clip(values, -60, 60)))
    return chances


def _unlisted_share(prior: Floats, unlisted: Floats) -> Floats:
    """How much of the unlisted weight may have an item on one side; all of it, if that side is rare."""
    return np.where(prior < 0.5, np.minimum(prior, unlisted), prior * unlisted)


def _tilt(amounts: Integers, log_odds: Floats, totals: Integers) -> Floats:
    """Lean each row by amount until its expected sum is the total; subsets of one sum keep their odds."""
    sizes = amounts.astype(np.float64)
    slope = np.zeros(len(totals))
    low, high = np.full(len(totals), -np.inf), np.full(len(totals), np.inf)
    present = log_odds > ABSENT
    for _ in range(8):
        joins = _sigmoid(log_odds + slope[:, None] * sizes) * present
        gap, variance = totals - joins @ sizes, (joins * (1 - joins)) @ sizes**2 + 1
        far = gap**2 > variance / 4
        if not far.any():
            break
        low, high = np.where(gap > 0, slope, low), np.where(gap > 0, high, slope)
        typical = ((joins * (1 - joins)) @ np.abs(sizes) ** 3 + 1) / variance
        moved = slope + np.sign(gap) * np.log1p(np.abs(gap) * typical / variance) / typical
        outside = (moved < low) | (moved > high)
        moved[outside] = (low[outside] + high[outside]) / 2
        slope = np.where(far, moved, slope)
    return np.where(present, np.clip(log_odds + slope[:, None] * sizes, ABSENT / 2, -ABSENT / 2), ABSENT)


def _groups(amounts: Integers, log_odds: Floats) -> tuple[Integers, Integers, Integers]:
    """For each cell: the first cell of its row with equal amount and odds, its rank and their number."""
    group, rank = np.arange(log_odds.size), np.zeros(log_odds.size, np.int64)
    _, amount, count = np.unique(amounts, return_inverse=True, return_counts=True)
    cells = ((count[amount] > 1) & (log_odds > ABSENT)).ravel().nonzero()[0]
    if len(cells):
        row, item = np.divmod(cells, len(amounts))
        keys = np.stack([log_odds.ravel()[cells].round(6), amount[item], row])
        order = np.lexsort(keys)
        opens = np.concatenate([[True], (keys[:, order[1:]] != keys[:, order[:-1]]).any(axis=0)])
        first = np.maximum.accumulate(np.where(opens, np.arange(len(cells)), 0))
        group[cells[order]], rank[cells[order]] = cells[order[first]], np.arange(len(cells)) - first
    size = np.bincount(group)[group]
    return group.reshape(log_odds.shape), rank.reshape(log_odds.shape), size.reshape(log_odds.shape)


def _changes(amounts: Integers, steps: Floats, present: Flags, group: Integers, rank: Integers) -> _Changes:
    questions, items = steps.shape
    cost = np.where(present, np.abs(steps), np.inf)
    cheapest = np.full(group.size, np.inf)
    np.minimum.at(cheapest, group.ravel(), cost.ravel())
    place = cheapest.reshape(cost.shape).argsort(axis=1, kind="stable").argsort(axis=1)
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
    return _Changes(item, halves[row, item], step, needs, bars)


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


def _list(
    changes: _Changes, gaps: Integers, tolerance: int, lengths: Integers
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


def _join(
    half: Integers, weight: Floats, key: Integers, mask: Masks
) -> tuple[Integers, Floats, Masks, Integers, Floats]:
    """Keep the entries whose sum the other half has too; number those meetings and weigh each entry's."""
    order = key.argsort()
    ordered = key[order]
    repeated = ordered[1:] == ordered[:-1]
    order = np.sort(order[np.concatenate([repeated, [False]]) | np.concatenate([[False], repeated])])
    half, weight, mask = half[order], weight[order], mask[order]
    sums, meeting = np.unique(key[order], return_inverse=True)
    sides = np.bincount(2 * meeting + (half & 1), weight, 2 * len(sums))
    joint = weight * sides[2 * meeting + 1 - (half & 1)]
    kept = joint > 0
    return half[kept], weight[kept], mask[kept], meeting[kept], joint[kept]


def _per_item(
    changes: _Changes, half: Integers, mask: Masks, weight: Floats, shape: tuple[int, ...]
) -> Floats:
    """Sum the weights of the entries that change each item."""
    bits = np.unpackbits(mask.astype("<u8").view(np.uint8), bitorder="little").view(bool)
    entry, slot = np.divmod(bits.nonzero()[0], _SLOTS)
    cell = (half[entry] >> 1) * shape[1] + changes.item[half[entry], slot]
    return np.bincount(cell, weight[entry], shape[0] * shape[1]).reshape(shape).astype(np.float64)


def _density(amounts: Integers, joins: Floats, present: Flags, unlisted: Floats, tolerance: int) -> Floats:
    """The chance that an unlisted subset meets the total."""
    variance = (joins * (1 - joins) * present) @ amounts.astype(np.float64) ** 2 / unlisted
    variance = np.minimum(variance, present @ amounts.astype(np.float64) ** 2 / 4)
    width = max(int(np.gcd.reduce(amounts)), 2 * tolerance + 1)
    density: Floats = width / np.sqrt(2 * np.pi * variance + width**2)
    return density


def _pick(half: Integers, weight: Floats, meeting: Integers) -> Integers:
    """For each question with a match, its most probable pair of entries: first half, then second half."""
    side = 2 * meeting + (half & 1)
    order = np.lexsort((-weight, side))
    pairs = order[np.diff(side[order], prepend=-1) > 0].reshape(-1, 2)
    pairs = pairs[np.lexsort((-weight[pairs].prod(axis=1), half[pairs[:, 0]]))]
    return pairs[np.diff(half[pairs[:, 0]], prepend=-1) > 0].ravel()
