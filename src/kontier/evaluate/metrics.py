"""Metrics of a replay: accuracy, calibration, coverage at a precision, and confusions between accounts."""

import datetime
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise

import numpy as np

from kontier.domain.evaluation import (
    AccountResult,
    CalibrationBin,
    Confusion,
    Figures,
    PeriodFigures,
    Replay,
    Threshold,
)
from kontier.domain.knowledge import Knowledge
from kontier.domain.lines import Line
from kontier.evaluate.replay import ReplayOutcome
from kontier.evaluate.splits import even_cuts
from kontier.graph.codes import Array, run_starts

ReplayedLine = tuple[Line, ReplayOutcome]
"""A line with its true account, and what the replay suggested for it."""

_MAX_PERIODS = 12
_LINES_PER_PERIOD = 30
_BANDS = 10
_CURVE_POINTS = 100
_MAX_CONFUSIONS = 20


def share(flags: Iterable[bool]) -> float | None:
    """The share of the flags that are set, or None if there are no flags."""
    values = list(flags)
    return float(sum(values) / len(values)) if values else None


def date_range(lines: Iterable[Line]) -> tuple[datetime.date | None, datetime.date | None]:
    """The first and the last date of these lines."""
    days = [line.date for line in lines if line.date]
    return min(days, default=None), max(days, default=None)


def summarise(replayed: Sequence[ReplayedLine], knowledge: Knowledge) -> Replay:
    """Compute all metrics of some replayed lines, given in time order."""
    probabilities = np.array([outcome.probability for _, outcome in replayed])
    right = np.array(list(map(_is_right, replayed)))
    curve, calibration_bands = coverage_curve(probabilities, right), calibration_bins(probabilities, right)
    pairs = Counter((line.account, outcome.accounts[0]) for line, outcome in replayed)
    confusions = [Confusion(*pair, count) for pair, count in pairs.most_common() if pair[0] != pair[1]]
    mentioned = sorted({number for pair in pairs for number in pair} & knowledge.chart.keys())
    return Replay(
        *date_range(line for line, _ in replayed),
        steps=len({outcome.step for _, outcome in replayed}),
        overall=_figures(replayed),
        known_suppliers=_figures([(line, outcome) for line, outcome in replayed if not outcome.new_supplier]),
        new_suppliers=_figures([(line, outcome) for line, outcome in replayed if outcome.new_supplier]),
        coverage=coverage_at_precision(curve, knowledge.precision),
        calibration_error=sum(band.lines * abs(band.right - band.probability) for band in calibration_bands)
        / len(right),
        thresholds=tuple({int(point.share * _CURVE_POINTS): point for point in curve}.values()),
        bands=calibration_bands,
        periods=_period_figures(replayed),
        confusions=tuple(confusions[:_MAX_CONFUSIONS]),
        accounts=_account_results(replayed, confusions),
        names={number: knowledge.chart[number].name for number in mentioned},
    )


def coverage_curve(probabilities: Array, right: Array) -> list[Threshold]:
    """What each distinct probability would automate as a threshold, from the highest down."""
    order = np.argsort(-probabilities, kind="stable")
    counts = np.append(run_starts(probabilities[order])[1:], len(order))
    columns = (
        probabilities[order][counts - 1],
        counts / len(order),
        np.cumsum(right[order])[counts - 1] / counts,
    )
    return [Threshold(*point) for point in zip(*(column.tolist() for column in columns), strict=True)]


def coverage_at_precision(curve: Iterable[Threshold], precision: float) -> float:
    """The largest share that one threshold automates with this precision."""
    return max((point.share for point in curve if point.precision >= precision), default=0.0)


def calibration_bins(probabilities: Array, right: Array) -> tuple[CalibrationBin, ...]:
    """The lines in ten equal bands of probability, without the empty ones."""
    band_numbers = np.minimum((probabilities * _BANDS).astype(int), _BANDS - 1)
    members = (band_numbers == number for number in np.unique(band_numbers))
    return tuple(
        CalibrationBin(int(in_band.sum()), float(probabilities[in_band].mean()), float(right[in_band].mean()))
        for in_band in members
    )


def _is_right(replayed_line: ReplayedLine) -> bool:
    line, outcome = replayed_line
    return line.account == outcome.accounts[0]


def _figures(replayed: Sequence[ReplayedLine]) -> Figures:
    return Figures(
        len(replayed),
        share(map(_is_right, replayed)),
        share(line.account in outcome.accounts[:3] for line, outcome in replayed),
        share(outcome.sure for _, outcome in replayed),
        share(_is_right((line, outcome)) for line, outcome in replayed if outcome.sure),
        share(line.account == outcome.last_account for line, outcome in replayed),
    )


def _period_figures(replayed: Sequence[ReplayedLine]) -> tuple[PeriodFigures, ...]:
    """The metrics of consecutive periods with about equally many lines."""
    steps = run_starts(np.array([outcome.step for _, outcome in replayed]))
    cuts = even_cuts(steps, len(replayed), min(_MAX_PERIODS, len(replayed) // _LINES_PER_PERIOD + 1))
    parts = (replayed[start:end] for start, end in pairwise(cuts))
    return tuple(PeriodFigures(*date_range(line for line, _ in part), _figures(part)) for part in parts)


def _account_results(
    replayed: Sequence[ReplayedLine], confusions: Sequence[Confusion]
) -> tuple[AccountResult, ...]:
    """The metrics of each booked account, the one with the most missed lines first."""
    booked, suggested = defaultdict(list), defaultdict(list)
    for line, outcome in replayed:
        booked[line.account].append((line, outcome))
        suggested[outcome.accounts[0]].append(_is_right((line, outcome)))
    mistaken_for = {confusion.booked: confusion.suggested for confusion in reversed(confusions)}
    missed = Counter(line.account for line, outcome in replayed if not _is_right((line, outcome)))
    return tuple(
        AccountResult(
            number, _figures(booked[number]), share(suggested[number]), mistaken_for.get(number, "")
        )
        for number in sorted(booked, key=lambda number: (-missed[number], -len(booked[number]), number))
    )
