"""Giving a person's verdicts within a transaction, as a step on the trail, and taking them back."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import msgspec
from sqlalchemy import Connection

from kontier.books.matching.doubts import review_matches
from kontier.books.matching.regrouping import regroup
from kontier.domain.problems import ConflictError
from kontier.domain.review import Action, Event
from kontier.i18n.messages import Message
from kontier.store import events, matches, records, verdicts
from kontier.store.verdicts import VerdictKind


class Verdict(NamedTuple):
    """That two things are the same or separate. None takes an earlier verdict back."""

    kind: VerdictKind
    pair: tuple[int, int]
    same: bool | None


def give(
    connection: Connection,
    given: Sequence[Verdict],
    message: Message,
    invoice_ids: Iterable[int],
    user: str,
    prevailing: int = 0,
) -> None:
    """Store verdicts as one step, which shows with these documents, and let the documents follow.

    `prevailing` is the id of the document whose decisions stay if it becomes one with another.
    """
    changes = [(verdict, verdicts.put(connection, *verdict)) for verdict in given]
    action = Action.MATCH if any(verdict.same for verdict in given) else Action.UNMATCH
    first, *others = [*dict.fromkeys(invoice_ids)] or [0]
    # Undoing the first event undoes all, so the others only make the step show with their documents.
    recorded = [Event(action, message, undo=changes, invoice_id=first)]
    events.record(
        connection, recorded + [Event(action, message, undo=[], invoice_id=other) for other in others], user
    )
    _follow(connection, given, prevailing)


def undo(connection: Connection, data: str) -> None:
    """Restore the verdicts that stood before a step."""
    changes = msgspec.json.decode(data, type=list[tuple[Verdict, bool | None]])
    for verdict, before in reversed(changes):
        if verdicts.put(connection, verdict.kind, verdict.pair, before) != verdict.same:
            raise ConflictError("match.changed_since")
    if changes:
        _follow(connection, [verdict for verdict, _ in changes])


def _follow(connection: Connection, given: Sequence[Verdict], prevailing: int = 0) -> None:
    pairs = [pair for kind, pair, _ in given if kind is VerdictKind.RECORDS]
    pairs += [
        pair
        for kind, files, _ in given
        if kind is VerdictKind.FILES
        for pair in matches.equal_records(connection, files)
    ]
    regroup(
        connection,
        records.documents_of(connection, {record_id for pair in pairs for record_id in pair}).values(),
        prevailing=prevailing,
    )
    review_matches(connection)
