"""Estimating how many lines of an invoice an accountant's answer on one line would settle."""

from dataclasses import replace

import numpy as np

from kontier.domain.reconciliation import LIKELY_THRESHOLD, InvoiceResult, Status
from kontier.reconcile.hypotheses import SPREAD_LINE
from kontier.reconcile.knapsack import Floats
from kontier.reconcile.matching import Match, MatchCandidate
from kontier.reconcile.solver import checked_odds

_MAX_TRELLIS_STEPS = 100_000
_MIN_ANSWER_PROBABILITY = 0.02


def with_questions(match: Match, odds: Floats, outcome: InvoiceResult) -> InvoiceResult:
    """The outcome with `settles` filled in for each ambiguous line."""
    ambiguous = [line for line, finding in enumerate(outcome.findings) if finding.status is Status.AMBIGUOUS]
    if not ambiguous:
        return outcome
    candidate = next(
        candidate for candidate in match.candidates if candidate.hypothesis.interpretation == outcome.reading
    )
    steps = sum(map(len, trellis.layers)) if (trellis := candidate.search.trellis) else _MAX_TRELLIS_STEPS
    if steps * len(ambiguous) < _MAX_TRELLIS_STEPS and candidate.hypothesis.stated:
        gains = _exact_gains(candidate, odds, ambiguous)
    else:
        gains = _estimated_gains(match, outcome, ambiguous)
    findings = list(outcome.findings)
    for line, gain in zip(ambiguous, gains, strict=True):
        # A spread line has no account of its own to ask for.
        findings[line] = replace(
            findings[line], settles=round(gain, 3) * (candidate.hypothesis.items[line] != SPREAD_LINE)
        )
    return replace(outcome, findings=tuple(findings))


def _exact_gains(candidate: MatchCandidate, odds: Floats, ambiguous: list[int]) -> list[float]:
    """Solve again under each answer, and average the lines that become likely by the answer's probability."""
    trellis, knapsack = candidate.search.trellis, candidate.search.knapsack
    assert trellis
    weights = checked_odds(knapsack, candidate.item_odds(odds))
    chances = trellis.forward_backward(weights)[0]
    keys = [(knapsack.amounts[line], weights[line].tobytes()) for line in ambiguous]
    gains = {}
    for key, line in dict(zip(keys, ambiguous, strict=True)).items():
        answers = (chances[line] >= min(_MIN_ANSWER_PROBABILITY, chances[line].max())).nonzero()[0]
        settled = []
        for column in answers:
            answered = weights.copy()
            answered[line] = np.arange(weights.shape[1]) == column
            settled.append(
                (trellis.forward_backward(answered)[0][ambiguous].max(axis=1) >= LIKELY_THRESHOLD).sum()
            )
        gains[key] = float(np.average(settled, weights=chances[line, answers]))
    return [gains[key] for key in keys]


def _estimated_gains(match: Match, outcome: InvoiceResult, ambiguous: list[int]) -> list[float]:
    """Estimate the lines settled by each answer, from the other lines torn between the same accounts.

    The more such lines there are, the less an answer helps each of them.
    """
    chances = np.array(
        [[outcome.findings[line].chances.get(account, 0) for account in match.accounts] for line in ambiguous]
    )
    deviations = np.sqrt(chances * (1 - chances))
    deviations /= np.linalg.norm(deviations, axis=1, keepdims=True) + 1e-9
    competing_lines = np.maximum(deviations @ deviations.sum(axis=0) - 1, 0)
    gains: list[float] = (1 + np.log1p(competing_lines) * 2 * (1 - chances.max(axis=1))).tolist()
    return gains
