"""Solving one invoice again with the odds of the last run, and writing outcomes to the books."""

from collections.abc import Mapping
from decimal import Decimal
from typing import NamedTuple

import numpy as np
from sqlalchemy import Connection

from kontier.books.reconciling.pairings import LinkedInvoice, bookings_for, summarise_invoice
from kontier.domain.accounts import Account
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
    lines.book(
        connection,
        [
            change
            for solved_invoice in solved_invoices
            for change in bookings_for(solved_invoice.linked, solved_invoice.outcome)
        ],
    )
    records = [
        OutcomeRecord(
            solved_invoice.linked.invoice.id,
            solved_invoice.linked.entries[0].id,
            solved_invoice.outcome,
            solved_invoice.odds,
        )
        for solved_invoice in solved_invoices
    ]
    reconciliation.put_outcomes(connection, records)


def invoice_state(solved: SolvedInvoice, chart: Mapping[str, Account]) -> InvoiceState:
    """An invoice's lines and totals as its interpretation counts them, or net if none fits."""
    linked, outcome = solved.linked, solved.outcome
    used = (
        candidate.hypothesis
        for candidate in solved.match.candidates
        if candidate.hypothesis.interpretation == outcome.reading
    )
    hypothesis = next(used, None) or Hypothesis.of(
        comparable_amounts.net_amounts(linked.pairing), AmountInterpretation(), 0, 0
    )
    amounts = [
        hypothesis.unit * (0 if item == SPREAD_LINE else hypothesis.amounts[item])
        for item in hypothesis.items
    ]
    stored = tuple(stored_line.line for stored_line in linked.invoice.lines)
    totals = {
        account: total * hypothesis.unit
        for account, total in zip(hypothesis.accounts, hypothesis.totals, strict=True)
    }
    assigned = dict.fromkeys(totals, 0 * hypothesis.unit)
    for line, amount in zip(stored, amounts, strict=True):
        if line.account:
            assigned[line.account] = assigned.get(line.account, Decimal(0)) + amount
    if len(hypothesis.amounts) > len(stored) and outcome.proposal:
        # The smaller part of a split line has no line to be booked on, and follows from the interpretation.
        proposed = list(zip(outcome.proposal, amounts, strict=True))
        short_account = max(
            totals,
            key=lambda account: abs(
                totals[account]
                - sum(part for proposed_account, part in proposed if proposed_account == account)
            ),
        )
        assigned[short_account] += hypothesis.amounts[-1] * hypothesis.unit
    accounts = tuple(
        AccountTotal(number, chart[number].name if number in chart else "", total, so_far, total - so_far)
        for number, so_far in assigned.items()
        for total in [totals.get(number, 0 * hypothesis.unit)]
    )
    return InvoiceState(
        summarise_invoice(linked.invoice), stored, tuple(amounts), accounts, linked.pairing.postings, outcome
    )
