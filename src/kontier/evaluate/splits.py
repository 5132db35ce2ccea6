"""Splitting a history into time-ordered parts, never through an invoice."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from kontier.domain.lines import Line
from kontier.graph.codes import Array, run_starts
from kontier.predict.history import invoice_indices

FOLDS = 17
FIRST_TEST_FOLD = 10


@dataclass(frozen=True, slots=True)
class RunSplit:
    """The rows that one run learns from, tunes on and is tested on, each in time order."""

    test_fold: int
    training: Array
    validation: Array
    test: Array


def group_by_invoice(lines: Sequence[Line]) -> list[Line]:
    """The lines in their order, but each next to the rest of its invoice, as everything here expects."""
    return lines_at(lines, np.argsort(invoice_indices(lines), kind="stable"))


def lines_at(lines: Sequence[Line], rows: Array) -> list[Line]:
    """The lines in these rows."""
    return [lines[row] for row in rows.tolist()]


def invoice_starts(lines: Sequence[Line]) -> Array:
    """The first row of each invoice."""
    return run_starts(invoice_indices(lines))


def newest_start(lines: Sequence[Line], count: int) -> int:
    """The first row of the newest whole invoices with at most `count` lines, or of the last invoice."""
    starts = invoice_starts(lines)
    return int(starts[min(int(np.searchsorted(starts, len(lines) - count)), len(starts) - 1)]) if lines else 0


def even_cuts(starts: Array, end: int, parts: int) -> list[int]:
    """The bounds of up to this many parts, as equal as cutting only at `starts` allows."""
    parts, chosen = min(parts, len(starts)), [0]
    for part in range(1, parts):
        previous_cut = starts[chosen[-1]]
        nearest = np.abs(starts - previous_cut - (end - previous_cut) / (parts - part + 1)).argmin()
        chosen.append(int(np.clip(nearest, chosen[-1] + 1, len(starts) - parts + part)))
    return [*starts[chosen].tolist(), end]


def run_splits(lines: Sequence[Line], *, shuffled: bool = False) -> list[RunSplit]:
    """The eight runs of Schulze and Dengel (figure 3), on 17 consecutive folds or on shuffled invoices."""
    invoices = invoice_indices(lines)
    if shuffled:
        invoices = np.random.default_rng(0).permutation(invoices.max() + 1)[invoices]
    order = np.argsort(invoices, kind="stable")
    cuts = even_cuts(run_starts(invoices[order]), len(lines), FOLDS)
    return [
        RunSplit(
            fold, *(np.sort(order[start:end]) for start, end in pairwise([0, *cuts[fold - 2 : fold + 1]]))
        )
        for fold in range(FIRST_TEST_FOLD, FOLDS + 1)
    ]


def day_starts(lines: Sequence[Line], start: int, min_days: int) -> Array:
    """Where each day begins from row `start` on, or each invoice if there are fewer days than `min_days`."""
    days = np.maximum.accumulate([line.date.toordinal() if line.date else 0 for line in lines])
    invoices = invoice_starts(lines)
    starts = invoices[run_starts(days[invoices])]
    starts = starts if (starts >= start).sum() >= min_days else invoices
    return np.asarray(starts[starts >= min(start, starts[-1])])
