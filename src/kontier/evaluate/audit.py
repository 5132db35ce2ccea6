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
from kontier.evaluate.parallel import run_trials
from kontier.evaluate.point_in_time import knowledge_as_of, update_ranker
from kontier.evaluate.splits import even_cuts, invoice_starts, lines_at
from kontier.predict.combined import CombinedRanker
from kontier.predict.history import invoice_indices
from kontier.predict.predictor import Predictor
from kontier.predict.ranking import RankedAccounts
from kontier.predict.signals import CANDIDATES

CONTEXT_LINES = 12_000
"""Each segment is judged by this many of the lines around it, and by its own other invoices."""
_SEGMENT_LINES = 1_250
_MIN_SEGMENTS = 4
_MIN_SEGMENTS_FOR_WORKERS = 6
_FOLDS = 4
_MISTAKE_ODDS = 0.01
_PROBABILITY_FLOOR = 3e-4
_UNLISTED_ACCOUNTS = 20
_MIN_RIVAL_PROBABILITY = 0.5
_MIN_RELATIVE_FREQUENCY = 0.1
_MIN_PRACTICE_INVOICES = 3
_MIN_PRACTICE_SHARE = 2 / 3


def find_suspicious_lines(
    lines: list[Line],
    start: int,
    knowledge: Knowledge,
    min_suspicion: float,
    progress: Progress,
    workers: int | None,
) -> list[AuditFinding]:
    """The lines from row `start` on with at least this suspicion, the most suspicious first."""
    starts = invoice_starts(lines)
    if len(starts) < 2:
        return []
    count = max(math.ceil((len(lines) - start) / _SEGMENT_LINES), _MIN_SEGMENTS)
    cuts = even_cuts(starts[starts >= start], len(lines), count)
    trials = [partial(_audit_segment, knowledge, min_suspicion, *bounds) for bounds in pairwise(cuts)]
    segment_findings = run_trials(
        trials, lines, ProgressStep.AUDITING, progress, workers if count >= _MIN_SEGMENTS_FOR_WORKERS else 1
    )
    return sorted(
        (finding for segment in segment_findings for finding in segment),
        key=lambda finding: -finding.suspicion,
    )


def _audit_segment(
    today: Knowledge, min_suspicion: float, start: int, end: int, lines: list[Line]
) -> list[AuditFinding]:
    """Audit the rows from `start` to `end`, each fold by a model of the context and the other folds."""
    around = np.r_[max(start - CONTEXT_LINES, 0) : start, end : min(end + CONTEXT_LINES, len(lines))]
    nearest_last = np.argsort(-np.abs(around - (start + end) / 2), kind="stable")
    context, segment = lines_at(lines, around[nearest_last][-CONTEXT_LINES:]), lines[start:end]
    ranker = CombinedRanker.learn(context, knowledge_as_of(context, today), replay=False)
    auditor, folds = _Auditor([*context, *segment], min_suspicion), invoice_indices(segment) % _FOLDS
    findings: list[AuditFinding] = []
    for fold in np.unique(folds):
        fold_ranker = update_ranker(ranker, lines_at(segment, np.flatnonzero(folds != fold)), today)
        findings += auditor.findings(
            Predictor(fold_ranker, fold_ranker.knowledge), lines_at(segment, np.flatnonzero(folds == fold))
        )
    return findings


class _Auditor:
    """Decides where a predictor disagrees with the booked account strongly enough for a finding."""

    def __init__(self, history: Sequence[Line], min_suspicion: float) -> None:
        counts = Counter(line.account for line in history)
        self._relative_frequency = {
            account: count * len(counts) / len(history) for account, count in counts.items()
        }
        self._invoices = {line.id: line.invoice_id for line in history}
        self._min_suspicion = min_suspicion

    def findings(self, predictor: Predictor, lines: Sequence[Line]) -> Iterator[AuditFinding]:
        """The suspicious lines for which a well-supported rule names another account."""
        ranking = zip(lines, predictor.rank(lines, CANDIDATES), strict=True)
        doubted = {
            line.invoice_id
            for line, ranked in ranking
            if self._suspicion(line, ranked) >= self._min_suspicion
        }
        # Reasons cost more than ranking. An invoice's other lines are evidence, so they are asked again too.
        doubted_lines = [line for line in lines if line.invoice_id in doubted]
        for line, ranked in zip(
            doubted_lines, predictor.rank(doubted_lines, CANDIDATES, reasons=True), strict=True
        ):
            suspicion = self._suspicion(line, ranked)
            evidence = tuple(
                reason for reason in ranked.evidence[0] if isinstance(reason, RuleEvidence | CaseEvidence)
            )
            if suspicion >= self._min_suspicion and any(
                self._is_practice(reason, predictor) for reason in evidence
            ):
                yield AuditFinding(line, ranked.accounts[0], ranked.probabilities[0], suspicion, evidence)

    def _suspicion(self, line: Line, ranked: RankedAccounts) -> float:
        """The odds of the likeliest account against the booked one, weighed by how rare mistakes are.

        A rare account is improbable for any line, and is mostly chosen with care, so its odds count less.
        """
        if (
            ranked.unfamiliar
            or ranked.accounts[0] == line.account
            or ranked.probabilities[0] < _MIN_RIVAL_PROBABILITY
        ):
            return 0.0
        chances = dict(zip(ranked.accounts, ranked.probabilities, strict=True))
        booked = chances.get(line.account, 0) + max(1 - sum(chances.values()), 0) / _UNLISTED_ACCOUNTS
        odds = _MISTAKE_ODDS * ranked.probabilities[0] / (booked + _PROBABILITY_FLOOR)
        odds *= math.sqrt(max(self._relative_frequency[line.account], _MIN_RELATIVE_FREQUENCY))
        return round(odds / (1 + odds), 4)

    def _is_practice(self, rule: RuleEvidence | CaseEvidence, predictor: Predictor) -> bool:
        """Whether a rule shows a settled practice. The model also follows one invoice, which may be wrong."""
        if (
            isinstance(rule, CaseEvidence)
            or not rule.conditions
            or rule.correct < _MIN_PRACTICE_SHARE * rule.predicted
        ):
            return False
        supporting = predictor.trace(rule.conditions, rule.account)[0]
        return len({self._invoices[line_id] for line_id in supporting}) >= _MIN_PRACTICE_INVOICES
