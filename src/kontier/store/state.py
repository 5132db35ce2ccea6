"""The books' version and settings, and the allocation of ids for new rows."""

from dataclasses import dataclass
from typing import Any

import msgspec
from sqlalchemy import Connection, Table, select

from kontier.store.tables.state import counters, settings, state

LEDGER_SETTING = "ledger"


@dataclass(frozen=True, slots=True)
class Version:
    """The state of the books, by which a cache tells whether it is up to date.

    `identity` is random and tells these books from all others. `revision` counts the writing transactions.
    Within one `epoch`, every change to a booked line shows in that line's revision.
    """

    identity: str
    epoch: int
    revision: int


def version(connection: Connection) -> Version:
    """The books' current version. In a writing transaction, `revision` is the one being made."""
    return Version(*connection.execute(select(state)).one())


def start_new_epoch(connection: Connection) -> None:
    """Start a new epoch, which invalidates every cache derived from the lines."""
    connection.execute(state.update().values(epoch=state.c.epoch + 1))


def allocate_ids(connection: Connection, table: Table, count: int = 1) -> range:
    """Allocate consecutive ids for new rows of a table. No id is given out twice."""
    if not count:
        return range(0)
    first = next_id(connection, table)  # writers take turns; RETURNING would need SQLite 3.35
    last = first + count - 1
    if first == 1:
        connection.execute(counters.insert().values(name=table.name, last=last))
    else:
        connection.execute(counters.update().where(counters.c.name == table.name).values(last=last))
    return range(first, last + 1)


def get_setting(connection: Connection, key: str, kind: Any = Any) -> Any:
    """A setting's value, as plain JSON values or as `kind`; None if it was never put."""
    value = connection.scalar(select(settings.c.value).where(settings.c.key == key))
    return None if value is None else msgspec.json.decode(value, type=kind)


def put_setting(connection: Connection, key: str, value: object) -> None:
    """Store JSON values or dataclasses under a key. None removes the setting."""
    connection.execute(settings.delete().where(settings.c.key == key))
    if value is not None:
        connection.execute(settings.insert().values(key=key, value=as_json(value)))


def as_json(value: object) -> str:
    """A value as the text of a JSON column."""
    return msgspec.json.encode(value).decode()


def next_id(connection: Connection, table: Table) -> int:
    """The id that `allocate_ids` will give next."""
    return (connection.scalar(select(counters.c.last).where(counters.c.name == table.name)) or 0) + 1
