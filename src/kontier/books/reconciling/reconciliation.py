"""Recovering line accounts from the journal's totals."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from decimal import Decimal

from sqlalchemy import Connection

from kontier.books.reconciling import solving
from kontier.books.reconciling.line_parts import coded_booking
from kontier.books.reconciling.pairings import (
    LinkedInvoice,
    load_linked_invoices,
    summarise_invoice,
    tax_key_and_cost_centre,
)
from kontier.books.reconciling.solving import SolvedInvoice
from kontier.books.reviewing import decisions
from kontier.domain.choices import one_of
from kontier.domain.journal import Posting, PostingRole
from kontier.domain.lines import Booking, Origin
from kontier.domain.problems import InputError, NotFoundError
from kontier.domain.progress import Progress, ProgressStep, silent
from kontier.domain.reconciliation import (
    Answered,
    Cause,
    DocumentSummary,
    InvoiceResult,
    InvoiceState,
    InvoiceSummary,
    LineResult,
    Overview,
    Question,
    ReconciliationReport,
    Solver,
    Status,
)
from kontier.domain.review import Action
from kontier.domain.stored import Page, StoredInvoice, StoredLine
from kontier.store import accounts, comparisons, invoices, journal, lines, links, reconciliation
from kontier.store.database import Store
from kontier.store.knowledge import knowledge
from kontier.store.state import Version, version

_DIFFERING_SHOWN = 20


class Reconciliation:
    """Runs reconciliation, lists its results and takes the accountant's answers. Imports do the linking."""

    def __init__(self, store: Store) -> None:
        self._store = store

    def run(self, solver: Solver | str = Solver.DEFAULT, progress: Progress = silent) -> ReconciliationReport:
        """Work out the lines of every invoice that has a journal entry, and book the certain and likely ones.

        Each run starts from the amounts, the history and people's decisions, never from an earlier run.
        The books stay open to others meanwhile, and all labels are written in one transaction.
        """
        from kontier.reconcile import self_training

        solver = one_of(Solver, solver)
        progress(ProgressStep.READING_JOURNAL, 0, 0)
        with self._store.reading() as connection:
            version_read, linked = version(connection), load_linked_invoices(connection)
            history = [line for line in lines.training_lines(connection) if line.invoice_id not in linked]
            learn = self_training.make_learner(history, knowledge(connection))
            unbooked = reconciliation.invoices_without_entry(connection, 0, None, only_open=True).items
            outcomes = {
                invoice.id: _result_without_entry(invoice)
                for invoice in invoices.by_ids(connection, unbooked)
            }
            unlinked_entries = reconciliation.entries_without_invoice(connection, 0, 1).total
        pairings = [linked_invoice.pairing for linked_invoice in linked.values()]
        results, round_count = self_training.reconcile(pairings, learn, solver, progress)
        progress(ProgressStep.BOOKING_SETTLED, 0, 0)
        solved_by_id = {
            invoice_id: SolvedInvoice(
                linked_invoice, result.match, result.outcome, solving.odds_by_line(result.match, result.odds)
            )
            for (invoice_id, linked_invoice), result in zip(linked.items(), results, strict=True)
        }
        outcomes |= {
            invoice_id: solved.result
            for invoice_id, solved in self._write(solved_by_id, version_read).items()
        }
        return ReconciliationReport(
            tuple(outcomes[invoice_id] for invoice_id in sorted(outcomes)), unlinked_entries, round_count
        )

    def overview(self) -> Overview:
        """Where reconciliation stands."""
        with self._store.reading() as connection:
            differing = list(comparisons.unconfirmed(connection))
            return Overview(
                reconciliation.invoice_counts(connection),
                reconciliation.count_waiting(connection),
                reconciliation.open_questions(connection, 0, 1).total,
                reconciliation.invoices_without_entry(connection, 0, 1, only_open=False).total,
                reconciliation.entries_without_invoice(connection, 0, 1).total,
                reconciliation.count_in_journal(connection),
                len(differing),
                tuple(map(summarise_invoice, invoices.by_ids(connection, differing[:_DIFFERING_SHOWN]))),
            )

    def invoices(
        self, status: Status | str | None = None, offset: int = 0, limit: int | None = 100
    ) -> Page[InvoiceSummary]:
        """The reconciled invoices, unmatched ones first and then the ambiguous."""
        status_filter = one_of(Status, status) if status else None
        with self._store.reading() as connection:
            page = reconciliation.outcome_summaries(connection, status_filter, offset, limit)
            stored = invoices.by_ids(connection, [row.invoice_id for row in page.items])
        items = tuple(
            InvoiceSummary(
                summarise_invoice(invoice),
                row.status,
                sum(not stored_line.line.account for stored_line in invoice.lines),
                *row[2:],
            )
            for invoice, row in zip(stored, page.items, strict=True)
        )
        return Page(items, page.total, offset)

    def invoice(self, invoice_id: int) -> InvoiceState:
        """One invoice's lines beside its journal totals, with every decision so far taken in."""
        with self._store.reading() as connection:
            linked, odds = (
                _load_one(connection, invoice_id),
                reconciliation.stored_odds(connection, invoice_id),
            )
            chart = accounts.chart(connection)
        return solving.invoice_state(solving.solve_again(linked, odds), chart)

    def questions(self, offset: int = 0, limit: int | None = 100) -> Page[Question]:
        """The ambiguous lines, in order of how many lines one answer would settle."""
        with self._store.reading() as connection:
            page = reconciliation.open_questions(connection, offset, limit)
            ambiguous = lines.by_ids(connection, [line_id for line_id, _, _ in page.items])
        pairs = zip(ambiguous, page.items, strict=True)
        return Page(
            tuple(Question(line, chances, settles) for line, (_, settles, chances) in pairs),
            page.total,
            offset,
        )

    def answer(self, line_id: int, account: str, *, revision: int | None = None, user: str = "") -> Answered:
        """Pin a line to an account as a person's decision, and solve the rest of its invoice again.

        Of a line with open parts, the first of them gets the account.
        The decision is a step on the review trail. `revision` is the `Line.revision` that the person saw.
        """
        account = account.strip()
        with self._store.writing() as connection:
            before = decisions.get_line_for_change(connection, line_id, revision, user)
            postings = _load_one(connection, before.line.invoice_id).postings
            # An account in the entry may have been closed since it was booked.
            if account not in {row.account for row in postings}:
                choices = sorted({row.account for row in postings if row.role is PostingRole.EXPENSE})
                raise InputError("reconciliation.account_not_in_entry", account=account, choices=choices)
            lines.book(connection, [_answer_booking(before, account, postings)])
            step = decisions.record_step(connection, {line_id: before}, Action.CORRECT, user)
        return Answered(step.id, self.refresh(before.line.invoice_id))

    def refresh(self, invoice_id: int) -> InvoiceState:
        """Solve and book one invoice again, after a step in review has changed its lines."""
        with self._store.reading() as connection:
            version_read, linked = version(connection), _load_one(connection, invoice_id)
            odds = reconciliation.stored_odds(connection, invoice_id)
        solved = solving.solve_again(linked, odds)
        solved = self._write({invoice_id: solved}, version_read).get(invoice_id, solved)
        with self._store.reading() as connection:
            return solving.invoice_state(
                solved._replace(linked=_load_one(connection, invoice_id)), accounts.chart(connection)
            )

    def in_journal(self, invoice_ids: Iterable[int]) -> set[int]:
        """The ids among these whose invoice a journal entry books."""
        with self._store.reading() as connection:
            return set(links.entries_by_invoice(connection, invoice_ids))

    def invoices_without_entry(self, offset: int = 0, limit: int | None = 100) -> Page[DocumentSummary]:
        """Received invoices that the journal does not book."""
        with self._store.reading() as connection:
            page = reconciliation.invoices_without_entry(connection, offset, limit, only_open=False)
            return Page(
                tuple(map(summarise_invoice, invoices.by_ids(connection, page.items))), page.total, offset
            )

    def entries_without_invoice(self, offset: int = 0, limit: int | None = 100) -> Page[DocumentSummary]:
        """Journal entries that book a cost and have no invoice. Their own text is learned from."""
        with self._store.reading() as connection:
            page = reconciliation.entries_without_invoice(connection, offset, limit)
            stored = journal.by_ids(connection, page.items)
        items = tuple(
            DocumentSummary(
                stored_entry.id, entry.number, entry.date, entry.supplier.name, sum(costs, Decimal(0))
            )
            for stored_entry in stored
            for entry in [stored_entry.entry]
            for costs in [[row.amount for row in entry.postings if row.role is PostingRole.EXPENSE]]
        )
        return Page(items, page.total, offset)

    def _write(
        self, solved_by_id: dict[int, SolvedInvoice], version_read: Version
    ) -> dict[int, SolvedInvoice]:
        """Write outcomes that still hold. What changed meanwhile is solved again, outside the lock."""
        for last_try in (False, False, True) if solved_by_id else ():
            with self._store.writing() as connection:
                now = version(connection)
                books_unchanged = now == replace(version_read, revision=version_read.revision + 1)
                current = (
                    {invoice_id: solved.linked for invoice_id, solved in solved_by_id.items()}
                    if books_unchanged
                    else load_linked_invoices(connection, solved_by_id)
                )
                solved_by_id = {
                    invoice_id: solved for invoice_id, solved in solved_by_id.items() if invoice_id in current
                }
                changed = {
                    invoice_id
                    for invoice_id, solved in solved_by_id.items()
                    if solved.linked != current[invoice_id]
                }
                if last_try or not changed:
                    solving.write_results(
                        connection,
                        [solved for invoice_id, solved in solved_by_id.items() if invoice_id not in changed],
                    )
                    break
                connection.rollback()
            version_read = replace(now, revision=now.revision - 1)
            solved_by_id |= {
                invoice_id: solving.solve_again(current[invoice_id], solved_by_id[invoice_id].odds)
                for invoice_id in changed
            }
        return solved_by_id


def _answer_booking(stored: StoredLine, account: str, postings: Sequence[Posting]) -> Booking:
    line, parts = stored.line, list(stored.parts)
    tax_key, cost_centre = tax_key_and_cost_centre(line, account, postings)
    for index, part in enumerate(parts):
        if not part.account:
            parts[index] = replace(part, account=account, cost_centre=cost_centre or part.cost_centre)
            return coded_booking(line, tuple(parts), Origin.DECISION, once=stored.once)
    return Booking(line.id, account, Origin.DECISION, tax_key, cost_centre)


def _load_one(connection: Connection, invoice_id: int) -> LinkedInvoice:
    for linked in load_linked_invoices(connection, [invoice_id]).values():
        return linked
    raise NotFoundError("reconciliation.no_journal_entry", id=invoice_id)


def _result_without_entry(invoice: StoredInvoice) -> InvoiceResult:
    """The unmatched result of an invoice that no journal entry books."""
    findings = tuple(
        LineResult(line.invoice, line.position, line.id, None, 0.0, Status.UNMATCHED, bool(line.account))
        for line in (stored_line.line for stored_line in invoice.lines)
    )
    return InvoiceResult(findings, -invoice.net, cause=Cause.NO_ENTRY)
