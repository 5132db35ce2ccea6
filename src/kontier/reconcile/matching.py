"""One invoice against its journal rows: the readings that may fit, and what follows for each line."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

import numpy as np

from kontier.domain.lines import Line
from kontier.domain.reconciliation import (
    LIKELY_FROM,
    AmountInterpretation,
    Cause,
    InvoiceResult,
    LineResult,
    Pairing,
    Status,
)
from kontier.reconcile import causes, readings
from kontier.reconcile.attempts import SPREAD, Attempt
from kontier.reconcile.knapsack import LARGEST_SUM, Fit, Flags, Floats, Knapsack, Solution
from kontier.reconcile.solver import KnapsackSearch, prepare

_WORTH_TRYING = 1.0
_CREDIBLE = 3.0
_CONCLUSIVE = 1000.0
_MOST_UNCOUNTED = 4
_NO_DIFFERENCE = Decimal("0.00")
NOT_CHECKED = 0.85
"""Scales the probabilities where no assignment was found, which keeps every line short of likely."""


@dataclass(frozen=True, slots=True, eq=False)
class Candidate:
    """A reading that the amounts do not rule out. `weight` is the odds for it, should it fit."""

    attempt: Attempt
    search: KnapsackSearch
    weight: float
    pinned: dict[int, int]
    columns: list[int]

    @property
    def conclusive(self) -> bool:
        """Whether a fit makes it needless to look at less plain readings."""
        return self.attempt.stated or self.weight >= _CONCLUSIVE

    def item_odds(self, odds: Floats) -> Floats:
        """The lines' odds over the match's accounts, as the items' over this reading's."""
        lines = [line for line, item in enumerate(self.attempt.items) if item != SPREAD]
        rows = np.ones(self.search.knapsack.shape)
        rows[: len(lines)] = odds[lines][:, self.columns]
        return rows

    def by_line(self, probabilities: Floats, width: int) -> Floats:
        """The reverse. A spread line belongs to each account by that account's share."""
        shares = np.abs(self.search.knapsack.totals) + 1e-9
        spread = shares / shares.sum() * NOT_CHECKED
        rows = np.zeros((len(self.attempt.items), width))
        rows[:, self.columns] = np.vstack([probabilities, spread])[list(self.attempt.items)]
        return rows


@dataclass(frozen=True, slots=True, eq=False)
class Match:
    """What exact matching left of a pairing. Odds for it have a row per line and a column per account."""

    pairing: Pairing
    accounts: tuple[str, ...]
    families: tuple[tuple[Candidate, ...], ...]

    @property
    def candidates(self) -> list[Candidate]:
        return [candidate for family in self.families for candidate in family]

    @property
    def unique(self) -> bool:
        """Whether odds could change nothing: one assignment fits, or none."""
        found = self.candidates
        return not found or (len(found) == 1 and bool(found[0].search.paths and found[0].search.forced.all()))

    @property
    def counted(self) -> bool:
        """Whether all assignments are listed, so that solving is quick."""
        return all(candidate.search.paths for candidate in self.candidates)

    def even_odds(self) -> Floats:
        return np.ones((len(self.pairing.lines), len(self.accounts)))

    def forced(self) -> list[str]:
        """The account that the amounts force on each line under a stated reading, or an empty text."""
        first = next(iter(self.candidates), None)
        if not first or not first.attempt.stated:
            return [line.account for line in self.pairing.lines]
        columns, forced = first.search.allowed.argmax(axis=1).tolist(), first.search.forced.tolist()
        return [first.attempt.accounts[column] * sure for column, sure in zip(columns, forced, strict=True)]

    def solve(self, odds: Floats | None = None) -> InvoiceResult:
        """Weigh every reading that fits, and every assignment under it."""
        odds = self.even_odds() if odds is None else odds
        tried = list(self._solutions(odds))
        fits = [(candidate, solution) for candidate, solution in tried if solution.fit is Fit.FOUND]
        if sum(candidate.weight for candidate, _ in fits) >= _CREDIBLE:
            return self._weighed(fits)
        for candidate, solution in tried:
            if candidate.conclusive and solution.probabilities.any():
                chances = NOT_CHECKED * candidate.by_line(solution.probabilities, len(self.accounts))
                return self.outcome(candidate.attempt.reading, chances)
        return self.unmatched(Cause.TOO_LARGE if any(each.conclusive for each, _ in tried) else None)

    def outcome(
        self,
        reading: AmountInterpretation,
        chances: Floats,
        certain: Flags | None = None,
        proposal: Sequence[str] = (),
    ) -> InvoiceResult:
        """Findings from each line's probabilities over the accounts."""
        proven = [False] * len(chances) if certain is None else certain.tolist()
        findings = tuple(
            _finding(line, self.accounts, row, sure)
            for line, row, sure in zip(self.pairing.lines, chances.round(6).tolist(), proven, strict=True)
        )
        difference = _NO_DIFFERENCE if reading == AmountInterpretation() else causes.difference(self.pairing)
        return InvoiceResult(findings, difference, reading, proposal=tuple(proposal))

    def unmatched(self, cause: Cause | None = None) -> InvoiceResult:
        """No account for any line, with the difference and its likely cause."""
        lines = self.pairing.lines
        if not cause and any(line.account for line in lines):
            unpinned = replace(self.pairing, lines=tuple(replace(line, account="") for line in lines))
            cause = Cause.DECISION if match(unpinned).solve().reading else None
        findings = tuple(
            LineResult(line.invoice, line.position, line.id, None, 0.0, Status.UNMATCHED, bool(line.account))
            for line in lines
        )
        cause = cause or causes.likely_cause(self.pairing)
        return InvoiceResult(findings, causes.difference(self.pairing), cause=cause)

    def _solutions(self, odds: Floats) -> Iterator[tuple[Candidate, Solution]]:
        for family in self.families:
            solved = [(candidate, candidate.search.solve(candidate.item_odds(odds))) for candidate in family]
            yield from solved
            if any(each.conclusive and solution.fit is Fit.FOUND for each, solution in solved):
                return

    def _weighed(self, fits: list[tuple[Candidate, Solution]]) -> InvoiceResult:
        best, solution = max(fits, key=lambda fit: (fit[0].attempt.stated, fit[0].weight))
        chances = best.by_line(solution.probabilities, len(self.accounts))
        certain = solution.certain if best.attempt.stated and len(fits) == 1 else None
        if certain is None and math.isfinite(best.weight):
            weighted = (
                each.weight * each.by_line(its.probabilities, len(self.accounts)) for each, its in fits
            )
            chances = sum(weighted, np.zeros(chances.shape)) / (1 + sum(each.weight for each, _ in fits))
        assert solution.assignment is not None
        largest = int(np.abs(best.search.knapsack.totals).argmax())
        columns = [*solution.assignment.tolist(), largest]
        proposal = [best.attempt.accounts[columns[item]] for item in best.attempt.items]
        return self.outcome(best.attempt.reading, chances, certain, proposal)


def match(pairing: Pairing) -> Match:
    """Exact matching: try the readings, plainest first, until one is proven to fit."""
    families: list[list[Candidate]] = []
    uncounted = 0
    for attempts in readings.families(pairing):
        family = []
        for attempt in attempts:
            if uncounted < _MOST_UNCOUNTED and (candidate := _candidate(pairing, attempt)):
                family.append(candidate)
                uncounted += not candidate.search.paths
        families += [family] if family else []
        if any(each.conclusive and (each.search.paths or each.weight == math.inf) for each in family):
            break
    accounts = sorted(
        {account for family in families for each in family for account in each.attempt.accounts}
    )
    for candidate in (each for family in families for each in family):
        candidate.columns.extend(map(accounts.index, candidate.attempt.accounts))
    return Match(pairing, tuple(accounts), tuple(map(tuple, families)))


def _candidate(pairing: Pairing, attempt: Attempt) -> Candidate | None:
    if not attempt.balanced or sum(map(abs, (*attempt.amounts, *attempt.totals))) >= LARGEST_SUM // 2:
        return None
    pins = {
        item: line.account for item, line in zip(attempt.items, pairing.lines, strict=True) if line.account
    }
    pins.pop(SPREAD, None)
    if not {*pins.values()} <= {*attempt.accounts} or (weight := attempt.weight(len(pins))) < _WORTH_TRYING:
        return None
    knapsack = Knapsack.of(attempt.amounts, attempt.totals, attempt.tolerance)
    zero = {account for account, total in zip(attempt.accounts, attempt.totals, strict=True) if not total}
    if zero and any(row.amount for row in pairing.postings if row.account in zero):
        # An account that was booked and reversed need not have a line.
        knapsack = replace(knapsack, empty_weight=1.0)
    pinned = {item: attempt.accounts.index(account) for item, account in pins.items()}
    search = prepare(knapsack, pinned)
    if attempt.surcharge and not (search.paths and attempt.surcharge.holds(search.paths.any_path())):
        return None
    return None if search.fit is Fit.NONE else Candidate(attempt, search, weight, pinned, [])


def _finding(line: Line, accounts: Sequence[str], chances: list[float], certain: bool) -> LineResult:
    best = max(chances)
    account = accounts[chances.index(best)]
    if certain or line.account:
        account = line.account or account
        return LineResult(
            line.invoice, line.position, line.id, account, 1.0, Status.CERTAIN, bool(line.account)
        )
    ranked = sorted(zip(accounts, chances, strict=True), key=lambda each: -each[1])
    status = Status.LIKELY if best >= LIKELY_FROM else Status.AMBIGUOUS
    possible = {account: chance for account, chance in ranked if chance >= 0.001}
    return LineResult(line.invoice, line.position, line.id, account, best, status, chances=possible)
