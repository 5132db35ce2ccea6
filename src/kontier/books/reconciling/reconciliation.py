"""Recovering line accounts from the journal's totals."""

from collections.abc import Iterable
from dataclasses import replace
from decimal import Decimal

from sqlalchemy import Connection

from kontier.books.reconciling import solving
from kontier.books.reconciling.pairings import Linked, companions, document, load
from kontier.books.reconciling.solving import Work
from kontier.books.reviewing import decisions
from kontier.domain.choices import one_of
from kontier.domain.journal import PostingRole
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
from kontier.domain.stored import Page, StoredInvoice
from kontier.store import accounts, invoices, journal, lines, links, reconciliation
from kontier.store.database import Store
from kontier.store.knowledge import knowledge
from kontier.store.state import Version, version


class Reconciliation:
    """Runs, their results, and the accountant's answers. Linking happens on import."""

    def __init__(self, store: Store) -> None:
        self._store = store

    def run(self, solver: Solver | str = Solver.DEFAULT, progress: Progress = silent) -> ReconciliationReport:
        """Work out the lines of every invoice that has a journal entry, and book the certain and likely ones.

        Each run starts from the amounts, the history and people's decisions, never from an earlier run.
        The books stay open to others meanwhile, and all labels are written in one transaction.
        """
        from kontier.reconcile import rounds  # loads the predictor

        solver = one_of(Solver, solver, "solver")
        progress(ProgressStep.READING_JOURNAL, 0, 0)
        with self._store.reading() as connection:
            seen, linked = version(connection), load(connection)
            history = [line for line in lines.training_lines(connection) if line.invoice_id not in linked]
            learn = rounds.predictor(history, knowledge(connection))
            unbooked = reconciliation.invoices_without_entry(connection, 0, None, only_open=True).items
            outcomes = {each.id: _without_entry(each) for each in invoices.by_ids(connection, unbooked)}
            alone = reconciliation.entries_without_invoice(connection, 0, 1).total
        pairings = [each.pairing for each in linked.values()]
        results, count = rounds.reconcile(pairings, learn, solver, progress)
        progress(ProgressStep.BOOKING_SETTLED, 0, 0)
        done = {
            key: Work(each, result.match, result.outcome, solving.odds_by_line(result.match, result.odds))
            for (key, each), result in zip(linked.items(), results, strict=True)
        }
        outcomes |= {key: each.outcome for key, each in self._write(done, seen).items()}
        return ReconciliationReport(tuple(outcomes[key] for key in sorted(outcomes)), alone, count)

    def overview(self) -> Overview:
        """Where reconciliation stands."""
        with self._store.reading() as connection:
            return Overview(
                reconciliation.invoice_counts(connection),
                reconciliation.waiting(connection),
                reconciliation.open_questions(connection, 0, 1).total,
                reconciliation.invoices_without_entry(connection, 0, 1, only_open=False).total,
                reconciliation.entries_without_invoice(connection, 0, 1).total,
            )

    def invoices(
        self, status: Status | str | None = None, offset: int = 0, limit: int | None = 100
    ) -> Page[InvoiceSummary]:
        """The reconciled invoices, unmatched ones first and then the ambiguous."""
        wanted = one_of(Status, status, "status") if status else None
        with self._store.reading() as connection:
            page = reconciliation.standings(connection, wanted, offset, limit)
            stored = invoices.by_ids(connection, [each.invoice_id for each in page.items])
        items = tuple(
            InvoiceSummary(
                document(invoice), its.status, sum(not each.line.account for each in invoice.lines), *its[2:]
            )
            for invoice, its in zip(stored, page.items, strict=True)
        )
        return Page(items, page.total, offset)

    def invoice(self, invoice_id: int) -> InvoiceState:
        """One invoice's lines beside its journal totals, with every decision so far taken in."""
        with self._store.reading() as connection:
            linked, odds = _linked(connection, invoice_id), reconciliation.odds(connection, invoice_id)
            chart = accounts.chart(connection)
        return solving.state(solving.solve_again(linked, odds), chart)

    def questions(self, offset: int = 0, limit: int | None = 100) -> Page[Question]:
        """The ambiguous lines, in order of how many lines one answer would settle."""
        with self._store.reading() as connection:
            page = reconciliation.open_questions(connection, offset, limit)
            asked = lines.by_ids(connection, [line_id for line_id, _, _ in page.items])
        pairs = zip(asked, page.items, strict=True)
        return Page(tuple(Question(line, its[2], its[1]) for line, its in pairs), page.total, offset)

    def answer(self, line_id: int, account: str, *, revision: int | None = None, user: str = "") -> Answered:
        """Pin a line to an account as a person's decision, and solve the rest of its invoice again.

        The decision is a step on the review trail. `revision` is the `Line.revision` that the person saw.
        """
        account = account.strip()
        with self._store.writing() as connection:
            before = decisions.claim(connection, line_id, revision, user)
            postings = _linked(connection, before.line.invoice_id).pairing.postings
            # An account in the entry may have been closed since it was booked.
            if account not in {row.account for row in postings}:
                offered = ", ".join(
                    sorted({row.account for row in postings if row.role is PostingRole.EXPENSE})
                )
                raise InputError(
                    f'The journal books nothing of this invoice to "{account}".', f"Choose from {offered}."
                )
            lines.book(
                connection,
                [Booking(line_id, account, Origin.DECISION, *companions(before.line, account, postings))],
            )
            step = decisions.conclude(connection, {line_id: before}, Action.CORRECT, user)
        return Answered(step.id, self.refresh(before.line.invoice_id))

    def refresh(self, invoice_id: int) -> InvoiceState:
        """Solve and book one invoice again, after a step in review has changed its lines."""
        with self._store.reading() as connection:
            seen, linked = version(connection), _linked(connection, invoice_id)
            odds = reconciliation.odds(connection, invoice_id)
        work = solving.solve_again(linked, odds)
        work = self._write({invoice_id: work}, seen).get(invoice_id, work)
        with self._store.reading() as connection:
            return solving.state(
                work._replace(linked=_linked(connection, invoice_id)), accounts.chart(connection)
            )

    def in_journal(self, invoice_ids: Iterable[int]) -> set[int]:
        """Those of these invoices that a journal entry books."""
        with self._store.reading() as connection:
            return set(links.entries_by_invoice(connection, invoice_ids))

    def invoices_without_entry(self, offset: int = 0, limit: int | None = 100) -> Page[DocumentSummary]:
        """Received invoices that the journal does not book."""
        with self._store.reading() as connection:
            page = reconciliation.invoices_without_entry(connection, offset, limit, only_open=False)
            return Page(tuple(map(document, invoices.by_ids(connection, page.items))), page.total, offset)

    def entries_without_invoice(self, offset: int = 0, limit: int | None = 100) -> Page[DocumentSummary]:
        """Journal entries that book a cost and have no invoice. They teach from their own text."""
        with self._store.reading() as connection:
            page = reconciliation.entries_without_invoice(connection, offset, limit)
            stored = journal.by_ids(connection, page.items)
        items = tuple(
            DocumentSummary(each.id, entry.number, entry.date, entry.supplier.name, sum(costs, Decimal(0)))
            for each in stored
            for entry in [each.entry]
            for costs in [[row.amount for row in entry.postings if row.role is PostingRole.EXPENSE]]
        )
        return Page(items, page.total, offset)

    def _write(self, done: dict[int, Work], seen: Version) -> dict[int, Work]:
        """Write outcomes that still hold. What changed meanwhile is solved again, outside the lock."""
        for last in (False, False, True) if done else ():
            with self._store.writing() as connection:
                now = version(connection)
                quiet = now == replace(seen, revision=seen.revision + 1)
                current = (
                    {key: each.linked for key, each in done.items()} if quiet else load(connection, done)
                )
                done = {key: each for key, each in done.items() if key in current}
                changed = {key for key, each in done.items() if each.linked != current[key]}
                if last or not changed:
                    solving.write(connection, [each for key, each in done.items() if key not in changed])
                    break
                connection.rollback()
            seen = replace(now, revision=now.revision - 1)
            done |= {key: solving.solve_again(current[key], done[key].odds) for key in changed}
        return done


def _linked(connection: Connection, invoice_id: int) -> Linked:
    for linked in load(connection, [invoice_id]).values():
        return linked
    raise NotFoundError(
        f"No journal entry books invoice {invoice_id}.",
        "Import its journal, or book it with `kontier decide`.",
    )


def _without_entry(invoice: StoredInvoice) -> InvoiceResult:
    findings = tuple(
        LineResult(line.invoice, line.position, line.id, None, 0.0, Status.UNMATCHED, bool(line.account))
        for line in (each.line for each in invoice.lines)
    )
    return InvoiceResult(findings, -invoice.net, cause=Cause.NO_ENTRY)
