"""Deciding lines, and the trail of decisions."""

from __future__ import annotations

import datetime
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from kontier.books.reviewing.decisions import booking, claim, conclude, get_line, refuse_unusable, take_back
from kontier.books.reviewing.queue import Queue
from kontier.domain.choices import one_of
from kontier.domain.lines import Booking, Line
from kontier.domain.problems import ConflictError, InputError, NotFoundError
from kontier.domain.review import Acceptance, Action, Part, Period, QueuedLine, Step, TrailEntry, divide
from kontier.domain.stored import LineFilter, Page
from kontier.domain.suggestions import Advice
from kontier.store import invoices, lines, links, review, suppliers, trail
from kontier.store.database import Store

if TYPE_CHECKING:
    from kontier.books.suggesting.suggestions import Suggestions

_ALL = LineFilter()


class Review:
    """Every change is a step on the trail and can be undone.

    `revision` is the `Line.revision` that the person saw. If the line has changed since, the call raises a
    `ConflictError` that says who changed it. So does overruling another person without a `revision`.
    """

    def __init__(self, store: Store, suggestions: Suggestions) -> None:
        self._store = store
        self._queue = Queue(store, suggestions)

    def queue(self, wanted: LineFilter = _ALL, offset: int = 0, limit: int | None = None) -> Page[QueuedLine]:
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
        creditor: str | None = None,
        once: bool = False,
        whole_invoice: bool = False,
        revision: int | None = None,
        advice: Advice | None = None,
        user: str = "",
    ) -> Step:
        """Book a line, so that the very next suggestion knows of it.

        Args:
            line_id: The line.
            account: Its account. None confirms the one it has, or else accepts the first suggestion.
            tax_key: None takes the line's own, or else the one suggested with the account.
            cost_centre: Likewise.
            creditor: The supplier's creditor number from now on.
            once: Book without teaching.
            whole_invoice: Book the invoice's other open lines alike.
            revision: The line's revision as the person saw it.
            advice: What the person was shown, for the trail. None asks for today's advice.
            user: Who decides.
        """
        with self._store.reading() as connection:
            seen = [get_line(connection, line_id)]
            if whole_invoice:
                (invoice,) = invoices.by_ids(connection, [seen[0].line.invoice_id])
                seen += [each for each in invoice.lines if not each.line.account and each.line.id != line_id]
        # Asked for before the transaction, which other people wait for.
        shown = self.advice([each.line.id for each in seen[bool(advice) :]])
        shown |= {line_id: advice} if advice else {}
        with self._store.writing() as connection:
            first = claim(connection, line_id, revision, user)
            chosen = _accepted(first.line, shown[line_id]) if account is None else account.strip()
            refuse_unusable(connection, [chosen])
            others = lines.stored(connection, [each.line.id for each in seen[1:]])
            before = {each.line.id: each for each in (first, *(e for e in others if not e.line.account))}
            lines.book(
                connection,
                [
                    booking(e.line, chosen, shown[key], tax_key, cost_centre, once=once)
                    for key, e in before.items()
                ],
            )
            if creditor is not None:
                if not first.line.supplier:
                    raise InputError(f"Line {line_id} names no supplier, so it cannot have a creditor.")
                suppliers.set_creditor(connection, first.supplier_id, creditor.strip())
            return conclude(connection, before, Action.ACCEPT, user, shown)

    def accept_sure(self, wanted: LineFilter = _ALL, *, user: str = "") -> Step:
        """Accept the first suggestion of every sure open line that is not postponed, as one step."""
        queued = [each for each in self.queue(wanted).items if each.advice.sure and not each.line.postponed]
        seen = {each.line.line.id: each.line.line for each in queued}
        sure = {each.line.line.id: each.advice for each in queued}
        with self._store.writing() as connection:
            current = lines.stored(connection, sorted(sure))
            # A journal that came meanwhile changes no line, but the queue would no longer call them sure.
            journalled = links.entries_by_invoice(connection, {each.line.invoice_id for each in current})
            before = {
                each.line.id: each
                for each in current
                if each.line == seen[each.line.id] and each.line.invoice_id not in journalled
            }
            if not before:
                connection.rollback()
                return Step(0, ())
            chosen = {key: sure[key].suggestions[0].account for key in before}
            refuse_unusable(connection, set(chosen.values()))
            lines.book(
                connection, [booking(seen[k], chosen[k], sure[k], None, None, once=False) for k in before]
            )
            return conclude(connection, before, Action.ACCEPT_SURE, user, sure)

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
        """Cut a line into parts that add up to it exactly. The line becomes the first part."""
        advice = advice or self.advice([line_id])[line_id]
        with self._store.writing() as connection:
            whole = claim(connection, line_id, revision, user)
            if not whole.line.amount:
                raise InputError(f"Line {line_id} has no amount to split.")
            numbers = [part.account.strip() for part in parts]
            refuse_unusable(connection, filter(None, numbers))
            ids = review.cut(connection, line_id, divide(whole.line.amount, list(parts)))
            bookings = [
                booking(
                    replace(whole.line, id=key), number, advice, part.tax_key, part.cost_centre, once=once
                )
                for key, number, part in zip(ids, numbers, parts, strict=True)
            ]
            lines.book(connection, bookings)
            before = {**dict.fromkeys(ids), line_id: whole}
            return conclude(connection, before, Action.SPLIT, user, {line_id: advice})

    def postpone(self, line_id: int, *, revision: int | None = None, user: str = "") -> Step:
        """Send an open line to the end of the queue, and keep `accept_sure` off it."""
        with self._store.writing() as connection:
            stored = claim(connection, line_id, revision, user)
            if stored.line.account:
                raise ConflictError(f"Line {line_id} is already booked to {stored.line.account}.")
            review.postpone(connection, [line_id])
            return conclude(connection, {line_id: stored}, Action.POSTPONE, user)

    def reopen(self, line_id: int, *, revision: int | None = None, user: str = "") -> Step:
        """Take a line's account away, or end its postponement, so that it is reviewed again."""
        with self._store.writing() as connection:
            stored = claim(connection, line_id, revision, user)
            lines.book(connection, [Booking(line_id, "", tax_key="" if stored.line.account else None)])
            return conclude(connection, {line_id: stored}, Action.REOPEN, user)

    def undo(self, step: int | None = None, *, user: str = "") -> Step:
        """Take back a step, or this person's last. The trail keeps both the step and its undoing."""
        with self._store.writing() as connection:
            step = trail.last_step(connection, user) if step is None else step
            if step is None:
                raise NotFoundError(
                    "You have no step to undo.", "`kontier review trail` shows everyone's steps."
                )
            return take_back(connection, step, user)

    def trail(
        self, *, line_id: int = 0, user: str = "", offset: int = 0, limit: int | None = 100
    ) -> Page[TrailEntry]:
        """Who decided what and when, newest first."""
        with self._store.reading() as connection:
            return trail.entries(connection, line_id, user, offset, limit)

    def acceptance(self, period: Period | str = Period.MONTH) -> list[Acceptance]:
        """How often suggestions were accepted, period by period in local time."""
        period, grouped = one_of(Period, period, "period"), defaultdict(list)
        with self._store.reading() as connection:
            for verdict in trail.verdicts(connection):
                grouped[_start(verdict.at.astimezone().date(), period)].append(verdict)
        return [_acceptance(start, verdicts) for start, verdicts in sorted(grouped.items())]


def _accepted(line: Line, advice: Advice) -> str:
    if not line.account and not advice.suggestions:
        raise InputError(f"There is no suggestion for line {line.id}.", "Name its account.")
    return line.account or advice.suggestions[0].account


def _start(day: datetime.date, period: Period) -> datetime.date:
    back: Mapping[Period, int] = {Period.DAY: 0, Period.WEEK: day.weekday(), Period.MONTH: day.day - 1}
    return day - datetime.timedelta(back[period])


def _acceptance(start: datetime.date, verdicts: Sequence[trail.Verdict]) -> Acceptance:
    reviewed = [each for each in verdicts if each.action != Action.ACCEPT_SURE]
    accepted = [each for each in reviewed if each.action == Action.ACCEPT]
    sure, sure_accepted = (sum(each.sure for each in group) for group in (reviewed, accepted))
    return Acceptance(start, len(reviewed), len(accepted), sure, sure_accepted, len(verdicts) - len(reviewed))
