"""Cutting a history in time, never through an invoice."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from kontier.domain.lines import Line
from kontier.graph.codes import Array, firsts
from kontier.predict.history import invoices_of

FOLDS = 17
FIRST_TEST_FOLD = 10


@dataclass(frozen=True, slots=True)
class Folds:
    """The rows that one run learns from, tunes on and is tested on, each in time order."""

    test_fold: int
    training: Array
    validation: Array
    test: Array


def by_invoice(lines: Sequence[Line]) -> list[Line]:
    """The lines in their order, but each next to the rest of its invoice, as everything here expects."""
    return pick(lines, np.argsort(invoices_of(lines), kind="stable"))


def pick(lines: Sequence[Line], rows: Array) -> list[Line]:
    """The lines in these rows."""
    return [lines[row] for row in rows.tolist()]


def invoice_starts(lines: Sequence[Line]) -> Array:
    """The first row of each invoice."""
    return firsts(invoices_of(lines))


def newest_start(lines: Sequence[Line], count: int) -> int:
    """Where the newest whole invoices begin that have no more than `count` lines in all, or the last one."""
    starts = invoice_starts(lines)
    return int(starts[min(int(np.searchsorted(starts, len(lines) - count)), len(starts) - 1)]) if lines else 0


def even_cuts(starts: Array, end: int, parts: int) -> list[int]:
    """The bounds of up to this many parts, as equal as cutting only at `starts` allows."""
    parts, chosen = min(parts, len(starts)), [0]
    for part in range(1, parts):
        reached = starts[chosen[-1]]
        wanted = np.abs(starts - reached - (end - reached) / (parts - part + 1)).argmin()
        chosen.append(int(np.clip(wanted, chosen[-1] + 1, len(starts) - parts + part)))
    return [*starts[chosen].tolist(), end]


def runs(lines: Sequence[Line], *, shuffled: bool = False) -> list[Folds]:
    """The eight runs of Schulze and Dengel (figure 3), on 17 consecutive folds or on shuffled invoices."""
    invoices = invoices_of(lines)
    if shuffled:
        invoices = np.random.default_rng(0).permutation(invoices.max() + 1)[invoices]
    order = np.argsort(invoices, kind="stable")
    cuts = even_cuts(firsts(invoices[order]), len(lines), FOLDS)
    return [
        Folds(fold, *(np.sort(order[start:end]) for start, end in pairwise([0, *cuts[fold - 2 : fold + 1]])))
        for fold in range(FIRST_TEST_FOLD, FOLDS + 1)
    ]


def day_starts(lines: Sequence[Line], start: int, fewest: int) -> Array:
    """Where each day begins from row `start` on, or each invoice if there are fewer days than `fewest`."""
    days = np.maximum.accumulate([line.date.toordinal() if line.date else 0 for line in lines])
    invoices = invoice_starts(lines)
    found = invoices[firsts(days[invoices])]
    found = found if (found >= start).sum() >= fewest else invoices
    return np.asarray(found[found >= min(start, found[-1])])
