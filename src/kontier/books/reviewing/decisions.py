"""The parts of a review step, all within the caller's transaction: checking, booking, recording, undoing."""

from collections.abc import Iterable, Mapping, Sequence

from sqlalchemy import Connection

from kontier.books.reviewing.events import undo_events
from kontier.domain.accounts import current_account
from kontier.domain.documents import UNHANDLED, Handling, PostedDocument
from kontier.domain.lines import Line, Origin
from kontier.domain.problems import ConflictError, InputError, NotFoundError
from kontier.domain.review import Action, Step
from kontier.domain.stored import StoredLine
from kontier.domain.suggestions import Advice
from kontier.i18n.messages import Message
from kontier.store import accounts, documents, events, lines, reconciliation, review, suppliers, trail
from kontier.store.trail import LineChange


def get_line(connection: Connection, line_id: int) -> StoredLine:
    """The stored line with this id. Raises `NotFoundError` if there is none."""
    for stored in lines.stored(connection, [line_id]):
        return stored
    raise NotFoundError("line.not_found", line=line_id)


def get_line_for_change(connection: Connection, line_id: int, revision: int | None, user: str) -> StoredLine:
    """Get a line for changing. Raises `ConflictError` if it is exported, or no longer at `revision`.

    Without a `revision`, the conflict arises if another person decided the line.
    """
    stored = get_line(connection, line_id)
    _refuse_exported([stored])
    line = stored.line
    if revision == line.revision:
        return stored
    state = _state(stored)
    if revision is not None:
        who = _last_changed_by(connection, line)
        raise ConflictError(
            "review.changed_meanwhile",
            who=who,
            line=line_id,
            position=line.position,
            invoice=line.invoice or line.supplier,
            state=state,
        )
    last_step = trail.last_steps_in_effect(connection, [line_id]).get(line_id)
    if last_step and line.origin is Origin.DECISION and last_step.user != user:
        raise ConflictError(
            "review.already_decided",
            line=line_id,
            state=state,
            who=last_step.user or Message("review.someone_else"),
            revision=line.revision,
        )
    return stored


def require_open_accounts(connection: Connection, numbers: Iterable[str]) -> None:
    """Raise `InputError` unless every number is an open account of the chart."""
    for number in numbers:
        account = accounts.get(connection, number)
        if not account:
            raise InputError("account.not_in_chart", account=number)
        if account.closed:
            if successor := current_account(number, accounts.chart(connection)):
                raise InputError("account.closed_with_successor", account=number, successor=successor)
            raise InputError("account.closed", account=number)


def record_step(
    connection: Connection,
    before: Mapping[int, StoredLine],
    action: Action,
    user: str,
    advice: Mapping[int, Advice] | None = None,
) -> Step:
    """Record a step on the trail, once its lines are booked.

    `before` holds each line's earlier state. Accepting another account than the first suggestion is
    recorded as a correction.
    """
    after = _reopen_inferred_siblings(connection, before)
    changes = []
    for stored in after:
        line_advice = (advice or {}).get(stored.line.id)
        suggestions = line_advice.suggestions if line_advice else ()
        agreed = suggestions and suggestions[0].account == stored.line.account
        line_action = Action.CORRECT if action is Action.ACCEPT and not agreed else action
        changes.append(LineChange(line_action, before[stored.line.id], stored, line_advice))
    return Step(trail.record(connection, changes, user), tuple(after))


def record_handling(
    connection: Connection, document: PostedDocument, handling: Handling, action: Action, user: str
) -> None:
    """Change what is said about a whole document, as a step on the trail."""
    _put_handling(connection, document.stored.lines[0], document.handling, handling, action, user)


def undo_step(connection: Connection, step: int, user: str) -> Step:
    """Undo a step: restore its lines, unless something has changed them since."""
    if recorded_events := events.in_effect(connection, step=step):
        return undo_events(connection, recorded_events, user)
    recorded = trail.changes_of_step(connection, step)
    if not recorded:
        raise NotFoundError("review.step_not_found", step=step)
    current = {
        stored.line.id: stored for stored in lines.stored(connection, [record.line_id for record in recorded])
    }
    _refuse_exported(current.values())
    _refuse_changed(connection, step, recorded, current)
    earlier_states = list({record.line_id: record.before for record in recorded if record.before}.values())
    if not earlier_states:
        raise ConflictError("review.not_undoable", step=step)
    if earlier_handling := earlier_states[0].handling:
        (stored,) = current.values()
        handling = documents.handling(connection, [stored.line.invoice_id]).get(
            stored.line.invoice_id, UNHANDLED
        )
        return _put_handling(connection, stored, handling, earlier_handling, Action.UNDO, user, undoes=step)
    lines.book(connection, [state.booking for state in earlier_states])
    review.postpone(connection, [state.booking.line_id for state in earlier_states if state.postponed])
    first_line = current[recorded[0].line_id]
    if earlier_states[0].creditor != recorded[0].creditor == first_line.creditor:
        suppliers.set_creditor(connection, first_line.supplier_id, earlier_states[0].creditor)
    after = _reopen_inferred_siblings(connection, current)
    changes = [LineChange(Action.UNDO, current[stored.line.id], stored) for stored in after]
    return Step(trail.record(connection, changes, user, undoes=step), tuple(after))


def _put_handling(
    connection: Connection,
    first_line: StoredLine,
    before: Handling,
    after: Handling,
    action: Action,
    user: str,
    undoes: int = 0,
) -> Step:
    documents.put_handling(connection, first_line.line.invoice_id, after)
    review.touch(connection, first_line.line.invoice_id)
    stored = get_line(connection, first_line.line.id)
    change = LineChange(action, first_line, stored, handling=(before, after))
    return Step(trail.record(connection, [change], user, undoes), (stored,))


def _reopen_inferred_siblings(connection: Connection, before: Mapping[int, StoredLine]) -> list[StoredLine]:
    """Reopen the inferred lines of invoices where a booked line changed, and read the step's lines again."""
    after = lines.stored(connection, before)
    overruled = {
        new.line.invoice_id
        for new in after
        if (old := before[new.line.id]) and old.line.account and _division(old) != _division(new)
    }
    reconciliation.reopen_inferred(connection, overruled)
    return lines.stored(connection, before) if overruled else after


def _division(stored: StoredLine) -> list[tuple[object, ...]]:
    """How a line is divided among accounts."""
    return [(part.account, part.amount, part.percent) for part in stored.coding]


def _refuse_changed(
    connection: Connection,
    step: int,
    recorded: Sequence[trail.RecordedChange],
    current: Mapping[int, StoredLine],
) -> None:
    """Raise `ConflictError` if anything changed a step's lines after it."""
    on_document = any(record.before and record.before.handling for record in recorded)
    last_steps = trail.last_steps_in_effect(connection, current, on_document=on_document)
    chart = accounts.chart(connection)
    for record in recorded:
        if record.line_id not in current:
            raise ConflictError("review.line_removed", line=record.line_id)
        if (later := last_steps[record.line_id]).step != step:
            raise ConflictError(
                "review.changed_by_later_step", who=_person(later.user), line=record.line_id, step=later.step
            )
        line = current[record.line_id].line
        # A line that the step left open may have been inferred when its invoice was solved again.
        inferred = "" in record.accounts and line.origin in (Origin.CERTAIN, Origin.LIKELY)
        expected = {*record.accounts, *(current_account(account, chart) for account in record.accounts)}
        if not (inferred or on_document or line.account in expected):
            raise ConflictError("review.changed_by_import", line=record.line_id)


def _state(stored: StoredLine) -> Message:
    if stored.line.account:
        return Message("review.state_booked", account=stored.line.account)
    return Message("review.state_postponed") if stored.postponed else Message("review.state_open")


def _last_changed_by(connection: Connection, line: Line) -> str | Message:
    """The person or the kind of work that gave a line its current revision."""
    entries = trail.entries(connection, line.id, "", 0, 1).items
    if entries and entries[0].step == line.revision and not entries[0].message:
        return _person(entries[0].user)
    return Message("review.automatic_change")


def _person(user: str) -> str | Message:
    return user or Message("review.someone")


def _refuse_exported(stored_lines: Iterable[StoredLine]) -> None:
    for stored in stored_lines:
        if stored.batch:
            raise ConflictError("review.line_exported", line=stored.line.id, batch=stored.batch)
