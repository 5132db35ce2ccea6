"""Assembling the combiner's input matrices from the signal sources."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from kontier.graph.codes import Array
from kontier.predict.account_statistics import AccountStatistics
from kontier.predict.candidates import Candidates, select_candidates
from kontier.predict.history_index import EncodedLines, HistoryIndex
from kontier.predict.neighbours import Neighbours
from kontier.predict.signal_sources import CONTEXT_SOURCES, SIGNAL_SOURCES, ContextSource, SignalSource
from kontier.predict.tallies import RuleTallies

CANDIDATES = 16
"""How many accounts are scored for each line."""


@dataclass(frozen=True, slots=True)
class Signals:
    """The combiner's inputs for some lines, with the evidence that reasons are cited from.

    `candidates[line, place]` is an account's label, where `valid`, and `values[line, place]` are its signals.
    `context[line]` says how much evidence the line has at all. `handbook` is the share of the line's text
    that the candidate's entry covers.
    """

    candidates: Array
    valid: Array
    values: Array
    context: Array
    tallies: RuleTallies
    neighbours: Neighbours
    handbook: Array

    def answers(self, labels: Sequence[int]) -> Array:
        """The place of each line's right account among its candidates, or -1 for "none of these"."""
        right = (self.candidates == np.array(labels)[:, None]) & self.valid
        return np.where(right.any(axis=1), right.argmax(axis=1), -1)


def gather_signals(
    history: HistoryIndex,
    statistics: AccountStatistics,
    encoded: EncodedLines,
    count: int = CANDIDATES,
    among: Array | None = None,
) -> Signals:
    """Compute the signals of each line's likeliest accounts, or of the accounts that `among` marks."""
    allowed = statistics.suggestible if among is None else among
    candidates = select_candidates(history, statistics, encoded, count, allowed)
    blocks = [_compute(source, candidates) for source in SIGNAL_SOURCES]
    values = np.concatenate(blocks, axis=-1, dtype=np.float32) * candidates.valid[..., None]
    context = [values.max(axis=1, initial=-9), *(_compute(source, candidates) for source in CONTEXT_SOURCES)]
    return Signals(
        candidates.labels,
        candidates.valid,
        values,
        np.column_stack(context).astype(np.float32),
        candidates.tallies,
        candidates.neighbours,
        np.sqrt(candidates.pick(candidates.handbook_coverage)[..., 0]) ** 2,  # as the combiner saw it
    )


def _compute(source: SignalSource | ContextSource, candidates: Candidates) -> Array:
    block = source.compute(candidates)
    if block.shape[-1] != len(source.columns):
        raise ValueError(f"{source.name} names {len(source.columns)} columns but gives {block.shape[-1]}.")
    return block
