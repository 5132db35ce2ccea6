"""Matching one invoice to its postings: which interpretations may fit, and what follows for each line."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

import numpy as np

from kontier.domain.lines import Line
from kontier.domain.reconciliation import (
    LIKELY_THRESHOLD,
    AmountInterpretation,
    Cause,
    InvoiceResult,
    LineResult,
    Pairing,
    Status,
)
from kontier.reconcile import interpretations, mismatch_causes
from kontier.reconcile.hypotheses import SPREAD_LINE, Hypothesis
from kontier.reconcile.knapsack import LARGEST_SUM, Fit, Flags, Floats, Knapsack, Solution
from kontier.reconcile.solver import KnapsackSearch, prepare

_MIN_WEIGHT_TO_TRY = 1.0
_MIN_WEIGHT_TO_ACCEPT = 3.0
_CONCLUSIVE_WEIGHT = 1000.0
_MAX_UNENUMERATED_CANDIDATES = 4
_NO_DIFFERENCE = Decimal("0.00")
UNCHECKED_DISCOUNT = 0.85
"""Scales the probabilities where no assignment was found, which keeps every line short of likely."""


@dataclass(frozen=True, slots=True, eq=False)
class MatchCandidate:
    """A hypothesis that the amounts do not rule out. `weight` is the odds for it, should it fit.

    `columns` gives the index in `Match.accounts` of each of its accounts.
    """

    hypothesis: Hypothesis
    search: KnapsackSearch
    weight: float
    pinned: dict[int, int]
    columns: list[int]

    @property
    def conclusive(self) -> bool:
        """Whether a fit makes it needless to try more complicated interpretations."""
        return self.hypothesis.stated or self.weight >= _CONCLUSIVE_WEIGHT

    def item_odds(self, odds: Floats) -> Floats:
        """Convert odds by line and match account into odds by this hypothesis's items and classes."""
        lines = [line for line, item in enumerate(self.hypothesis.items) if item != SPREAD_LINE]
        rows = np.ones(self.search.knapsack.shape)
        rows[: len(lines)] = odds[lines][:, self.columns]
        return rows

    def by_line(self, probabilities: Floats, account_count: int) -> Floats:
        """Convert probabilities by item into rows by line. A spread line follows the accounts' shares."""
        shares = np.abs(self.search.knapsack.totals) + 1e-9
        spread = shares / shares.sum() * UNCHECKED_DISCOUNT
        rows = np.zeros((len(self.hypothesis.items), account_count))
        rows[:, self.columns] = np.vstack([probabilities, spread])[list(self.hypothesis.items)]
        return rows


@dataclass(frozen=True, slots=True, eq=False)
class Match:
    """A pairing with the candidates that exact matching could not rule out.

    The candidates of one family are weighed against each other. Odds for a match have a row per line and a
    column per account.
    """

    pairing: Pairing
    accounts: tuple[str, ...]
    families: tuple[tuple[MatchCandidate, ...], ...]

    @property
    def candidates(self) -> list[MatchCandidate]:
        """The candidates of all families, the simplest first."""
        return [candidate for family in self.families for candidate in family]

    @property
    def unique(self) -> bool:
        """Whether odds could change nothing: one assignment fits, or none."""
        candidates = self.candidates
        return not candidates or (
            len(candidates) == 1 and bool(candidates[0].search.trellis and candidates[0].search.forced.all())
        )

    @property
    def enumerated(self) -> bool:
        """Whether all assignments are listed, so that solving is quick."""
        return all(candidate.search.trellis for candidate in self.candidates)

    def even_odds(self) -> Floats:
        """Odds that favour no account."""
        return np.ones((len(self.pairing.lines), len(self.accounts)))

    def forced(self) -> list[str]:
        """The account that the amounts force on each line under a stated interpretation, or ""."""
        first = next(iter(self.candidates), None)
        if not first or not first.hypothesis.stated:
            return [line.account for line in self.pairing.lines]
        columns, forced = first.search.allowed.argmax(axis=1).tolist(), first.search.forced.tolist()
        return [
            first.hypothesis.accounts[column] * sure for column, sure in zip(columns, forced, strict=True)
        ]

    def solve(self, odds: Floats | None = None) -> InvoiceResult:
        """Solve the invoice by weighing every interpretation that fits, and every assignment under it."""
        odds = self.even_odds() if odds is None else odds
        tried = list(self._solutions(odds))
        fits = [(candidate, solution) for candidate, solution in tried if solution.fit is Fit.FOUND]
        if sum(candidate.weight for candidate, _ in fits) >= _MIN_WEIGHT_TO_ACCEPT:
            return self._combine_fits(fits)
        for candidate, solution in tried:
            if candidate.conclusive and solution.probabilities.any():
                probabilities = UNCHECKED_DISCOUNT * candidate.by_line(
                    solution.probabilities, len(self.accounts)
                )
                return self.outcome(candidate.hypothesis.interpretation, probabilities)
        return self.unmatched(
            Cause.TOO_LARGE if any(candidate.conclusive for candidate, _ in tried) else None
        )

    def outcome(
        self,
        interpretation: AmountInterpretation,
        probabilities: Floats,
        certain: Flags | None = None,
        proposal: Sequence[str] = (),
    ) -> InvoiceResult:
        """Build the invoice's result from each line's probabilities over the accounts."""
        proven = [False] * len(probabilities) if certain is None else certain.tolist()
        findings = tuple(
            _line_result(line, self.accounts, row, sure)
            for line, row, sure in zip(
                self.pairing.lines, probabilities.round(6).tolist(), proven, strict=True
            )
        )
        exact = interpretation == AmountInterpretation()
        difference = _NO_DIFFERENCE if exact else mismatch_causes.difference(self.pairing)
        return InvoiceResult(findings, difference, interpretation, proposal=tuple(proposal))

    def unmatched(self, cause: Cause | None = None) -> InvoiceResult:
        """The result for an invoice that nothing fits: no accounts, the difference and its likely cause."""
        lines = self.pairing.lines
        if not cause and any(line.account for line in lines):
            unpinned = replace(self.pairing, lines=tuple(replace(line, account="") for line in lines))
            cause = Cause.DECISION if match(unpinned).solve().reading else None
        findings = tuple(
            LineResult(line.invoice, line.position, line.id, None, 0.0, Status.UNMATCHED, bool(line.account))
            for line in lines
        )
        cause = cause or mismatch_causes.likely_cause(self.pairing)
        return InvoiceResult(findings, mismatch_causes.difference(self.pairing), cause=cause)

    def _solutions(self, odds: Floats) -> Iterator[tuple[MatchCandidate, Solution]]:
        """Solve the candidates family by family, until a conclusive one fits."""
        for family in self.families:
            solved = [(candidate, candidate.search.solve(candidate.item_odds(odds))) for candidate in family]
            yield from solved
            if any(candidate.conclusive and solution.fit is Fit.FOUND for candidate, solution in solved):
                return

    def _combine_fits(self, fits: list[tuple[MatchCandidate, Solution]]) -> InvoiceResult:
        """Average the fitting candidates' probabilities by weight, and propose the best one's assignment."""
        best, solution = max(fits, key=lambda fit: (fit[0].hypothesis.stated, fit[0].weight))
        probabilities = best.by_line(solution.probabilities, len(self.accounts))
        certain = solution.certain if best.hypothesis.stated and len(fits) == 1 else None
        if certain is None and math.isfinite(best.weight):
            weighted = (
                candidate.weight * candidate.by_line(fitting.probabilities, len(self.accounts))
                for candidate, fitting in fits
            )
            total_weight = 1 + sum(candidate.weight for candidate, _ in fits)  # 1 for a wrong entry
            probabilities = sum(weighted, np.zeros(probabilities.shape)) / total_weight
        assert solution.assignment is not None
        largest = int(np.abs(best.search.knapsack.totals).argmax())
        columns = [*solution.assignment.tolist(), largest]
        proposal = [best.hypothesis.accounts[columns[item]] for item in best.hypothesis.items]
        return self.outcome(best.hypothesis.interpretation, probabilities, certain, proposal)


def match(pairing: Pairing) -> Match:
    """Exact matching: try the interpretations, simplest first, until one is proven to fit."""
    families: list[list[MatchCandidate]] = []
    unenumerated = 0
    for hypotheses in interpretations.hypothesis_families(pairing):
        family = []
        for hypothesis in hypotheses:
            if unenumerated < _MAX_UNENUMERATED_CANDIDATES and (
                candidate := _prepare_candidate(pairing, hypothesis)
            ):
                family.append(candidate)
                unenumerated += not candidate.search.trellis
        families += [family] if family else []
        if any(
            member.conclusive and (member.search.trellis or member.weight == math.inf) for member in family
        ):
            break
    accounts = sorted(
        {account for family in families for member in family for account in member.hypothesis.accounts}
    )
    for candidate in (member for family in families for member in family):
        candidate.columns.extend(map(accounts.index, candidate.hypothesis.accounts))
    return Match(pairing, tuple(accounts), tuple(map(tuple, families)))


def _prepare_candidate(pairing: Pairing, hypothesis: Hypothesis) -> MatchCandidate | None:
    """The hypothesis prepared for solving, or None if it is implausible or cannot fit."""
    if not hypothesis.balanced:
        return None
    magnitude = sum(map(abs, (*hypothesis.amounts, *hypothesis.totals)))
    if magnitude >= LARGEST_SUM // 2:
        return None
    pins = {
        item: line.account for item, line in zip(hypothesis.items, pairing.lines, strict=True) if line.account
    }
    pins.pop(SPREAD_LINE, None)
    if not {*pins.values()} <= {*hypothesis.accounts}:
        return None
    if (weight := hypothesis.weight(len(pins))) < _MIN_WEIGHT_TO_TRY:
        return None
    knapsack = Knapsack.of(hypothesis.amounts, hypothesis.totals, hypothesis.tolerance)
    zero_accounts = {
        account for account, total in zip(hypothesis.accounts, hypothesis.totals, strict=True) if not total
    }
    if zero_accounts and any(row.amount for row in pairing.postings if row.account in zero_accounts):
        # An account that was booked and reversed need not have a line.
        knapsack = replace(knapsack, empty_weight=1.0)
    pinned = {item: hypothesis.accounts.index(account) for item, account in pins.items()}
    search = prepare(knapsack, pinned)
    surcharge = hypothesis.surcharge
    if surcharge and not (search.trellis and surcharge.holds(search.trellis.any_path())):
        return None
    return None if search.fit is Fit.NONE else MatchCandidate(hypothesis, search, weight, pinned, [])


def _line_result(
    line: Line, accounts: Sequence[str], probabilities: list[float], certain: bool
) -> LineResult:
    """One line's best account and status, from its probabilities over the accounts."""
    best = max(probabilities)
    account = accounts[probabilities.index(best)]
    if certain or line.account:
        account = line.account or account
        return LineResult(
            line.invoice, line.position, line.id, account, 1.0, Status.CERTAIN, bool(line.account)
        )
    ranked = sorted(zip(accounts, probabilities, strict=True), key=lambda pair: -pair[1])
    status = Status.LIKELY if best >= LIKELY_THRESHOLD else Status.AMBIGUOUS
    possible = {account: chance for account, chance in ranked if chance >= 0.001}
    return LineResult(line.invoice, line.position, line.id, account, best, status, chances=possible)
