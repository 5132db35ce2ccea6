"""Constraint propagation: proving that an item cannot be in a class, from the sums the class can reach."""

from collections.abc import Iterator

from kontier.reconcile.knapsack import Flags, Knapsack

_MAX_BITSET_LENGTH = 1 << 18
_MAX_ITEMS_FOR_SETS = 10


def prune_choices(knapsack: Knapsack, allowed: Flags) -> Flags | None:
    """Strike out choices that no fitting assignment makes; None if that leaves no assignment at all."""
    allowed = allowed.copy()
    amounts, totals = knapsack.amounts.tolist(), knapsack.totals.tolist()
    seen: dict[int, tuple[int, int]] = {}
    choices = allowed.sum(axis=1)
    changed = True
    while changed and choices.all():
        changed = False
        for column in sorted(range(len(totals)), key=lambda column: abs(totals[column])):
            free = (allowed[:, column] & (choices > 1)).nonzero()[0].tolist()
            remainder = totals[column] - int(knapsack.amounts[allowed[:, column] & (choices == 1)].sum())
            if seen.get(column) == (len(free), remainder):
                continue
            seen[column] = len(free), remainder
            options = _membership_options([amounts[item] for item in free], remainder, knapsack.tolerance)
            if options is None:
                return None
            for item, (may_join, may_stay_out) in zip(free, options, strict=True):
                if not may_stay_out:
                    allowed[item] = False
                if not (may_join and may_stay_out):
                    allowed[item, column] = may_join
                    changed = True
            choices = allowed.sum(axis=1)
    return allowed if choices.all() else None


def _membership_options(amounts: list[int], total: int, tolerance: int) -> list[tuple[bool, bool]] | None:
    """For each amount, whether a subset that meets the total may hold it, and may lack it."""
    # Leaving a negative amount out is the same as taking its positive twin into a larger total.
    sizes = [abs(amount) for amount in amounts]
    total -= sum(amount for amount in amounts if amount < 0)
    spare = sum(sizes) - total
    if min(total, spare) < -tolerance:
        return None
    mirrored = spare < total
    total = min(total, spare)
    fitting = [size for size in sizes if size <= total + tolerance]
    if len(fitting) <= _MAX_ITEMS_FOR_SETS and total > 200 << len(fitting):
        fitting_membership = _membership_by_sets(fitting, total, tolerance)
    elif total + tolerance < _MAX_BITSET_LENGTH and not _too_many_subsets(fitting, total):
        fitting_membership = _membership_by_bitsets(fitting, total, tolerance)
    else:
        fitting_membership = iter([(True, True)] * len(fitting))
    if not fitting and total > tolerance:
        return None
    membership = [next(fitting_membership) if size <= total + tolerance else (False, True) for size in sizes]
    return [
        (lacks, holds) if (amount < 0) != mirrored else (holds, lacks)
        for amount, (holds, lacks) in zip(amounts, membership, strict=True)
    ]


def _too_many_subsets(sizes: list[int], total: int) -> bool:
    """Whether so many subsets stay below the total that a proof is not worth trying."""
    return len(sizes) > 24 and sum(sorted(sizes)[:24]) < 2 * total and len(set(sizes)) > 16


def _membership_by_sets(sizes: list[int], total: int, tolerance: int) -> Iterator[tuple[bool, bool]]:
    """For each size, whether a fitting subset may hold it and may lack it; by listing reachable sums."""
    needed_sums = [set(range(total - tolerance, total + tolerance + 1))]
    for size in sizes[:0:-1]:
        needed_sums.append(needed_sums[-1] | {rest - size for rest in needed_sums[-1] if rest >= size})
    reached = {0}
    for size in sizes:
        goals, grown = (
            needed_sums.pop(),
            {subtotal + size for subtotal in reached if subtotal + size <= total + tolerance},
        )
        yield not grown.isdisjoint(goals), not reached.isdisjoint(goals)
        reached |= grown


def _membership_by_bitsets(sizes: list[int], total: int, tolerance: int) -> Iterator[tuple[bool, bool]]:
    """Like `_membership_by_sets`, with a bit for each reachable sum."""
    window = (2 << (total + tolerance)) - 1
    lowest = max(total - tolerance, 0)
    needed_sums = [window >> lowest << lowest]
    for size in sizes[:0:-1]:
        needed_sums.append(needed_sums[-1] | needed_sums[-1] >> size)
    reached = 1
    for size in sizes:
        goals, grown = needed_sums.pop(), reached << size & window
        yield bool(grown & goals), bool(reached & goals)
        reached |= grown
