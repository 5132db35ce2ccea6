"""Rule evidence: for each atom of the asked lines, how the booked lines that share it were booked."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from kontier.graph.atoms import Atoms
from kontier.graph.codes import Array, firsts, sorted_distinct, spans
from kontier.graph.index import newest
from kontier.predict.history import FORGOTTEN
from kontier.predict.history_index import HistoryIndex

NEWEST = 500
"""Only this many of an atom's lines are counted, which bounds the work and lets old practice fade."""

_FADING = 0.8 ** np.arange(NEWEST, dtype=np.float32).clip(max=200)
_SMALLEST_SHARE = 0.02


@dataclass(frozen=True, slots=True)
class Tallies:
    """One entry per asked line, atom and account.

    `atom` is the entry in the lines' `Atoms`. Of the atom's `predicted` lines, `correct` went to the account,
    the last of them in row `last`. `share` weighs invoices rather than lines, and `lately` favours the atom's
    last few lines. The atom's last `streak` lines all went to the account.
    `capped` marks atoms with more than `NEWEST` lines.
    """

    row: Array
    atom: Array
    label: Array
    correct: Array
    predicted: Array
    capped: Array
    share: Array
    lately: Array
    last: Array
    streak: Array


def postings(memory: HistoryIndex, codes: Array) -> tuple[Array, Array, Array]:
    """The counted lines of each atom: how many, whether there are more, and their rows."""
    lengths, totals, rows = newest([(each.atoms, each.first_row) for each in memory.stretches], codes, NEWEST)
    capped = totals > lengths
    gone = memory.labels[rows] == FORGOTTEN
    if gone.any():
        lengths = lengths - np.bincount(np.repeat(np.arange(len(codes)), lengths)[gone], minlength=len(codes))
        rows = rows[~gone]
    return lengths, capped, rows


def tally(memory: HistoryIndex, atoms: Atoms) -> Tallies:
    """Count each distinct atom once, and hand the counts to the lines that have it."""
    codes, places = sorted_distinct(atoms.codes)
    lengths, capped, rows = postings(memory, codes)
    ends, booked = np.cumsum(lengths), memory.labels[rows]
    # Transposing sorts the postings by account and then atom, in linear time and keeping their order.
    shape = (len(codes), len(memory.accounts))
    grouped = csr_array((np.arange(len(rows)), booked, np.append(0, ends)), shape=shape).tocsc()
    labels = np.repeat(np.arange(shape[1]), np.diff(grouped.indptr))
    starts = firsts(labels * len(codes) + grouped.indices)
    owners, labels, correct = grouped.indices[starts], labels[starts], np.diff(starts, append=len(rows))
    weights = memory.columns["weight"][rows[grouped.data]]
    share = _shares(weights, starts, owners, 1.0)
    lately = _shares(weights * _FADING[ends[grouped.indices] - 1 - grouped.data], starts, owners, 0.25)
    final = grouped.data[starts + correct - 1]
    runs = firsts(booked)
    run_start = runs[np.searchsorted(runs, final, side="right") - 1]
    streak = np.minimum(final + 1 - run_start, correct) * (final == ends[owners] - 1)

    kept = np.flatnonzero(np.maximum(share, lately) > _SMALLEST_SHARE)
    kept = kept[np.argsort(owners[kept], kind="stable")]
    counts = np.bincount(owners[kept], minlength=len(codes))
    sizes = counts[places]
    atom = np.repeat(np.arange(len(places)), sizes)
    pick = kept[spans((np.cumsum(counts) - counts)[places], sizes)]
    owner = owners[pick]
    return Tallies(
        atoms.rows[atom],
        atom,
        labels[pick],
        correct[pick],
        lengths[owner],
        capped[owner],
        share[pick],
        lately[pick],
        rows[final[pick]],
        streak[pick],
    )


def _shares(weights: Array, starts: Array, owners: Array, doubt: float) -> Array:
    sums = np.add.reduceat(weights, starts)
    return np.asarray(sums / (np.bincount(owners, sums)[owners] + doubt), np.float32)
