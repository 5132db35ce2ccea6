"""Events on the trail: steps that are no decisions on lines, such as a changed rule or a merge."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from sqlalchemy import Connection, select

from kontier.domain.review import Action, Event
from kontier.i18n.messages import Message
from kontier.store import bulk, invoices, lines
from kontier.store.messages import message_as_json, message_from_json
from kontier.store.state import allocate_ids, as_json
from kontier.store.tables.schema import now
from kontier.store.tables.trail import trail
from kontier.store.trail import IS_EVENT, IS_IN_EFFECT, LINE_FIELDS, new_step


class RecordedEvent(NamedTuple):
    """An event in effect, with its step and user. `event.undo` is JSON text, or None."""

    step: int
    user: str
    event: Event


def record(connection: Connection, events: Sequence[Event], user: str, undoes: int = 0) -> int:
    """Add one step with these events, and return its id, or 0 if there are none."""
    if not events:
        return 0
    step = new_step(connection)
    shared = {"step": step, "at": now(), "user": user, "undoes": undoes}
    rows = [
        shared
        | subject
        | {
            "id": row_id,
            "action": event.action.value,
            "message": message_as_json(event.message),
            "before": "" if event.undo is None else as_json(event.undo),
        }
        for row_id, event, subject in zip(
            allocate_ids(connection, trail, len(events)), events, _subjects(connection, events), strict=True
        )
    ]
    bulk.insert(connection, trail, {name: [row[name] for row in rows] for name in rows[0]})
    return step


def in_effect(connection: Connection, *actions: Action, step: int | None = None) -> list[RecordedEvent]:
    """The events that were not undone, oldest first: all, or those of some actions or of one step."""
    columns = trail.c["step", "user", "action", "message", "before", "invoice_id", "line_id"]
    query = select(*columns).where(IS_EVENT, IS_IN_EFFECT).order_by(trail.c.id)
    query = query.where(trail.c.action.in_([action.value for action in actions])) if actions else query
    query = query if step is None else query.where(trail.c.step == step)
    return [
        RecordedEvent(
            row.step,
            row.user,
            Event(
                Action(row.action),
                message_from_json(row.message),
                row.before or None,
                row.invoice_id,
                row.line_id,
            ),
        )
        for row in connection.execute(query)
    ]


def undone(connection: Connection, action: Action) -> list[tuple[str, Message]]:
    """The `undo` of each event with this action that was undone, with the message of its undoing."""
    undoing = trail.alias("undoing")
    query = select(trail.c.before, undoing.c.message).join_from(
        trail, undoing, undoing.c.undoes == trail.c.step
    )
    rows = connection.execute(query.where(trail.c.action == action.value).order_by(trail.c.id))
    return [(data, message_from_json(message)) for data, message in rows]


def _subjects(connection: Connection, events: Sequence[Event]) -> list[dict[str, Any]]:
    """For each event, the columns that name its line or document, and stay when that is removed."""
    blank = dict.fromkeys(LINE_FIELDS, "") | {"position": 0, "amount": None}
    by_line = {
        stored.line.id: {name: getattr(stored.line, name) for name in (*LINE_FIELDS, "invoice_id")}
        for stored in lines.stored(connection, {event.line_id for event in events} - {0})
    }
    invoice_ids = {event.invoice_id for event in events if not event.line_id} - {0}
    by_invoice = {
        first.line.invoice_id: {"invoice": first.line.invoice, "supplier": first.line.supplier}
        for invoice in invoices.by_ids(connection, sorted(invoice_ids))
        for first in invoice.lines[:1]
    }
    return [
        blank
        | {"line_id": event.line_id, "invoice_id": event.invoice_id}
        | (by_line.get(event.line_id) or by_invoice.get(event.invoice_id, {}))
        for event in events
    ]
