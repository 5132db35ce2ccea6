"""Solving one invoice again with the odds of the last run, and writing outcomes to the books."""

from collections.abc import Iterator, Mapping
from decimal import Decimal
from typing import NamedTuple

import numpy as np
from sqlalchemy import Connection

from kontier.books.reconciling.divided_lines import divided_codings
from kontier.books.reconciling.line_parts import by_line, coded_booking
from kontier.books.reconciling.pairings import (
    INFERRED_ORIGINS,
    LinkedInvoice,
    is_pinned,
    summarise_invoice,
    tax_key_and_cost_centre,
)
from kontier.domain.accounts import Account
from kontier.domain.lines import Booking
from kontier.domain.reconciliation import AccountTotal, AmountInterpretation, InvoiceResult, InvoiceState
from kontier.reconcile import comparable_amounts
from kontier.reconcile.hypotheses import SPREAD_LINE, Hypothesis
from kontier.reconcile.knapsack import Floats
from kontier.reconcile.matching import Match, match
from kontier.reconcile.questions import with_questions
from kontier.store import lines, reconciliation
from kontier.store.reconciliation import OddsByLine, OutcomeRecord


class SolvedInvoice(NamedTuple):
    """An invoice as it was read, with its match, its result and the odds that led to it."""

    linked: LinkedInvoice
    match: Match
    outcome: InvoiceResult
    odds: OddsByLine

    @property
    def result(self) -> InvoiceResult:
        """The outcome with one finding for each stored line, however many parts that has."""
        return by_line(self.outcome, self.linked.pairing.lines, self.linked.spans)


def odds_by_line(invoice_match: Match, odds: Floats) -> OddsByLine:
    """The odds keyed by line id and account for storing, for the lines where they matter."""
    if invoice_match.unique:
        return {}
    return {
        line.id: dict(zip(invoice_match.accounts, row, strict=True))
        for line, row in zip(invoice_match.pairing.lines, odds.tolist(), strict=True)
        if len(set(row)) > 1
    }


def solve_again(linked: LinkedInvoice, odds: OddsByLine) -> SolvedInvoice:
    """Solve an invoice as it is now with stored odds, without training again."""
    invoice_match = match(linked.pairing)
    rows = [odds.get(line.id, {}) for line in linked.pairing.lines]
    table = np.array(
        [
            [row.get(account, min(row.values(), default=1.0)) for account in invoice_match.accounts]
            for row in rows
        ]
    )
    return SolvedInvoice(
        linked, invoice_match, with_questions(invoice_match, table, invoice_match.solve(table)), odds
    )


def write_results(connection: Connection, solved_invoices: list[SolvedInvoice]) -> None:
    """Book the settled lines, reopen the lines that no longer are, and store the outcomes."""
    lines.book(connection, [booking for solved in solved_invoices for booking in _bookings(solved)])
    records = [
        OutcomeRecord(solved.linked.invoice.id, solved.linked.entries[0].id, solved.result, solved.odds)
        for solved in solved_invoices
    ]
    reconciliation.put_outcomes(connection, records)


def _bookings(solved: SolvedInvoice) -> Iterator[Booking]:
    """The bookings that give settled lines their codings, and reopen inferred lines no longer settled."""
    linked = solved.linked
    codings = divided_codings(linked.pairing, solved.outcome)
    for stored, span in zip(linked.invoice.lines, linked.spans, strict=True):
        line, finding, coding = stored.line, solved.outcome.findings[span[0]], codings.get(span[0], ())
        origin = INFERRED_ORIGINS.get(finding.status)
        account = finding.account if finding.account and origin else ""
        if is_pinned(stored):
            continue
        if coding:
            if (stored.parts, line.origin) != (coding, origin):
                yield coded_booking(line, coding, origin)
        elif (line.account, line.origin) != (account, origin) or (account and stored.parts):
            tax_key, cost_centre = tax_key_and_cost_centre(line, account, linked.pairing.postings)
            yield Booking(line.id, account, origin, tax_key, cost_centre, coding=())


def invoice_state(solved: SolvedInvoice, chart: Mapping[str, Account]) -> InvoiceState:
    """An invoice's lines and totals as its interpretation counts them, or net if none fits."""
    linked, hypothesis = solved.linked, _hypothesis_used(solved)
    zero = 0 * hypothesis.unit
    amounts = [
        zero if item == SPREAD_LINE else hypothesis.unit * hypothesis.amounts[item]
        for item in hypothesis.items
    ]
    totals = {
        account: total * hypothesis.unit
        for account, total in zip(hypothesis.accounts, hypothesis.totals, strict=True)
    }
    accounts = tuple(
        AccountTotal(number, chart[number].name if number in chart else "", total, so_far, total - so_far)
        for number, so_far in _assigned(solved, hypothesis, amounts, totals).items()
        for total in [totals.get(number, zero)]
    )
    stored = tuple(stored_line.line for stored_line in linked.invoice.lines)
    line_amounts = tuple(sum((amounts[index] for index in span), zero) for span in linked.spans)
    summary = summarise_invoice(linked.invoice)
    return InvoiceState(summary, stored, line_amounts, accounts, linked.postings, solved.result)


def _hypothesis_used(solved: SolvedInvoice) -> Hypothesis:
    hypotheses = (candidate.hypothesis for candidate in solved.match.candidates)
    used = (hypothesis for hypothesis in hypotheses if hypothesis.interpretation == solved.outcome.reading)
    return next(used, None) or Hypothesis.of(
        comparable_amounts.net_amounts(solved.linked.pairing), AmountInterpretation(), 0, 0
    )


def _assigned(
    solved: SolvedInvoice, hypothesis: Hypothesis, amounts: list[Decimal], totals: Mapping[str, Decimal]
) -> dict[str, Decimal]:
    """How much of the lines is booked to each account so far."""
    linked, assigned = solved.linked, dict.fromkeys(totals, 0 * hypothesis.unit)
    for stored, span in zip(linked.invoice.lines, linked.spans, strict=True):
        for index in span:
            if account := linked.pairing.lines[index].account if len(span) > 1 else stored.line.account:
                assigned[account] = assigned.get(account, Decimal(0)) + amounts[index]
    if len(hypothesis.amounts) > len(amounts) and solved.outcome.proposal:
        # The smaller part of a line that the reading divides is an item without a line.
        missing = dict(totals)
        for account, amount in zip(solved.outcome.proposal, amounts, strict=True):
            missing[account] -= amount
        assigned[max(missing, key=lambda account: abs(missing[account]))] += (
            hypothesis.amounts[-1] * hypothesis.unit
        )
    return assigned
