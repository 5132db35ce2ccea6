"""Solving one invoice again with the odds of the last run, and writing outcomes to the books."""

from collections.abc import Mapping
from decimal import Decimal
from typing import NamedTuple

import numpy as np
from sqlalchemy import Connection

from kontier.books.reconciling.pairings import Linked, bookings, document
from kontier.domain.accounts import Account
from kontier.domain.reconciliation import AccountTotal, AmountInterpretation, InvoiceResult, InvoiceState
from kontier.reconcile import sides
from kontier.reconcile.attempts import SPREAD, Attempt
from kontier.reconcile.knapsack import Floats
from kontier.reconcile.matching import Match, match
from kontier.reconcile.questions import with_questions
from kontier.store import lines, reconciliation
from kontier.store.reconciliation import Odds, Solved


class Work(NamedTuple):
    """An invoice as it was read, and what was made of it."""

    linked: Linked
    match: Match
    outcome: InvoiceResult
    odds: Odds


def odds_by_line(found: Match, odds: Floats) -> Odds:
    """The odds under the names that outlast a run, for the lines where they matter."""
    if found.unique:
        return {}
    return {
        line.id: dict(zip(found.accounts, row, strict=True))
        for line, row in zip(found.pairing.lines, odds.tolist(), strict=True)
        if len(set(row)) > 1
    }


def solve_again(linked: Linked, odds: Odds) -> Work:
    """Take in what has changed on an invoice, without training again."""
    found = match(linked.pairing)
    rows = [odds.get(line.id, {}) for line in linked.pairing.lines]
    table = np.array(
        [[row.get(each, min(row.values(), default=1.0)) for each in found.accounts] for row in rows]
    )
    return Work(linked, found, with_questions(found, table, found.solve(table)), odds)


def write(connection: Connection, done: list[Work]) -> None:
    """Book the settled lines, open those that no longer are, and keep the outcomes."""
    lines.book(connection, [change for each in done for change in bookings(each.linked, each.outcome)])
    solved = [
        Solved(each.linked.invoice.id, each.linked.entries[0].id, each.outcome, each.odds) for each in done
    ]
    reconciliation.put(connection, solved)


def state(work: Work, chart: Mapping[str, Account]) -> InvoiceState:
    """Both sides as the chosen reading counts them, or as they stand if none fits."""
    linked, outcome = work.linked, work.outcome
    used = (each.attempt for each in work.match.candidates if each.attempt.reading == outcome.reading)
    attempt = next(used, None) or Attempt.of(sides.net(linked.pairing), AmountInterpretation(), 0, 0)
    amounts = [attempt.unit * (0 if item == SPREAD else attempt.amounts[item]) for item in attempt.items]
    stored = tuple(each.line for each in linked.invoice.lines)
    totals = {
        account: total * attempt.unit for account, total in zip(attempt.accounts, attempt.totals, strict=True)
    }
    assigned = dict.fromkeys(totals, 0 * attempt.unit)
    for line, amount in zip(stored, amounts, strict=True):
        if line.account:
            assigned[line.account] = assigned.get(line.account, Decimal(0)) + amount
    if len(attempt.amounts) > len(stored) and outcome.proposal:
        # The smaller part of a split line has no line to be booked on, and follows from the reading.
        proposed = list(zip(outcome.proposal, amounts, strict=True))
        short = max(
            totals, key=lambda each: abs(totals[each] - sum(part for at, part in proposed if at == each))
        )
        assigned[short] += attempt.amounts[-1] * attempt.unit
    accounts = tuple(
        AccountTotal(number, chart[number].name if number in chart else "", total, so_far, total - so_far)
        for number, so_far in assigned.items()
        for total in [totals.get(number, 0 * attempt.unit)]
    )
    return InvoiceState(
        document(linked.invoice), stored, tuple(amounts), accounts, linked.pairing.postings, outcome
    )
