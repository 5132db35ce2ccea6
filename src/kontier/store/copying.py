"""Copying all of one client's books, within or between the two databases."""

import datetime
import secrets

from sqlalchemy import Connection, LargeBinary, Table, func, select

from kontier.domain.progress import Progress, ProgressStep
from kontier.store import bulk
from kontier.store.state import version
from kontier.store.tables import all_tables
from kontier.store.tables.imports import imports
from kontier.store.tables.state import state

_FILE_ROWS_AT_ONCE = 50


def copy(source: Connection, target: Connection, progress: Progress) -> None:
    """Replace everything in the target books with the contents of the source books."""
    tables = [table for table in all_tables().sorted_tables if table is not state]
    for table in reversed(tables):
        target.execute(table.delete())
    total = sum(source.execute(select(func.count()).select_from(table)).scalar_one() for table in tables)
    done = 0
    for table in tables:
        holds_files = any(isinstance(column.type, LargeBinary) for column in table.c)
        query = select(table).order_by(*table.primary_key)
        query = query.execution_options(yield_per=_FILE_ROWS_AT_ONCE if holds_files else bulk.ROWS_AT_ONCE)
        for rows in source.execute(query).partitions():
            bulk.insert(target, table, dict(zip(table.c.keys(), zip(*rows, strict=True), strict=True)))
            done += len(rows)
            progress(ProgressStep.COPYING, done, total)
        _advance_sequence(target, table)
    # A new identity keeps the copy from using the caches of the source, or of what it replaced.
    revision = max(version(source).revision + 1, version(target).revision)
    target.execute(state.update().values(identity=secrets.token_hex(16), revision=revision))


def first_import(connection: Connection) -> datetime.datetime | None:
    """The moment of the oldest import, which books share with their copies."""
    moment: datetime.datetime | None = connection.scalar(select(imports.c.at).order_by(imports.c.id).limit(1))
    return moment


def _advance_sequence(target: Connection, table: Table) -> None:
    """Move a PostgreSQL sequence past the copied keys, since inserting explicit keys does not."""
    column = table.autoincrement_column
    if column is not None and target.dialect.name == "postgresql":
        sequence = func.pg_get_serial_sequence(table.name, column.name)
        target.execute(select(func.setval(sequence, func.coalesce(func.max(column), 0) + 1, False)))
