"""Undoing events, the steps on the trail that are no decisions on lines. Each area undoes its own."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pkgutil import resolve_name

from sqlalchemy import Connection

from kontier.domain.problems import ConflictError
from kontier.domain.review import Action, Step
from kontier.store import events

_UNDO_FUNCTIONS: dict[Action, str] = {
    Action.CONFIRM: "kontier.books.reviewing.confirmations:undo",
    Action.RULE: "kontier.books.knowledge.expert:undo_change",
    Action.TOPIC: "kontier.books.changes:undo_rows",
    Action.ACCOUNT: "kontier.books.master_data.accounts:undo_change",
    Action.SUPPLIER: "kontier.books.master_data.suppliers:undo_change",
    Action.MERGE: "kontier.books.master_data.suppliers:undo_merge",
    Action.PROFILE: "kontier.books.changes:undo_rows",
    Action.MATCH: "kontier.books.matching.verdicts:undo",
    Action.UNMATCH: "kontier.books.matching.verdicts:undo",
}
"""By action, "module:function". It takes the connection and the JSON text of `Event.undo`, and raises
`ConflictError` if later changes are in the way. Its module is imported only when it is needed."""


def undo_events(connection: Connection, recorded: Sequence[events.RecordedEvent], user: str) -> Step:
    """Undo the events of one step, last first, and record that as a step."""
    step = recorded[0].step
    for _, _, event in reversed(recorded):
        if event.undo is None:
            raise ConflictError("review.event_not_undoable", step=step, what=event.message)
        undo: Callable[[Connection, str], object] = resolve_name(_UNDO_FUNCTIONS[event.action])
        undo(connection, event.undo)
    undone = [replace(event, action=Action.UNDO, undo=None) for _, _, event in recorded]
    step_id = events.record(connection, undone, user, undoes=step)
    return Step(step_id, (), " ".join(dict.fromkeys(str(event.message) for event in undone)))
