"""Marking lines for review."""

from collections.abc import Iterable

from sqlalchemy import Connection, bindparam

from kontier.store.state import version
from kontier.store.tables.invoices import lines


def postpone(connection: Connection, line_ids: Iterable[int]) -> None:
    """Send open lines to the end of the queue."""
    change = lines.update().values(postponed=True, revision=version(connection).revision)
    if rows := [{"line": line_id} for line_id in line_ids]:
        connection.execute(change.where(lines.c.id == bindparam("line")), rows)


def touch(connection: Connection, invoice_id: int) -> None:
    """Stamp an invoice's lines with the revision being made, so that their advice is worked out again."""
    connection.execute(
        lines.update().where(lines.c.invoice_id == invoice_id).values(revision=version(connection).revision)
    )
