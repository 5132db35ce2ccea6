"""Postponing lines."""

from collections.abc import Iterable

from sqlalchemy import Connection, bindparam

from kontier.store.state import version
from kontier.store.tables.invoices import lines


def postpone(connection: Connection, line_ids: Iterable[int]) -> None:
    """Send open lines to the end of the queue."""
    change = lines.update().values(postponed=True, revision=version(connection).revision)
    if rows := [{"line": line_id} for line_id in line_ids]:
        connection.execute(change.where(lines.c.id == bindparam("line")), rows)
