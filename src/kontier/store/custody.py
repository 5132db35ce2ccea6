"""Whose books these are, and whether they are the ones from which that client exports."""

import datetime
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Any

import msgspec
from sqlalchemy import Connection, select

from kontier.store.state import put_setting
from kontier.store.tables.state import settings, state

SETTING = "custody"


class Standing(StrEnum):
    """What books are to their client. Retired ones were moved away or replaced, and refuse changes."""

    CLIENT = "client"
    BACKUP = "backup"
    RETIRED = "retired"


@dataclass(frozen=True, slots=True)
class Custody:
    """The part of the books that a backup, a restore or a move does not simply copy.

    Attributes:
        lineage: The same in a client's books and in all their backups and copies.
        home: The name of the file or schema, which tells the books from a plain copy beside them.
        standing: Whether these are the client's own books.
        title: The client's name, where that is not the name of the file or schema.
        origin: Where the client's own books were last seen, if these may not be them.
        copied_at: When the backup was made that these books are, or were restored from.
        restored_at: When they were restored, as long as nobody has said what went out since the backup.
        export_folders: The folders that were exported to, oldest first.
    """

    lineage: str
    home: str = ""
    standing: Standing = Standing.CLIENT
    title: str = ""
    origin: str = ""
    copied_at: datetime.datetime | None = None
    restored_at: datetime.datetime | None = None
    export_folders: tuple[str, ...] = ()


QUERY = select(
    state.c.identity,
    select(settings.c.value).where(settings.c.key == SETTING).scalar_subquery(),
    state.c.revision,
)
"""The arguments of `decode`, and the revision. It works on books of every format."""


def decode(identity: str, stored: str | None) -> Custody:
    """The custody of books with this identity. Those of an older Kontier have none stored."""
    return msgspec.json.decode(stored, type=Custody) if stored else Custody(identity)


def get(connection: Connection) -> Custody:
    """The books' custody."""
    identity, stored, _ = connection.execute(QUERY).one()
    return decode(identity, stored)


def put(connection: Connection, custody: Custody) -> None:
    """Replace the books' custody."""
    put_setting(connection, SETTING, custody)


def change(connection: Connection, **fields: Any) -> None:
    """Change some fields of the books' custody."""
    put(connection, replace(get(connection), **fields))
