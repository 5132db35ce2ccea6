"""The trail of decisions. Nothing here changes or removes a row."""

import datetime
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, NamedTuple

import msgspec
from sqlalchemy import Connection, Row, exists, select

from kontier.domain.lines import Booking
from kontier.domain.review import Action, TrailEntry
from kontier.domain.stored import Page, StoredLine
from kontier.domain.suggestions import Advice, Evidence, Suggestion
from kontier.store import bulk
from kontier.store.searching import paged
from kontier.store.state import allot, as_json, version
from kontier.store.tables.invoices import lines
from kontier.store.tables.schema import now
from kontier.store.tables.trail import trail

_later = trail.alias("later")
_STANDS = (trail.c.action != Action.UNDO.value) & ~exists().where(_later.c.undoes == trail.c.step)
_EVIDENCE = {kind.__dataclass_fields__["kind"].default: kind for kind in Evidence.__args__}
_OF_LINE = ("invoice", "position", "supplier", "description", "amount", "account", "tax_key", "cost_centre")


@dataclass(frozen=True, slots=True)
class Before:
    """What an undo must put back."""

    booking: Booking
    postponed: bool
    amount: Decimal | None
    creditor: str


class Change(NamedTuple):
    """One line of a step. `before` is None where the step made the line."""

    action: Action
    before: StoredLine | None
    after: StoredLine
    advice: Advice | None = None


class Recorded(NamedTuple):
    """One line of a past step, and what the step left it with."""

    line_id: int
    action: str
    account: str
    creditor: str
    before: Before | None


class Verdict(NamedTuple):
    """A decision on a line that had a suggestion."""

    at: datetime.datetime
    action: str
    sure: bool


def record(connection: Connection, changes: Sequence[Change], user: str, undoes: int = 0) -> int:
    """Add a step, and return its id: the revision being made."""
    step, many = version(connection).revision, len(changes)
    firsts = [
        each.advice.suggestions[0] if each.advice and each.advice.suggestions else None for each in changes
    ]
    shared = {"step": step, "at": now(), "user": user, "undoes": undoes}
    columns: dict[str, Sequence[Any]] = {
        **bulk.columns_of([each.after.line for each in changes], *_OF_LINE),
        **bulk.columns_of([each.after for each in changes], "creditor", "once"),
        **{name: [value] * many for name, value in shared.items()},
        "id": allot(connection, trail, many),
        "line_id": [each.after.line.id for each in changes],
        "action": [each.action.value for each in changes],
        "suggested": [first.account if first else "" for first in firsts],
        "probability": [first.probability if first else None for first in firsts],
        "sure": [bool(each.advice and each.advice.sure) for each in changes],
        "advice": [as_json(each.advice) if each.advice else "" for each in changes],
        "before": [as_json(_before(each.before)) if each.before else "" for each in changes],
    }
    bulk.insert(connection, trail, columns)
    return step


def entries(
    connection: Connection, line_id: int, user: str, offset: int, limit: int | None
) -> Page[TrailEntry]:
    """The trail, or one line's or one person's part of it, newest first."""
    query = select(trail).order_by(trail.c.id.desc())
    query = query.where(trail.c.line_id == line_id) if line_id else query
    query = query.where(trail.c.user == user) if user else query
    rows, total = paged(connection, query, offset, limit)
    return Page(tuple(map(_entry, rows)), total, offset)


def last_standing(connection: Connection, line_ids: Iterable[int]) -> dict[int, Row[*tuple[Any, ...]]]:
    """For each line, the `step`, `user` and time (`at`) of the last step that was not undone."""
    query = select(*trail.c["line_id", "step", "user", "at"]).where(_STANDS).order_by(trail.c.id)
    return {row.line_id: row for row in bulk.among(connection, query, trail.c.line_id, line_ids)}


def last_step(connection: Connection, user: str) -> int | None:
    """A person's last step that can be undone, since its lines still exist."""
    query = select(trail.c.step).where(
        trail.c.user == user, _STANDS, exists().where(lines.c.id == trail.c.line_id)
    )
    return connection.execute(query.order_by(trail.c.id.desc()).limit(1)).scalar()


def recorded(connection: Connection, step: int) -> list[Recorded]:
    """The lines of a step, unless it was undone or is an undo itself."""
    query = select(*trail.c["line_id", "action", "account", "creditor", "before"]).order_by(trail.c.id)
    return [
        Recorded(*row[:-1], msgspec.json.decode(row.before, type=Before) if row.before else None)  # type: ignore[call-arg]
        for row in connection.execute(query.where(trail.c.step == step, _STANDS))
    ]


def verdicts(connection: Connection) -> list[Verdict]:
    """The decisions that stand and had a suggestion, oldest first."""
    deciding = trail.c.action.in_([Action.ACCEPT.value, Action.CORRECT.value, Action.ACCEPT_SURE.value])
    query = select(*trail.c["at", "action", "sure"]).where(deciding, trail.c.suggested != "", _STANDS)
    return [Verdict(*row) for row in connection.execute(query.order_by(trail.c.id))]


def _before(stored: StoredLine) -> Before:
    line = stored.line
    booking = Booking(line.id, line.account, line.origin, line.tax_key, line.cost_centre, stored.once)
    return Before(booking, stored.postponed, line.amount, stored.creditor)


def _entry(row: Row[*tuple[Any, ...]]) -> TrailEntry:
    plain = ("step", "at", "user", "line_id", *_OF_LINE, "creditor", "once", "undoes")
    advice = _advice(msgspec.json.decode(row.advice)) if row.advice else None
    return TrailEntry(
        **{name: getattr(row, name) for name in plain}, action=Action(row.action), advice=advice
    )


def _advice(data: Mapping[str, Any]) -> Advice:
    """Evidence is a union of dataclasses, which msgspec leaves to us to tell apart."""
    suggestions = tuple(
        Suggestion(
            **each | {"evidence": tuple(msgspec.convert(e, _EVIDENCE[e["kind"]]) for e in each["evidence"])}
        )
        for each in data["suggestions"]
    )
    amount, date = msgspec.convert(
        (data["amount"], data["date"]), tuple[Decimal | None, datetime.date | None]
    )
    return Advice(**{**data, "amount": amount, "date": date, "suggestions": suggestions})
