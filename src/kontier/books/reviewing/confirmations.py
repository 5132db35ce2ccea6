"""Lines that a person has called rightly booked, which audits leave out while they stay on their accounts."""

from collections.abc import Iterable
from dataclasses import dataclass

import msgspec
from sqlalchemy import Connection

from kontier.domain.problems import ConflictError, NotFoundError
from kontier.domain.review import Action, Event
from kontier.i18n.messages import Message
from kontier.store import events, lines
from kontier.store.state import get_setting, put_setting

_SETTING = "confirmed by audit"


@dataclass(frozen=True, slots=True)
class _Confirmation:
    """A line's confirmed account, and the one on which it was confirmed `before`, if any."""

    line_id: int
    account: str
    before: str | None


def confirmed_accounts(connection: Connection) -> dict[int, str]:
    """By line id, the account on which a person confirmed the line."""
    return get_setting(connection, _SETTING, dict[int, str]) or {}


def confirm(connection: Connection, line_ids: Iterable[int], user: str) -> None:
    """Confirm booked lines on their accounts, as one step on the trail."""
    ids = list(line_ids)
    accounts = {line.id: line.account for line in lines.by_ids(connection, ids) if line.account}
    if missing := [line_id for line_id in ids if line_id not in accounts]:
        raise NotFoundError("evaluation.no_booked_line", id=missing[0])
    confirmed = confirmed_accounts(connection)
    put_setting(connection, _SETTING, confirmed | accounts)
    steps = [
        Event(
            Action.CONFIRM,
            Message("evaluation.line_confirmed", account=account),
            _Confirmation(line_id, account, confirmed.get(line_id)),
            line_id=line_id,
        )
        for line_id, account in accounts.items()
        if confirmed.get(line_id) != account
    ]
    events.record(connection, steps, user)


def undo(connection: Connection, data: str) -> None:
    """Take a confirmation back."""
    given, confirmed = msgspec.json.decode(data, type=_Confirmation), confirmed_accounts(connection)
    if confirmed.pop(given.line_id, None) != given.account:
        raise ConflictError("evaluation.confirmed_again", line=given.line_id)
    if given.before:
        confirmed[given.line_id] = given.before
    put_setting(connection, _SETTING, confirmed or None)
