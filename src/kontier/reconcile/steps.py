"""The paper's steps, one by one and with any classifier.

1. `match_all`, then `matched_lines` for what is unambiguous. 2. Train on those. 3. `infer`.
4. `validate` or `validate_by_astar`, then `settled_lines`. 5. Train again.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import TypeVar

import numpy as np

from kontier.domain.lines import Line
from kontier.domain.progress import Progress, ProgressStep, silent
from kontier.domain.reconciliation import InvoiceResult, Pairing
from kontier.reconcile.astar import DEFAULT_LIMIT, astar
from kontier.reconcile.knapsack import Floats
from kontier.reconcile.matching import NOT_CHECKED, Match, match

T = TypeVar("T")

Classifier = Callable[[Sequence[Line], Sequence[Sequence[str]]], Sequence[Floats]]
"""Takes lines and, for each, the accounts in question; gives each line's probabilities over its accounts."""

_SLOW_CALLS_WORTH_WORKERS = 24
_LINES_WORTH_WORKERS = 50_000


def match_all(pairings: Sequence[Pairing], progress: Progress = silent) -> list[Match]:
    """Exact matching: what the amounts alone say about each invoice."""
    split = [len({row.account for row in each.postings}) > 1 for each in pairings]
    lines = sum(len(each.lines) for each, several in zip(pairings, split, strict=True) if several)
    slow = split if lines > _LINES_WORTH_WORKERS else [False] * len(split)
    return _map(match, [(each,) for each in pairings], slow, ProgressStep.MATCHING_AMOUNTS, progress)


def matched_lines(matches: Iterable[Match], *, whole_invoices: bool = False) -> list[Line]:
    """The lines whose account the amounts force. The paper takes only `whole_invoices` with one solution."""
    return [
        line
        for each in matches
        if each.unique or not whole_invoices
        for line in labelled(each, each.forced())
    ]


def infer(classifier: Classifier, matches: Sequence[Match], *, every_line: bool = False) -> list[Floats]:
    """Each match's odds: a row per line and a column per account in `Match.accounts`.

    The classifier is not asked about lines whose account is forced, unless `every_line` is set.
    """
    asked = [
        (place, row)
        for place, each in enumerate(matches)
        for row, account in enumerate(each.forced())
        if (every_line or not account) and len(each.accounts) > 1
    ]
    odds = [each.even_odds() for each in matches]
    lines = [matches[place].pairing.lines[row] for place, row in asked]
    answers = classifier(lines, [matches[place].accounts for place, _ in asked]) if asked else []
    for (place, row), answer in zip(asked, answers, strict=True):
        odds[place][row] = answer
    return odds


def validate(
    matches: Sequence[Match], odds: Sequence[Floats], progress: Progress = silent
) -> list[InvoiceResult]:
    """Probabilities given the totals."""
    calls = list(zip(matches, odds, strict=True))
    return _map(
        Match.solve, calls, [not each.counted for each in matches], ProgressStep.CHECKING_TOTALS, progress
    )


def validate_by_astar(
    matches: Sequence[Match], odds: Sequence[Floats], limit: int = DEFAULT_LIMIT, progress: Progress = silent
) -> list[InvoiceResult]:
    """The paper's validation: an invoice's labels are all accepted, or all discarded as ambiguous."""
    calls = [(each, its, limit) for each, its in zip(matches, odds, strict=True)]
    slow = [its.size > 40 and not each.unique for each, its, _ in calls]
    return _map(_by_astar, calls, slow, "Searching with A*", progress)


def labelled(match: Match, accounts: Sequence[str]) -> list[Line]:
    """Those of an invoice's lines that are given an account here, with it."""
    pairs = zip(match.pairing.lines, accounts, strict=True)
    return [replace(line, account=account) for line, account in pairs if account]


def settled_accounts(match: Match, outcome: InvoiceResult) -> list[str]:
    """Each line's account if it may be learned from, or else an empty text."""
    pairs = zip(match.pairing.lines, outcome.findings, strict=True)
    return [line.account or (found.status.settled and found.account) or "" for line, found in pairs]


def settled_lines(matches: Iterable[Match], outcomes: Iterable[InvoiceResult]) -> list[Line]:
    """The lines that may be learned from, with their accounts."""
    pairs = zip(matches, outcomes, strict=True)
    return [line for each, outcome in pairs for line in labelled(each, settled_accounts(each, outcome))]


def _by_astar(match: Match, odds: Floats, limit: int) -> InvoiceResult:
    if match.unique or not match.candidates[0].conclusive:
        return match.solve(odds)
    candidate = match.candidates[0]
    attempt, guesses = candidate.attempt, candidate.item_odds(odds) + 1e-12
    labels = guesses.argmax(axis=1).tolist()
    found = astar(
        attempt.amounts,
        attempt.totals,
        labels,
        tolerance=attempt.tolerance,
        pinned=candidate.pinned,
        limit=limit,
    )
    if found is None:
        chances = np.minimum(guesses / guesses.sum(axis=1, keepdims=True), NOT_CHECKED)
        return match.outcome(attempt.reading, candidate.by_line(chances, len(match.accounts)))
    chances = candidate.by_line(np.eye(len(attempt.totals))[found], len(match.accounts))
    return match.outcome(
        attempt.reading, chances, proposal=[match.accounts[at] for at in chances.argmax(axis=1)]
    )


def _map(
    function: Callable[..., T],
    calls: Sequence[tuple[object, ...]],
    slow: Sequence[bool],
    step: ProgressStep,
    progress: Progress,
) -> list[T]:
    """Make the slow calls on all cores, if there are enough of them, and the others here meanwhile."""
    away = [place for place, flag in enumerate(slow) if flag]
    answers: Iterable[T] = ()
    if len(away) >= _SLOW_CALLS_WORTH_WORKERS:
        from joblib import Parallel, delayed

        answers = Parallel(-1, return_as="generator")(delayed(function)(*calls[place]) for place in away)
    else:
        away = []
    results: dict[int, T] = {}
    for place in sorted(set(range(len(calls))).difference(away)):
        results[place] = function(*calls[place])
        progress(step, len(results), len(calls))
    for place, answer in zip(away, answers, strict=True):
        results[place] = answer
        progress(step, len(results), len(calls))
    return [results[place] for place in range(len(calls))]
