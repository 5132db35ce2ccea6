"""What a replay comes to, in figures."""

import datetime
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise

import numpy as np

from kontier.domain.evaluation import (
    AccountResult,
    Band,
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
from kontier.graph.codes import Array, firsts

Judged = tuple[Line, ReplayOutcome]

_PERIODS = 12
_LINES_PER_PERIOD = 30
_BANDS = 10
_CURVE_POINTS = 100
_CONFUSIONS = 20


def share(flags: Iterable[bool]) -> float | None:
    """How many of the flags are set, or None if there are none."""
    found = list(flags)
    return float(sum(found) / len(found)) if found else None


def dates(lines: Iterable[Line]) -> tuple[datetime.date | None, datetime.date | None]:
    """The first and the last date of these lines."""
    days = [line.date for line in lines if line.date]
    return min(days, default=None), max(days, default=None)


def summarise(judged: Sequence[Judged], knowledge: Knowledge) -> Replay:
    """The figures of some replayed lines, in time order."""
    chances = np.array([outcome.probability for _, outcome in judged])
    right = np.array(list(map(_right, judged)))
    curve, groups = thresholds(chances, right), bands(chances, right)
    pairs = Counter((line.account, outcome.accounts[0]) for line, outcome in judged)
    confusions = [Confusion(*pair, count) for pair, count in pairs.most_common() if pair[0] != pair[1]]
    mentioned = sorted({number for pair in pairs for number in pair} & knowledge.chart.keys())
    return Replay(
        *dates(line for line, _ in judged),
        steps=len({outcome.step for _, outcome in judged}),
        overall=_figures(judged),
        known_suppliers=_figures([each for each in judged if not each[1].new_supplier]),
        new_suppliers=_figures([each for each in judged if each[1].new_supplier]),
        coverage=coverage(curve, knowledge.precision),
        calibration_error=sum(each.lines * abs(each.right - each.probability) for each in groups)
        / len(right),
        thresholds=tuple({int(point.share * _CURVE_POINTS): point for point in curve}.values()),
        bands=groups,
        periods=_periods(judged),
        confusions=tuple(confusions[:_CONFUSIONS]),
        accounts=_accounts(judged, confusions),
        names={number: knowledge.chart[number].name for number in mentioned},
    )


def thresholds(chances: Array, right: Array) -> list[Threshold]:
    """What each distinct probability would automate as a threshold, from the highest down."""
    order = np.argsort(-chances, kind="stable")
    counts = np.append(firsts(chances[order])[1:], len(order))
    columns = chances[order][counts - 1], counts / len(order), np.cumsum(right[order])[counts - 1] / counts
    return [Threshold(*each) for each in zip(*(column.tolist() for column in columns), strict=True)]


def coverage(curve: Iterable[Threshold], precision: float) -> float:
    """The largest share that one threshold automates with this precision."""
    return max((point.share for point in curve if point.precision >= precision), default=0.0)


def bands(chances: Array, right: Array) -> tuple[Band, ...]:
    """The lines in ten equal bands of probability, without the empty ones."""
    places = np.minimum((chances * _BANDS).astype(int), _BANDS - 1)
    members = (places == place for place in np.unique(places))
    return tuple(
        Band(int(each.sum()), float(chances[each].mean()), float(right[each].mean())) for each in members
    )


def _right(judged: Judged) -> bool:
    return judged[0].account == judged[1].accounts[0]


def _figures(judged: Sequence[Judged]) -> Figures:
    return Figures(
        len(judged),
        share(map(_right, judged)),
        share(line.account in outcome.accounts[:3] for line, outcome in judged),
        share(outcome.sure for _, outcome in judged),
        share(_right(each) for each in judged if each[1].sure),
        share(line.account == outcome.last_account for line, outcome in judged),
    )


def _periods(judged: Sequence[Judged]) -> tuple[PeriodFigures, ...]:
    steps = firsts(np.array([outcome.step for _, outcome in judged]))
    cuts = even_cuts(steps, len(judged), min(_PERIODS, len(judged) // _LINES_PER_PERIOD + 1))
    parts = (judged[start:end] for start, end in pairwise(cuts))
    return tuple(PeriodFigures(*dates(line for line, _ in part), _figures(part)) for part in parts)


def _accounts(judged: Sequence[Judged], confusions: Sequence[Confusion]) -> tuple[AccountResult, ...]:
    booked, suggested = defaultdict(list), defaultdict(list)
    for each in judged:
        booked[each[0].account].append(each)
        suggested[each[1].accounts[0]].append(_right(each))
    rivals = {each.booked: each.suggested for each in reversed(confusions)}
    missed = Counter(each[0].account for each in judged if not _right(each))
    return tuple(
        AccountResult(number, _figures(booked[number]), share(suggested[number]), rivals.get(number, ""))
        for number in sorted(booked, key=lambda number: (-missed[number], -len(booked[number]), number))
    )
