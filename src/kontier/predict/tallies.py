"""Rule evidence: for each atom of the query lines, the accounts of the booked lines that share it."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from kontier.graph.atoms import Atoms
from kontier.graph.codes import Array, concatenated_ranges, run_starts, sorted_distinct
from kontier.graph.index import newest_lines
from kontier.predict.history import FORGOTTEN
from kontier.predict.history_index import HistoryIndex

NEWEST = 500
"""Only this many of an atom's lines are counted, which bounds the work and lets old practice fade."""

_DECAY = 0.8 ** np.arange(NEWEST, dtype=np.float32).clip(max=200)
_SMALLEST_SHARE = 0.02


@dataclass(frozen=True, slots=True)
class RuleTallies:
    """Rule counts, with one entry per query line, atom and account.

    `atom` is the entry in the lines' `Atoms`. Of the atom's `predicted` lines, `correct` went to the account,
    the last of them in row `last`. `share` weighs invoices rather than lines, and `recent_share` favours the
    atom's last few lines. The atom's last `streak` lines all went to the account. `capped` marks atoms with
    more than `NEWEST` lines.
    """

    row: Array
    atom: Array
    label: Array
    correct: Array
    predicted: Array
    capped: Array
    share: Array
    recent_share: Array
    last: Array
    streak: Array


def counted_lines(history: HistoryIndex, codes: Array) -> tuple[Array, Array, Array]:
    """The counted lines of each atom: how many, whether there are more, and their rows."""
    lengths, totals, rows = newest_lines(
        [(segment.atoms, segment.first_row) for segment in history.segments], codes, NEWEST
    )
    capped = totals > lengths
    forgotten = history.labels[rows] == FORGOTTEN
    if forgotten.any():
        lengths = lengths - np.bincount(
            np.repeat(np.arange(len(codes)), lengths)[forgotten], minlength=len(codes)
        )
        rows = rows[~forgotten]
    return lengths, capped, rows


def tally(history: HistoryIndex, atoms: Atoms) -> RuleTallies:
    """Count each distinct atom once, and hand the counts to the lines that have it."""
    codes, places = sorted_distinct(atoms.codes)
    lengths, capped, rows = counted_lines(history, codes)
    ends, booked = np.cumsum(lengths), history.labels[rows]
    # Transposing sorts the lines by account and then atom, in linear time and keeping their order.
    shape = (len(codes), len(history.accounts))
    grouped = csr_array((np.arange(len(rows)), booked, np.append(0, ends)), shape=shape).tocsc()
    labels = np.repeat(np.arange(shape[1]), np.diff(grouped.indptr))
    starts = run_starts(labels * len(codes) + grouped.indices)
    pair_atoms, labels, correct = grouped.indices[starts], labels[starts], np.diff(starts, append=len(rows))
    weights = history.columns["weight"][rows[grouped.data]]
    share = _shares(weights, starts, pair_atoms, 1.0)
    recent_share = _shares(
        weights * _DECAY[ends[grouped.indices] - 1 - grouped.data], starts, pair_atoms, 0.25
    )
    final = grouped.data[starts + correct - 1]
    runs = run_starts(booked)
    run_start = runs[np.searchsorted(runs, final, side="right") - 1]
    streak = np.minimum(final + 1 - run_start, correct) * (final == ends[pair_atoms] - 1)

    kept = np.flatnonzero(np.maximum(share, recent_share) > _SMALLEST_SHARE)
    kept = kept[np.argsort(pair_atoms[kept], kind="stable")]
    counts = np.bincount(pair_atoms[kept], minlength=len(codes))
    sizes = counts[places]
    atom = np.repeat(np.arange(len(places)), sizes)
    pick = kept[concatenated_ranges((np.cumsum(counts) - counts)[places], sizes)]
    picked_atoms = pair_atoms[pick]
    return RuleTallies(
        atoms.rows[atom],
        atom,
        labels[pick],
        correct[pick],
        lengths[picked_atoms],
        capped[picked_atoms],
        share[pick],
        recent_share[pick],
        rows[final[pick]],
        streak[pick],
    )


def _shares(weights: Array, starts: Array, pair_atoms: Array, smoothing: float) -> Array:
    """Each account's share of its atom's weight, with `smoothing` added to the whole."""
    sums = np.add.reduceat(weights, starts)
    return np.asarray(sums / (np.bincount(pair_atoms, sums)[pair_atoms] + smoothing), np.float32)
