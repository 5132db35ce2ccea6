"""Backtesting: suggesting accounts for the newest booked lines as if they were not booked yet."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from kontier.domain.knowledge import Knowledge
from kontier.domain.lines import Line
from kontier.domain.progress import Progress, ProgressStep, silent
from kontier.predict.combined import CombinedRanker
from kontier.predict.history import invoice_boundary
from kontier.predict.ranking import RankedAccounts

_LEARNED_LINES = 100_000
_REPLAYED_LINES = 3000
_STEPS = 6


class Backtest(NamedTuple):
    """The `earlier` lines, the `replayed` lines after them, and each replayed line's first suggestion."""

    earlier: Sequence[Line]
    replayed: Sequence[Line]
    rankings: Sequence[RankedAccounts]


def backtest(history: Sequence[Line], knowledge: Knowledge, progress: Progress = silent) -> Backtest:
    """Replay the newest third of a history in a few steps, each of which knows only the lines before it."""
    history = history[-_LEARNED_LINES:]
    size = min(_REPLAYED_LINES, len(history) // 3)
    cuts = sorted(
        {invoice_boundary(history, len(history) - size * step // _STEPS) for step in range(_STEPS + 1)}
    )
    progress(ProgressStep.LEARNING, 0, 0)
    ranker = CombinedRanker.learn(history[: cuts[0]], knowledge, replay=False)
    rankings: list[RankedAccounts] = []
    for start, end in pairwise(cuts):
        progress(ProgressStep.BACKTESTING, len(rankings), len(history) - cuts[0])
        rankings += ranker.rank(history[start:end], 1, reasons=False)
        ranker = ranker.with_lines(history[start:end])
    return Backtest(history[: cuts[0]], history[cuts[0] :], rankings)
