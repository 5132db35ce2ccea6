"""Features of an amount within its invoice (its role), and how often each role went to each account.

Where texts say nothing, this still tells a tax or a fee from the goods: it is a fixed percentage of another
line, or small beside the largest.
"""

import math
from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np

from kontier.domain.lines import Line
from kontier.reconcile.knapsack import Floats

AmountRole = tuple[int, int]
"""The percentage that a line is of another (negative the other way round, else 0), and its size class."""

_PERCENT_RANGE = 2, 30
_MAX_AMOUNTS = 200
_SIZE_CLASSES = 6
_SMOOTHING = 3


def roles_of(invoices: Sequence[Sequence[Line]]) -> list[list[AmountRole]]:
    """Each line's role. Of several percentages that fit, the one most usual in these invoices counts."""
    sizes = [[abs(float(line.amount or 0)) for line in lines] for lines in invoices]
    relations = list(map(_percentage_relations, sizes))
    percent_counts = Counter(
        percent
        for percents_by_amount in relations
        for percents in percents_by_amount.values()
        for percent in percents
    )
    roles = []
    for amounts, percents_by_amount in zip(sizes, relations, strict=True):
        largest = max(amounts, default=0)
        roles.append(
            [
                (
                    max(
                        percents_by_amount.get(amount, ()),
                        key=lambda percent: (percent_counts[percent], percent),
                        default=0,
                    ),
                    min(math.ceil(math.log2(largest / amount)), _SIZE_CLASSES) if amount else -1,
                )
                for amount in amounts
            ]
        )
    return roles


class RoleCounts:
    """How often each account took a line of each role. Lines without an account do not count."""

    def __init__(self, booked: Iterable[tuple[AmountRole, str]]) -> None:
        self._pairs: Counter[tuple[int, int, str]] = Counter()
        self._roles: Counter[tuple[int, int]] = Counter()
        self._accounts: Counter[str] = Counter()
        for (role, account), count in Counter(pair for pair in booked if pair[1]).items():
            self._accounts[account] += count
            for part, value in enumerate(role):
                self._pairs[part, value, account] += count
                self._roles[part, value] += count

    def evidence(self, roles: Sequence[AmountRole], accounts: Sequence[str]) -> Floats:
        """The log-likelihood of each role feature given the account, by line, account and feature."""
        line_count = self._accounts.total() + 1
        likelihoods = {
            (part, value): [
                (
                    self._pairs.get((part, value, account), 0)
                    + _SMOOTHING * (self._roles[part, value] + 1) / line_count
                )
                / (self._accounts.get(account, 0) + _SMOOTHING)
                for account in accounts
            ]
            for part, value in {pair for role in roles for pair in enumerate(role)}
        }
        return np.log([[likelihoods[pair] for pair in enumerate(role)] for role in roles]).transpose(0, 2, 1)


def _percentage_relations(sizes: Sequence[float]) -> dict[float, list[int]]:
    """For each amount, the whole percentages that tie it to another amount or to all others together."""
    amounts = np.array(sorted(set(sizes) - {0}))
    if not 1 < len(amounts) <= _MAX_AMOUNTS:
        return {}
    step = 0.01 if (amounts % 1).any() else 1
    parts = amounts[:, None]
    wholes = np.column_stack([np.broadcast_to(amounts, (len(amounts),) * 2), amounts.sum() - amounts])
    percents = np.rint(100 * parts / np.maximum(wholes, step))
    fits = (np.abs(parts - percents * wholes / 100) <= 1.01 * step) & (wholes > 200 * step)
    percents_by_amount: dict[float, list[int]] = {}
    for part, whole in np.argwhere(
        fits & (percents >= _PERCENT_RANGE[0]) & (percents <= _PERCENT_RANGE[1])
    ).tolist():
        percents_by_amount.setdefault(float(amounts[part]), []).append(int(percents[part, whole]))
        if whole < len(amounts):
            percents_by_amount.setdefault(float(amounts[whole]), []).append(-int(percents[part, whole]))
    return percents_by_amount
