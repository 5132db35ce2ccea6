"""Writing and reading the trail of decisions, whose rows are never changed or removed.

A *step* is one action of one person, with a row for each line that it changed. It is *in effect* unless it
was undone or is an undo itself. Steps that are no decisions on lines are written by `events.py`.
"""

import datetime
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, NamedTuple

import msgspec
from sqlalchemy import Connection, Row, exists, select

from kontier.domain.coding import Coding
from kontier.domain.documents import Handling
from kontier.domain.lines import Booking
from kontier.domain.review import Action, TrailEntry
from kontier.domain.stored import Page, StoredLine
from kontier.domain.suggestions import Advice, Evidence, Suggestion
from kontier.store import bulk
from kontier.store.messages import message_from_json
from kontier.store.searching import paged
from kontier.store.state import allocate_ids, as_json, version
from kontier.store.tables.invoices import invoices, lines
from kontier.store.tables.schema import now
from kontier.store.tables.state import state
from kontier.store.tables.trail import trail

_later = trail.alias("later")
IS_IN_EFFECT = (trail.c.action != Action.UNDO.value) & ~exists().where(_later.c.undoes == trail.c.step)
IS_EVENT = trail.c.message != ""
_previous = trail.alias("previous")
# A match and its undoing have a row for each document concerned, all with the same message.
_IS_REPEATED = (
    IS_EVENT
    & trail.c.action.in_([Action.MATCH.value, Action.UNMATCH.value, Action.UNDO.value])
    & exists().where(
        _previous.c.id == trail.c.id - 1,
        *(_previous.c[name] == trail.c[name] for name in ("step", "message", "line_id")),
    )
)
_EVIDENCE_BY_KIND = {kind.__dataclass_fields__["kind"].default: kind for kind in Evidence.__args__}
LINE_FIELDS = (
    "invoice",
    "position",
    "supplier",
    "description",
    "amount",
    "account",
    "tax_key",
    "cost_centre",
)


@dataclass(frozen=True, slots=True)
class PreviousLineState:
    """A line's state before a step, which an undo restores."""

    booking: Booking
    postponed: bool
    creditor: str
    handling: Handling | None = None


class LineChange(NamedTuple):
    """What a step does to one line. `handling` is its document's before and after, if that changes."""

    action: Action
    before: StoredLine
    after: StoredLine
    advice: Advice | None = None
    handling: tuple[Handling, Handling] | None = None


class RecordedChange(NamedTuple):
    """What a past step did to one line: the accounts and creditor that it set, and the state before."""

    line_id: int
    action: str
    accounts: frozenset[str]
    creditor: str
    before: PreviousLineState | None


class SuggestionVerdict(NamedTuple):
    """Whether a person accepted or corrected a suggestion, and whether that was sure."""

    at: datetime.datetime
    action: str
    sure: bool


def new_step(connection: Connection) -> int:
    """The next step's id: the revision being made. A second step in one transaction raises the revision."""
    revision = version(connection).revision
    if not connection.scalar(select(exists().where(trail.c.step == revision))):
        return revision
    connection.execute(state.update().values(revision=revision + 1))
    return revision + 1


def record(connection: Connection, changes: Sequence[LineChange], user: str, undoes: int = 0) -> int:
    """Add a step, and return its id."""
    step, line_count = new_step(connection), len(changes)
    top_suggestions = [
        change.advice.suggestions[0] if change.advice and change.advice.suggestions else None
        for change in changes
    ]
    shared = {"step": step, "at": now(), "user": user, "undoes": undoes}
    columns: dict[str, Sequence[Any]] = {
        **bulk.columns_of([change.after.line for change in changes], *LINE_FIELDS),
        **bulk.columns_of([change.after for change in changes], "creditor", "once"),
        **{name: [value] * line_count for name, value in shared.items()},
        "id": allocate_ids(connection, trail, line_count),
        "line_id": [change.after.line.id for change in changes],
        "action": [change.action.value for change in changes],
        "suggested": [top.account if top else "" for top in top_suggestions],
        "probability": [top.probability if top else None for top in top_suggestions],
        "sure": [bool(change.advice and change.advice.sure) for change in changes],
        "advice": [as_json(change.advice) if change.advice else "" for change in changes],
        "before": [as_json(_previous_state(change)) for change in changes],
        "coding": [as_json(change.after.parts) if change.after.parts else "" for change in changes],
        "handling": [as_json(change.handling[1]) if change.handling else "" for change in changes],
    }
    bulk.insert(connection, trail, columns)
    return step


def entries(
    connection: Connection, line_id: int, user: str, offset: int, limit: int | None, invoice_id: int = 0
) -> Page[TrailEntry]:
    """The trail, or one line's, invoice's or person's part of it, newest first."""
    currency = select(invoices.c.currency).join_from(lines, invoices).where(lines.c.id == trail.c.line_id)
    query = select(trail, IS_IN_EFFECT.label("in_effect"), currency.label("currency"))
    query = query.order_by(trail.c.id.desc())
    query = query.where(trail.c.line_id == line_id) if line_id else query
    query = query.where(trail.c.user == user) if user else query
    if invoice_id:
        on_its_lines = trail.c.line_id.in_(select(lines.c.id).where(lines.c.invoice_id == invoice_id))
        query = query.where(on_its_lines | (trail.c.invoice_id == invoice_id))
    else:
        query = query.where(~_IS_REPEATED)
    rows, total = paged(connection, query, offset, limit)
    return Page(tuple(map(_entry_from_row, rows)), total, offset)


def last_steps_in_effect(
    connection: Connection, line_ids: Iterable[int], *, on_document: bool = False
) -> dict[int, Row[*tuple[Any, ...]]]:
    """By line id, the `step`, `user` and time (`at`) of the last step in effect on it or its document."""
    concerns = trail.c.handling != "" if on_document else trail.c.handling == ""
    query = (
        select(*trail.c["line_id", "step", "user", "at"])
        .where(IS_IN_EFFECT, ~IS_EVENT, concerns)
        .order_by(trail.c.id)
    )
    return {row.line_id: row for row in bulk.select_where_in(connection, query, trail.c.line_id, line_ids)}


def last_step(connection: Connection, user: str) -> int | None:
    """A person's last step in effect that is a match, or a decision whose lines still exist."""
    is_decision = ~IS_EVENT & exists().where(lines.c.id == trail.c.line_id)
    is_match = trail.c.action.in_([Action.MATCH.value, Action.UNMATCH.value])
    query = select(trail.c.step).where(trail.c.user == user, IS_IN_EFFECT, is_decision | is_match)
    return connection.execute(query.order_by(trail.c.id.desc()).limit(1)).scalar()


def changes_of_step(connection: Connection, step: int) -> list[RecordedChange]:
    """What a step did to each of its lines. Empty if the step is not in effect."""
    query = select(*trail.c["line_id", "action", "account", "coding", "creditor", "before"]).order_by(
        trail.c.id
    )
    return [
        RecordedChange(
            row.line_id,
            row.action,
            frozenset(
                {
                    row.account,
                    *(part.account for part in msgspec.json.decode(row.coding or "[]", type=Coding)),
                }
            ),
            row.creditor,
            msgspec.json.decode(row.before or "null", type=PreviousLineState | None),
        )
        for row in connection.execute(query.where(trail.c.step == step, IS_IN_EFFECT))
    ]


def verdicts(connection: Connection) -> list[SuggestionVerdict]:
    """The decisions in effect on lines that had a suggestion, oldest first."""
    is_decision = trail.c.action.in_([Action.ACCEPT.value, Action.CORRECT.value, Action.ACCEPT_SURE.value])
    query = select(*trail.c["at", "action", "sure"]).where(is_decision, trail.c.suggested != "", IS_IN_EFFECT)
    return [SuggestionVerdict(*row) for row in connection.execute(query.order_by(trail.c.id))]


def _previous_state(change: LineChange) -> PreviousLineState:
    stored, line = change.before, change.before.line
    booking = Booking(
        line.id, line.account, line.origin, line.tax_key, line.cost_centre, stored.once, stored.parts
    )
    return PreviousLineState(
        booking, stored.postponed, stored.creditor, change.handling and change.handling[0]
    )


def _entry_from_row(row: Row[*tuple[Any, ...]]) -> TrailEntry:
    copied_fields = ("step", "at", "user", "line_id", *LINE_FIELDS, "creditor", "once", "undoes")
    advice = _advice_from_json(msgspec.json.decode(row.advice)) if row.advice else None
    message = message_from_json(row.message) if row.message else None
    return TrailEntry(
        **{name: getattr(row, name) for name in copied_fields},
        action=Action(row.action),
        advice=advice,
        coding=msgspec.json.decode(row.coding or "[]", type=Coding),
        handling=msgspec.json.decode(row.handling or "null", type=Handling | None),
        message=message,
        text=str(message or ""),
        invoice_id=row.invoice_id,
        previous_account="" if message else _previous_account(row),
        currency=row.currency or "",
        undoable=bool(row.in_effect and row.before),
    )


def _previous_account(row: Row[*tuple[Any, ...]]) -> str:
    before = msgspec.json.decode(row.before or "null", type=PreviousLineState | None)
    return before.booking.account if before and before.booking.account != row.account else ""


def _evidence_from_json(data: Mapping[str, Any]) -> Any:
    return msgspec.convert(data, _EVIDENCE_BY_KIND[data["kind"]])


def _advice_from_json(data: Mapping[str, Any]) -> Advice:
    """Decode stored advice. This is done by hand, since msgspec cannot decode the union of evidence types."""
    suggestions = tuple(
        Suggestion(
            **suggestion
            | {
                "evidence": tuple(map(_evidence_from_json, suggestion["evidence"])),
                "coding": msgspec.convert(suggestion.get("coding", ()), Coding),
            }
        )
        for suggestion in data["suggestions"]
    )
    amount, date = msgspec.convert(
        (data["amount"], data["date"]), tuple[Decimal | None, datetime.date | None]
    )
    return Advice(**{**data, "amount": amount, "date": date, "suggestions": suggestions})
