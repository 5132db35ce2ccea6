"""Finding booked lines that the other invoices would have booked otherwise.

A line is judged by the invoices before and after it, never by its own. The nearer in time an invoice is,
the later it is learned and the more it counts, so that a change of practice is not taken for a mistake.
"""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import pairwise

import numpy as np

from kontier.domain.audit import AuditFinding
from kontier.domain.knowledge import Knowledge
from kontier.domain.lines import Line
from kontier.domain.progress import Progress, ProgressStep
from kontier.domain.suggestions import CaseEvidence, RuleEvidence
from kontier.evaluate.hindsight import caught_up, known_after
from kontier.evaluate.splits import even_cuts, invoice_starts, pick
from kontier.evaluate.workers import spread
from kontier.predict.combined import CombinedRanker
from kontier.predict.history import invoices_of
from kontier.predict.predictor import Predictor
from kontier.predict.ranking import Ranked
from kontier.predict.signals import CANDIDATES

CONTEXT_LINES = 12_000
"""Each stretch is judged by this many of the lines around it, and by its own other invoices."""
_STRETCH_LINES = 1_250
_FEWEST_STRETCHES = 4
_STRETCHES_WORTH_WORKERS = 6
_FOLDS = 4
_MISTAKE_ODDS = 0.01
_LEAST_CHANCE = 3e-4
_UNLISTED_ACCOUNTS = 20
_LEAST_RIVAL = 0.5
_RAREST = 0.1
_PRACTICE_INVOICES = 3
_PRACTICE_SHARE = 2 / 3


def findings(
    lines: list[Line], start: int, knowledge: Knowledge, least: float, progress: Progress, workers: int | None
) -> list[AuditFinding]:
    """The lines from row `start` on whose suspicion is at `least` this, the strongest first."""
    starts = invoice_starts(lines)
    if len(starts) < 2:
        return []
    count = max(math.ceil((len(lines) - start) / _STRETCH_LINES), _FEWEST_STRETCHES)
    cuts = even_cuts(starts[starts >= start], len(lines), count)
    trials = [partial(_stretch, knowledge, least, *bounds) for bounds in pairwise(cuts)]
    found = spread(
        trials, lines, ProgressStep.AUDITING, progress, workers if count >= _STRETCHES_WORTH_WORKERS else 1
    )
    return sorted((each for part in found for each in part), key=lambda each: -each.suspicion)


def _stretch(today: Knowledge, least: float, start: int, end: int, lines: list[Line]) -> list[AuditFinding]:
    around = np.r_[max(start - CONTEXT_LINES, 0) : start, end : min(end + CONTEXT_LINES, len(lines))]
    nearest_last = np.argsort(-np.abs(around - (start + end) / 2), kind="stable")
    context, own = pick(lines, around[nearest_last][-CONTEXT_LINES:]), lines[start:end]
    ranker = CombinedRanker.learn(context, known_after(context, today), replay=False)
    judge, folds = _Judge([*context, *own], least), invoices_of(own) % _FOLDS
    found: list[AuditFinding] = []
    for fold in np.unique(folds):
        informed = caught_up(ranker, pick(own, np.flatnonzero(folds != fold)), today)
        found += judge.findings(
            Predictor(informed, informed.knowledge), pick(own, np.flatnonzero(folds == fold))
        )
    return found


class _Judge:
    """Decides which of a predictor's objections are strong enough."""

    def __init__(self, history: Sequence[Line], least: float) -> None:
        counts = Counter(line.account for line in history)
        self._usualness = {account: count * len(counts) / len(history) for account, count in counts.items()}
        self._invoices = {line.id: line.invoice_id for line in history}
        self._least = least

    def findings(self, predictor: Predictor, lines: Sequence[Line]) -> Iterator[AuditFinding]:
        ranking = zip(lines, predictor.rank(lines, CANDIDATES), strict=True)
        doubted = {
            line.invoice_id for line, ranked in ranking if self._suspicion(line, ranked) >= self._least
        }
        # Reasons cost more than ranking. An invoice's other lines are evidence, so they are asked again too.
        again = [line for line in lines if line.invoice_id in doubted]
        for line, ranked in zip(again, predictor.rank(again, CANDIDATES, reasons=True), strict=True):
            suspicion = self._suspicion(line, ranked)
            evidence = tuple(
                each for each in ranked.evidence[0] if isinstance(each, RuleEvidence | CaseEvidence)
            )
            if suspicion >= self._least and any(self._is_practice(each, predictor) for each in evidence):
                yield AuditFinding(line, ranked.accounts[0], ranked.probabilities[0], suspicion, evidence)

    def _suspicion(self, line: Line, ranked: Ranked) -> float:
        """The odds of the likeliest account against the booked one, weighed by how rare mistakes are.

        A rare account is improbable for any line, and is mostly chosen with care, so its odds count less.
        """
        if ranked.unfamiliar or ranked.accounts[0] == line.account or ranked.probabilities[0] < _LEAST_RIVAL:
            return 0.0
        chances = dict(zip(ranked.accounts, ranked.probabilities, strict=True))
        booked = chances.get(line.account, 0) + max(1 - sum(chances.values()), 0) / _UNLISTED_ACCOUNTS
        odds = _MISTAKE_ODDS * ranked.probabilities[0] / (booked + _LEAST_CHANCE)
        odds *= math.sqrt(max(self._usualness[line.account], _RAREST))
        return round(odds / (1 + odds), 4)

    def _is_practice(self, rule: RuleEvidence | CaseEvidence, predictor: Predictor) -> bool:
        """Whether a rule shows a settled practice. The model also follows one invoice, which may be wrong."""
        if (
            isinstance(rule, CaseEvidence)
            or not rule.conditions
            or rule.correct < _PRACTICE_SHARE * rule.predicted
        ):
            return False
        supporting = predictor.trace(rule.conditions, rule.account)[0]
        return len({self._invoices[each] for each in supporting}) >= _PRACTICE_INVOICES
