"""Weighted subset sum by meeting in the middle, for many queries at once.

A query asks which items make up a total. It starts from its most probable subset. The items are divided into
two halves, the most probable changes within each half are listed, and the two lists are joined on their sums.
Lists of a thousand thus cover a million subsets, however large the amounts. What they leave out is estimated
by a normal density, so a match that chance would also produce counts for little.
"""

from dataclasses import dataclass

import numpy as np

from kontier.reconcile.knapsack import Flags, Floats, Integers
from kontier.reconcile.subset_changes import Masks, cheapest_changes, list_change_sets, sum_weights_by_item

ABSENT = -1e3
"""The log-odds of an item that cannot be in the subset."""

_MAX_ENTRIES = 2_000_000
_TINY = 1e-12


@dataclass(frozen=True, slots=True, eq=False)
class SubsetSumResults:
    """A row per query: each item's log-odds given the total, and a `chosen` subset if it `has_match`.

    `subset_probability` is that subset's probability among all that meet the total.
    """

    log_odds: Floats
    chosen: Flags
    has_match: Flags
    subset_probability: Floats


def search_subsets(
    amounts: Integers, log_odds: Floats, totals: Integers, tolerance: int, lengths: Integers
) -> SubsetSumResults:
    """Answer one query per row of `log_odds`, with lists of about `lengths`."""
    present = log_odds > ABSENT
    tilted = _tilt(amounts, log_odds, totals)
    group, rank, size = _equal_item_groups(amounts, tilted)
    # Equal items are only counted: the r-th joins after the one before, at the binomial's odds.
    join_log_odds = tilted + np.log((size - rank) / (rank + 1))
    start = join_log_odds > 0
    changes = cheapest_changes(amounts, join_log_odds, present, group, rank)
    # The first half is listed once for each sum within the tolerance.
    lengths = np.clip(
        lengths / np.sqrt(2 * tolerance + 1), 4, _MAX_ENTRIES / len(totals) / (tolerance + 1)
    ).astype(np.int64)
    half, cost, key, mask = list_change_sets(changes, totals - start @ amounts, tolerance, lengths)
    weight = np.exp(-cost)  # relative to `base`, the probability of the starting subset
    base = np.exp((np.where(start, join_log_odds, 0) - np.logaddexp(0, tilted)).sum(1))
    mass = np.bincount(half, weight, 2 * len(totals)).reshape(-1, 2).prod(axis=1) / (2 * tolerance + 1)
    unlisted = np.clip(1 - base * mass, _TINY, 1)
    half, weight, mask, sum_number, joint = _join_halves(half, weight, key, mask)
    joint *= base[half >> 1]
    matched = np.bincount(half >> 1, joint, len(totals)) / 2

    changed = sum_weights_by_item(changes, half, mask, joint, log_odds.shape)
    inside = np.where(start, matched[:, None] - changed, changed)
    inside = np.bincount(group.ravel(), inside.ravel(), group.size)[group] / size
    outside = np.maximum(matched[:, None] - inside, 0)
    join_probability = _sigmoid(tilted)
    unlisted_density = _unlisted_density(amounts, join_probability, present, unlisted, tolerance)[:, None]
    rest = unlisted[:, None]
    inside = np.maximum(inside, 0) + unlisted_density * _unlisted_share(join_probability, rest)
    outside += unlisted_density * _unlisted_share(_sigmoid(-tilted), rest)

    picked = _best_pairs(half, weight, sum_number)
    flipped = (
        sum_weights_by_item(changes, half[picked], mask[picked], np.ones(len(picked)), log_odds.shape) > 0
    )
    subset_probability = np.zeros(len(totals))
    subset_probability[half[picked[::2]] >> 1] = weight[picked[::2]] * weight[picked[1::2]]
    total_probability = matched + unlisted_density[:, 0] * unlisted
    return SubsetSumResults(
        np.where(present, np.log(inside + 1e-300) - np.log(outside + 1e-300), ABSENT),
        start ^ flipped,
        matched > 0,
        subset_probability * base / total_probability,
    )


def _sigmoid(values: Floats) -> Floats:
    chances: Floats = 1 / (1 + np.exp(-np.clip(values, -60, 60)))
    return chances


def _unlisted_share(prior: Floats, unlisted: Floats) -> Floats:
    """The part of the unlisted probability in which an item is on one side; all of it for a rare side."""
    return np.where(prior < 0.5, np.minimum(prior, unlisted), prior * unlisted)


def _tilt(amounts: Integers, log_odds: Floats, totals: Integers) -> Floats:
    """Exponential tilting: shift each row's log-odds by amount until its expected sum is the total.

    Subsets with the same sum keep their relative odds.
    """
    sizes = amounts.astype(np.float64)
    slope = np.zeros(len(totals))
    low, high = np.full(len(totals), -np.inf), np.full(len(totals), np.inf)
    present = log_odds > ABSENT
    for _ in range(8):
        join_probability = _sigmoid(log_odds + slope[:, None] * sizes) * present
        gap, variance = (
            totals - join_probability @ sizes,
            (join_probability * (1 - join_probability)) @ sizes**2 + 1,
        )
        far = gap**2 > variance / 4
        if not far.any():
            break
        low, high = np.where(gap > 0, slope, low), np.where(gap > 0, high, slope)
        typical = ((join_probability * (1 - join_probability)) @ np.abs(sizes) ** 3 + 1) / variance
        moved = slope + np.sign(gap) * np.log1p(np.abs(gap) * typical / variance) / typical
        outside = (moved < low) | (moved > high)
        moved[outside] = (low[outside] + high[outside]) / 2
        slope = np.where(far, moved, slope)
    return np.where(present, np.clip(log_odds + slope[:, None] * sizes, ABSENT / 2, -ABSENT / 2), ABSENT)


def _equal_item_groups(amounts: Integers, log_odds: Floats) -> tuple[Integers, Integers, Integers]:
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


def _join_halves(
    half: Integers, weight: Floats, key: Integers, mask: Masks
) -> tuple[Integers, Floats, Masks, Integers, Floats]:
    """Join the two halves' lists on their sums.

    Returns the entries that have a partner, with the number of their sum and their joint weight.
    """
    order = key.argsort()
    ordered = key[order]
    repeated = ordered[1:] == ordered[:-1]
    order = np.sort(order[np.concatenate([repeated, [False]]) | np.concatenate([[False], repeated])])
    half, weight, mask = half[order], weight[order], mask[order]
    sums, sum_number = np.unique(key[order], return_inverse=True)
    sides = np.bincount(2 * sum_number + (half & 1), weight, 2 * len(sums))
    joint = weight * sides[2 * sum_number + 1 - (half & 1)]
    kept = joint > 0
    return half[kept], weight[kept], mask[kept], sum_number[kept], joint[kept]


def _unlisted_density(
    amounts: Integers, join_probability: Floats, present: Flags, unlisted: Floats, tolerance: int
) -> Floats:
    """The chance that an unlisted subset meets the total."""
    variance = (
        (join_probability * (1 - join_probability) * present) @ amounts.astype(np.float64) ** 2 / unlisted
    )
    variance = np.minimum(variance, present @ amounts.astype(np.float64) ** 2 / 4)
    width = max(int(np.gcd.reduce(amounts)), 2 * tolerance + 1)
    density: Floats = width / np.sqrt(2 * np.pi * variance + width**2)
    return density


def _best_pairs(half: Integers, weight: Floats, sum_number: Integers) -> Integers:
    """For each query with a match, its most probable pair of entries: first half, then second half."""
    side = 2 * sum_number + (half & 1)
    order = np.lexsort((-weight, side))
    pairs = order[np.diff(side[order], prepend=-1) > 0].reshape(-1, 2)
    pairs = pairs[np.lexsort((-weight[pairs].prod(axis=1), half[pairs[:, 0]]))]
    return pairs[np.diff(half[pairs[:, 0]], prepend=-1) > 0].ravel()
