"""Updating all references when an account is renumbered, or a supplier is renamed or merged."""

from collections.abc import Mapping
from typing import Literal

from sqlalchemy import Connection, case, select

from kontier.store.bulk import chunks
from kontier.store.state import start_new_epoch
from kontier.store.tables import all_tables
from kontier.store.tables.invoices import lines, parts
from kontier.store.tables.ledger import suppliers


def rename(connection: Connection, holds: Literal["account", "supplier"], names: Mapping[str, str]) -> None:
    """Replace account numbers or supplier names in all columns that hold them."""
    columns = [
        column
        for table in all_tables().sorted_tables
        for column in table.c
        if column.info.get("holds") == holds
    ]
    for chunk in map(dict, chunks(names.items(), 500)):
        for column in columns:
            change = column.table.update().values({column: case(chunk, value=column)})
            if column.table is lines:  # an exported line stays as the ledger got it
                change = change.where(lines.c.batch == 0)
            if column.table is parts:
                change = change.where(parts.c.line_id.in_(select(lines.c.id).where(lines.c.batch == 0)))
            connection.execute(change.where(column.in_(chunk)))
        start_new_epoch(connection)


def reassign_supplier(connection: Connection, old_supplier: int, new_supplier: int) -> None:
    """Give one supplier's rows, in all tables, to another."""
    for table in all_tables().sorted_tables:
        for key in table.foreign_keys:
            if key.references(suppliers):
                change = table.update().values({key.parent: new_supplier})
                connection.execute(change.where(key.parent == old_supplier))
