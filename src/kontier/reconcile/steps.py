"""The five steps of Panichi and Lazzeri as separate functions, for use with any classifier.

1. Match: `match_all`, then `matched_lines` for the lines that the amounts prove.
2. Train a classifier on these lines.
3. Infer the other lines' odds: `infer`.
4. Validate the odds against the totals: `validate` or `validate_by_astar`, then `settled_lines`.
5. Train again on the settled lines.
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
from kontier.reconcile.matching import UNCHECKED_DISCOUNT, Match, match

T = TypeVar("T")

ClassifierFunction = Callable[[Sequence[Line], Sequence[Sequence[str]]], Sequence[Floats]]
"""Takes lines and, for each, the accounts in question; gives each line's probabilities over its accounts."""

_MIN_SLOW_CALLS_FOR_WORKERS = 24
_MIN_LINES_FOR_WORKERS = 50_000


def match_all(pairings: Sequence[Pairing], progress: Progress = silent) -> list[Match]:
    """Exact matching: what the amounts alone say about each invoice."""
    multi_account = [len({row.account for row in pairing.postings}) > 1 for pairing in pairings]
    line_count = sum(
        len(pairing.lines)
        for pairing, has_several in zip(pairings, multi_account, strict=True)
        if has_several
    )
    slow = multi_account if line_count > _MIN_LINES_FOR_WORKERS else [False] * len(multi_account)
    return _call_all(
        match, [(pairing,) for pairing in pairings], slow, ProgressStep.MATCHING_AMOUNTS, progress
    )


def matched_lines(matches: Iterable[Match], *, whole_invoices: bool = False) -> list[Line]:
    """The lines whose account the amounts force. The paper takes only `whole_invoices` with one solution."""
    return [
        line
        for match in matches
        if match.unique or not whole_invoices
        for line in labelled(match, match.forced())
    ]


def infer(
    classifier: ClassifierFunction, matches: Sequence[Match], *, every_line: bool = False
) -> list[Floats]:
    """Each match's odds: a row per line and a column per account in `Match.accounts`.

    The classifier is not asked about lines whose account is forced, unless `every_line` is set.
    """
    queries = [
        (index, row)
        for index, match in enumerate(matches)
        for row, account in enumerate(match.forced())
        if (every_line or not account) and len(match.accounts) > 1
    ]
    odds = [match.even_odds() for match in matches]
    lines = [matches[index].pairing.lines[row] for index, row in queries]
    answers = classifier(lines, [matches[index].accounts for index, _ in queries]) if queries else []
    for (index, row), answer in zip(queries, answers, strict=True):
        odds[index][row] = answer
    return odds


def validate(
    matches: Sequence[Match], odds: Sequence[Floats], progress: Progress = silent
) -> list[InvoiceResult]:
    """Correct each invoice's odds by its totals, which gives the lines' probabilities."""
    calls = list(zip(matches, odds, strict=True))
    return _call_all(
        Match.solve,
        calls,
        [not match.enumerated for match in matches],
        ProgressStep.CHECKING_TOTALS,
        progress,
    )


def validate_by_astar(
    matches: Sequence[Match], odds: Sequence[Floats], limit: int = DEFAULT_LIMIT, progress: Progress = silent
) -> list[InvoiceResult]:
    """The paper's validation: an invoice's labels are all accepted, or all discarded as ambiguous."""
    calls = [(match, match_odds, limit) for match, match_odds in zip(matches, odds, strict=True)]
    slow = [match_odds.size > 40 and not match.unique for match, match_odds, _ in calls]
    return _call_all(_validate_one_by_astar, calls, slow, ProgressStep.SEARCHING_ASTAR, progress)


def labelled(match: Match, accounts: Sequence[str]) -> list[Line]:
    """The invoice's lines with these accounts set, leaving out lines whose account is ""."""
    pairs = zip(match.pairing.lines, accounts, strict=True)
    return [replace(line, account=account) for line, account in pairs if account]


def settled_accounts(match: Match, outcome: InvoiceResult) -> list[str]:
    """Each line's account if it may be learned from, or else an empty text."""
    pairs = zip(match.pairing.lines, outcome.findings, strict=True)
    return [line.account or (finding.status.settled and finding.account) or "" for line, finding in pairs]


def settled_lines(matches: Iterable[Match], outcomes: Iterable[InvoiceResult]) -> list[Line]:
    """The lines that may be learned from, with their accounts."""
    pairs = zip(matches, outcomes, strict=True)
    return [line for match, outcome in pairs for line in labelled(match, settled_accounts(match, outcome))]


def _validate_one_by_astar(match: Match, odds: Floats, limit: int) -> InvoiceResult:
    """Validate one invoice's most probable labels with A*."""
    if match.unique or not match.candidates[0].conclusive:
        return match.solve(odds)
    candidate = match.candidates[0]
    hypothesis, item_odds = candidate.hypothesis, candidate.item_odds(odds) + 1e-12
    labels = item_odds.argmax(axis=1).tolist()
    assignment = astar(
        hypothesis.amounts,
        hypothesis.totals,
        labels,
        tolerance=hypothesis.tolerance,
        pinned=candidate.pinned,
        limit=limit,
    )
    if assignment is None:
        probabilities = np.minimum(item_odds / item_odds.sum(axis=1, keepdims=True), UNCHECKED_DISCOUNT)
        return match.outcome(hypothesis.interpretation, candidate.by_line(probabilities, len(match.accounts)))
    probabilities = candidate.by_line(np.eye(len(hypothesis.totals))[assignment], len(match.accounts))
    return match.outcome(
        hypothesis.interpretation,
        probabilities,
        proposal=[match.accounts[column] for column in probabilities.argmax(axis=1)],
    )


def _call_all(
    function: Callable[..., T],
    calls: Sequence[tuple[object, ...]],
    slow: Sequence[bool],
    step: ProgressStep,
    progress: Progress,
) -> list[T]:
    """Call a function with each argument tuple: slow calls in worker processes, if there are enough."""
    in_workers = [index for index, is_slow in enumerate(slow) if is_slow]
    answers: Iterable[T] = ()
    if len(in_workers) >= _MIN_SLOW_CALLS_FOR_WORKERS:
        from joblib import Parallel, delayed

        answers = Parallel(-1, return_as="generator")(
            delayed(function)(*calls[index]) for index in in_workers
        )
    else:
        in_workers = []
    results: dict[int, T] = {}
    for index in sorted(set(range(len(calls))).difference(in_workers)):
        results[index] = function(*calls[index])
        progress(step, len(results), len(calls))
    for index, answer in zip(in_workers, answers, strict=True):
        results[index] = answer
        progress(step, len(results), len(calls))
    return [results[index] for index in range(len(calls))]
