"""Deciding lines, and the trail of decisions."""

from __future__ import annotations

import datetime
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING

from sqlalchemy import Connection

from kontier.books.master_data.suppliers import assign_creditor
from kontier.books.posting.poster import Poster
from kontier.books.reviewing import sure_lines
from kontier.books.reviewing.codings import NO_CHANGES, booking_of, chosen_coding, coding_alike
from kontier.books.reviewing.decisions import (
    get_line,
    get_line_for_change,
    record_step,
    require_open_accounts,
    undo_step,
)
from kontier.books.reviewing.queue import Queue
from kontier.domain.choices import one_of
from kontier.domain.coding import Coding, Part
from kontier.domain.lines import Booking, Line, Origin
from kontier.domain.problems import ConflictError, InputError, NotFoundError
from kontier.domain.review import Acceptance, Action, DecisionPreview, Period, QueuedLine, Step, TrailEntry
from kontier.domain.stored import LineFilter, Page, StoredLine
from kontier.domain.suggestions import Advice
from kontier.domain.sure import SureAcceptance, SureSummary
from kontier.store import invoices, lines, links, review, trail
from kontier.store.database import Store

if TYPE_CHECKING:
    from kontier.books.suggesting.suggestions import Suggestions

_NO_FILTER = LineFilter()


class Review:
    """People's decisions on lines. Every change is a step on the trail and can be undone.

    If the journal books a line's invoice, every step also solves that invoice's reconciliation again.

    `revision` is the `Line.revision` that the person saw. If the line has changed since, the call raises a
    `ConflictError` that says who changed it. So does overruling another person without a `revision`.
    """

    def __init__(
        self, store: Store, suggestions: Suggestions, solve_invoice_again: Callable[[int], None]
    ) -> None:
        self._store = store
        self._solve_invoice_again = solve_invoice_again
        self._queue = Queue(store, suggestions)

    def queue(
        self, wanted: LineFilter = _NO_FILTER, offset: int = 0, limit: int | None = None
    ) -> Page[QueuedLine]:
        """The open lines with their advice: doubtful ones first, then the sure, then the postponed.

        With a `limit`, a call after a decision advises little more than its page, and so stays quick.
        """
        return self._queue.page(wanted, offset, limit)

    def advice(self, line_ids: Sequence[int]) -> dict[int, Advice]:
        """The advice for stored lines, by id, as the queue shows it."""
        return self._queue.advice(line_ids)

    def decide(
        self,
        line_id: int,
        account: str | None = None,
        *,
        tax_key: str | None = None,
        cost_centre: str | None = None,
        coding: Sequence[Part] | None = None,
        changes: Part = NO_CHANGES,
        creditor: str | None = None,
        once: bool = False,
        whole_invoice: bool = False,
        shown_lines: Mapping[int, int] | None = None,
        revision: int | None = None,
        advice: Advice | None = None,
        user: str = "",
    ) -> Step:
        """Book a line, so that the very next suggestion knows of it.

        Args:
            line_id: The line.
            account: Its account. None confirms the one it has, or else accepts the first suggestion
                whole, with any split or accrual.
            tax_key: None leaves it to the line's own, or else to its invoice and the history.
            cost_centre: None takes the line's own, or else the one suggested with the account.
            coding: The line's parts, in place of `account`.
            changes: Further fields for every part, such as a treatment or a booking text.
            creditor: The supplier's creditor number from now on.
            once: Book without learning from it.
            whole_invoice: Book the invoice's other open lines alike, but for the postponed.
            shown_lines: With `whole_invoice`, take only these lines, by id, each at this revision.
            revision: The line's revision as the person saw it.
            advice: What the person was shown, for the trail. None takes today's, unless the line came
                booked.
            user: Who decides.
        """
        changes = _with_fields(changes, tax_key=tax_key, cost_centre=cost_centre)
        with self._store.reading() as connection:
            line = get_line(connection, line_id).line
            revisions = _sibling_revisions(connection, line, shown_lines) if whole_invoice else {}
        sibling_ids = list(revisions)
        # Asked for before the transaction, which other people wait for.
        shown = self.advice(sibling_ids if advice else [line_id, *sibling_ids])
        shown |= {line_id: advice} if advice else {}
        with self._store.writing() as connection:
            claimed = get_line_for_change(connection, line_id, revision, user)
            chosen = chosen_coding(claimed, shown[line_id], account, coding, changes)
            siblings = [
                stored
                for stored in lines.stored(connection, sibling_ids)
                if stored.line.revision == revisions[stored.line.id]
            ]
            codings = [(claimed, chosen)]
            codings += [
                (other, coding_alike(chosen, claimed, other, shown[other.line.id], changes))
                for other in siblings
            ]
            if creditor is not None:
                if not claimed.line.supplier:
                    raise InputError("review.creditor_without_supplier", line=line_id)
                assign_creditor(connection, claimed.supplier_id, creditor)
            action = (
                Action.SPLIT
                if len(coding or ()) > 1 and not _is_suggested(chosen, shown[line_id])
                else Action.ACCEPT
            )
            if claimed.line.account and claimed.line.origin is not Origin.DECISION and not advice:
                shown[line_id] = Advice.on(claimed.line)  # it came booked, so nothing was suggested
            taken = _book(connection, codings, shown, action, user, once=once)
        return self._reconcile_after(taken)

    def preview(
        self,
        line_id: int,
        account: str | None = None,
        *,
        coding: Sequence[Part] | None = None,
        changes: Part = NO_CHANGES,
    ) -> DecisionPreview:
        """The entry that deciding a line so would give, with its flags. Stores nothing."""
        with self._store.reading() as connection:
            (invoice,) = invoices.by_ids(connection, [get_line(connection, line_id).line.invoice_id])
        asked = {
            stored.line.id: stored
            for stored in invoice.lines
            if stored.line.id == line_id or not stored.line.account
        }
        shown = self.advice(list(asked))
        trials = {
            key: chosen_coding(stored, shown[key]) for key, stored in asked.items() if shown[key].suggestions
        }
        if account is not None or coding is not None or trials.get(line_id) or asked[line_id].line.account:
            trials[line_id] = chosen_coding(asked[line_id], shown[line_id], account, coding, changes)
        with self._store.reading() as connection:
            document, treatments = Poster(connection).tried(invoice, trials, line_id)
        return DecisionPreview(document, trials.get(line_id, ()), treatments)

    def sure(self, wanted: LineFilter = _NO_FILTER) -> SureSummary:
        """The sure open lines that are not postponed, by account, each with its coding. Stores nothing."""
        return sure_lines.summarise(self.queue(wanted).items)

    def accept_shown(self, tickets: Iterable[str], *, user: str = "") -> SureAcceptance:
        """Accept exactly the lines with these `tickets` from `sure`, as one step.

        A line is left if it has changed since, is no longer sure, or would now get another coding.
        """
        line_ids = {ticket: sure_lines.line_id_of(ticket) for ticket in tickets}
        current = filter(sure_lines.is_acceptable, self._queue.items(line_ids.values()))
        step = self._accept([item for item in current if sure_lines.sure_line(item).ticket in line_ids], user)
        left = set(line_ids.values()) - {stored.line.id for stored in step.lines}
        return SureAcceptance(step, tuple(sorted(left)))

    def accept_sure(self, wanted: LineFilter = _NO_FILTER, *, user: str = "") -> Step:
        """Accept the first suggestion of every sure open line that is not postponed, as one step.

        This takes whatever is sure now. Where a person looks first, use `sure` and `accept_shown`.
        """
        return self._accept(list(filter(sure_lines.is_acceptable, self.queue(wanted).items)), user)

    def split(
        self,
        line_id: int,
        parts: Sequence[Part],
        *,
        once: bool = False,
        revision: int | None = None,
        advice: Advice | None = None,
        user: str = "",
    ) -> Step:
        """Book a line in parts that add up to it exactly. It is listed under its largest part."""
        if len(parts) < 2:
            raise InputError("split.too_few_parts")
        return self.decide(line_id, coding=parts, once=once, revision=revision, advice=advice, user=user)

    def postpone(self, line_id: int, *, revision: int | None = None, user: str = "") -> Step:
        """Send an open line to the end of the queue, and keep `accept_sure` off it."""
        with self._store.writing() as connection:
            stored = get_line_for_change(connection, line_id, revision, user)
            if stored.line.account:
                raise ConflictError("review.already_booked", line=line_id, account=stored.line.account)
            review.postpone(connection, [line_id])
            taken = record_step(connection, {line_id: stored}, Action.POSTPONE, user)
        return self._reconcile_after(taken)

    def reopen(self, line_id: int, *, revision: int | None = None, user: str = "") -> Step:
        """Take a line's account away, or end its postponement, so that it is reviewed again."""
        with self._store.writing() as connection:
            stored = get_line_for_change(connection, line_id, revision, user)
            lines.book(connection, [Booking(line_id, "", tax_key=stored.printed_key, coding=())])
            taken = record_step(connection, {line_id: stored}, Action.REOPEN, user)
        return self._reconcile_after(taken)

    def undo(self, step: int | None = None, *, user: str = "") -> Step:
        """Take back a step, or this person's last. The trail keeps both the step and its undoing."""
        with self._store.writing() as connection:
            step = trail.last_step(connection, user) if step is None else step
            if step is None:
                raise NotFoundError("review.nothing_to_undo")
            taken = undo_step(connection, step, user)
        return self._reconcile_after(taken)

    def trail(
        self,
        *,
        line_id: int = 0,
        invoice_id: int = 0,
        user: str = "",
        offset: int = 0,
        limit: int | None = 100,
    ) -> Page[TrailEntry]:
        """Who decided what and when, newest first."""
        with self._store.reading() as connection:
            return trail.entries(connection, line_id, user, offset, limit, invoice_id)

    def acceptance(self, period: Period | str = Period.MONTH) -> list[Acceptance]:
        """How often suggestions were accepted, period by period in local time."""
        period, verdicts_by_start = one_of(Period, period), defaultdict(list)
        with self._store.reading() as connection:
            for verdict in trail.verdicts(connection):
                verdicts_by_start[_period_start(verdict.at.astimezone().date(), period)].append(verdict)
        return [_count_acceptance(start, verdicts) for start, verdicts in sorted(verdicts_by_start.items())]

    def _accept(self, queued: Sequence[QueuedLine], user: str) -> Step:
        """Book sure lines as advised, but for those that have changed since they were advised."""
        queued_lines = {item.line_id: item.line.line for item in queued}
        advice_by_line = {item.line_id: item.advice for item in queued}
        with self._store.writing() as connection:
            current = lines.stored(connection, sorted(advice_by_line))
            # A journal that came meanwhile changes no line, but the queue would no longer call them sure.
            journal_entries = links.entries_by_invoice(
                connection, {stored.line.invoice_id for stored in current}
            )
            codings = [
                (stored, chosen_coding(stored, advice_by_line[stored.line.id]))
                for stored in current
                if stored.line == queued_lines[stored.line.id]
                and stored.line.invoice_id not in journal_entries
            ]
            if not codings:
                connection.rollback()
                return Step(0, ())
            taken = _book(connection, codings, advice_by_line, Action.ACCEPT_SURE, user)
        return self._reconcile_after(taken)

    def _reconcile_after(self, step: Step) -> Step:
        """Solve again the step's invoices that the journal books. Returns the step with its current lines."""
        with self._store.reading() as connection:
            invoice_ids = links.entries_by_invoice(
                connection, {stored.line.invoice_id for stored in step.lines}
            )
        if not invoice_ids:
            return step
        for invoice_id in invoice_ids:
            with suppress(NotFoundError):  # someone has just undone the journal's import
                self._solve_invoice_again(invoice_id)
        with self._store.reading() as connection:
            return Step(step.id, tuple(lines.stored(connection, [stored.line.id for stored in step.lines])))


def _sibling_revisions(connection: Connection, line: Line, shown: Mapping[int, int] | None) -> dict[int, int]:
    """By id, the revisions of the invoice's other lines that can be booked alike, and are as `shown`."""
    (invoice,) = invoices.by_ids(connection, [line.invoice_id])
    return {
        other.id: other.revision
        for other in (stored.line for stored in invoice.lines if stored.is_untouched)
        if other.id != line.id and (shown is None or shown.get(other.id) == other.revision)
    }


def _with_fields(part: Part, **fields: str | None) -> Part:
    return replace(part, **{name: value for name, value in fields.items() if value is not None})  # type: ignore[arg-type]


def _is_suggested(coding: Coding, advice: Advice) -> bool:
    """Whether a coding divides its line as the first suggestion does."""
    suggested = advice.suggestions[0].coding if advice.suggestions else ()
    return [(part.account, part.percent) for part in coding] == [
        (part.account, part.percent) for part in suggested
    ]


def _book(
    connection: Connection,
    codings: Sequence[tuple[StoredLine, Coding]],
    advice: Mapping[int, Advice],
    action: Action,
    user: str,
    *,
    once: bool = False,
) -> Step:
    """Store the lines' codings, as one step."""
    require_open_accounts(connection, {part.account for _, coding in codings for part in coding} - {""})
    lines.book(
        connection,
        [booking_of(stored, coding, advice[stored.line.id], once=once) for stored, coding in codings],
    )
    return record_step(connection, {stored.line.id: stored for stored, _ in codings}, action, user, advice)


def _period_start(day: datetime.date, period: Period) -> datetime.date:
    days_back: Mapping[Period, int] = {Period.DAY: 0, Period.WEEK: day.weekday(), Period.MONTH: day.day - 1}
    return day - datetime.timedelta(days_back[period])


def _count_acceptance(start: datetime.date, verdicts: Sequence[trail.SuggestionVerdict]) -> Acceptance:
    reviewed = [verdict for verdict in verdicts if verdict.action != Action.ACCEPT_SURE]
    accepted = [verdict for verdict in reviewed if verdict.action == Action.ACCEPT]
    sure, sure_accepted = (sum(verdict.sure for verdict in group) for group in (reviewed, accepted))
    return Acceptance(start, len(reviewed), len(accepted), sure, sure_accepted, len(verdicts) - len(reviewed))
