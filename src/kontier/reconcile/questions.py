"""How much an accountant's answer on one line would settle of its invoice."""

from dataclasses import replace

import numpy as np

from kontier.domain.reconciliation import LIKELY_FROM, InvoiceResult, Status
from kontier.reconcile.attempts import SPREAD
from kontier.reconcile.knapsack import Floats
from kontier.reconcile.matching import Candidate, Match
from kontier.reconcile.solver import checked_odds

_MOST_STEPS = 100_000
_WORTH_ASKING = 0.02


def with_questions(match: Match, odds: Floats, outcome: InvoiceResult) -> InvoiceResult:
    """The outcome with `settles` filled in for each ambiguous line."""
    asked = [line for line, each in enumerate(outcome.findings) if each.status is Status.AMBIGUOUS]
    if not asked:
        return outcome
    candidate = next(each for each in match.candidates if each.attempt.reading == outcome.reading)
    steps = sum(map(len, paths.layers)) if (paths := candidate.search.paths) else _MOST_STEPS
    if steps * len(asked) < _MOST_STEPS and candidate.attempt.stated:
        gains = _counted(candidate, odds, asked)
    else:
        gains = _estimated(match, outcome, asked)
    findings = list(outcome.findings)
    for line, gain in zip(asked, gains, strict=True):
        # A spread line has no account of its own to ask for.
        findings[line] = replace(
            findings[line], settles=round(gain, 3) * (candidate.attempt.items[line] != SPREAD)
        )
    return replace(outcome, findings=tuple(findings))


def _counted(candidate: Candidate, odds: Floats, asked: list[int]) -> list[float]:
    """Solve again under each answer, and average the lines that become likely by the answer's probability."""
    paths, knapsack = candidate.search.paths, candidate.search.knapsack
    assert paths
    weights = checked_odds(knapsack, candidate.item_odds(odds))
    chances = paths.weigh(weights)[0]
    marks = [(knapsack.amounts[line], weights[line].tobytes()) for line in asked]
    gains = {}
    for mark, line in dict(zip(marks, asked, strict=True)).items():
        answers = (chances[line] >= min(_WORTH_ASKING, chances[line].max())).nonzero()[0]
        settled = []
        for column in answers:
            answered = weights.copy()
            answered[line] = np.arange(weights.shape[1]) == column
            settled.append((paths.weigh(answered)[0][asked].max(axis=1) >= LIKELY_FROM).sum())
        gains[mark] = float(np.average(settled, weights=chances[line, answers]))
    return [gains[mark] for mark in marks]


def _estimated(match: Match, outcome: InvoiceResult, asked: list[int]) -> list[float]:
    """An answer helps the lines that waver between the same accounts, and the less the more they are."""
    chances = np.array(
        [[outcome.findings[line].chances.get(each, 0) for each in match.accounts] for line in asked]
    )
    doubt = np.sqrt(chances * (1 - chances))
    doubt /= np.linalg.norm(doubt, axis=1, keepdims=True) + 1e-9
    rivals = np.maximum(doubt @ doubt.sum(axis=0) - 1, 0)
    gains: list[float] = (1 + np.log1p(rivals) * 2 * (1 - chances.max(axis=1))).tolist()
    return gains
