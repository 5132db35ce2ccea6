"""Finding and updating all references when an account is renumbered, or a supplier is renamed or merged."""

import hashlib
from collections.abc import Iterable, Mapping
from typing import Any, Literal

from sqlalchemy import Column, Connection, case, func, select

from kontier.store.bulk import chunks
from kontier.store.state import start_new_epoch
from kontier.store.tables import all_tables
from kontier.store.tables.invoices import lines, parts
from kontier.store.tables.ledger import suppliers


def rename(connection: Connection, holds: Literal["account", "supplier"], names: Mapping[str, str]) -> None:
    """Replace account numbers or supplier names in all columns that hold them."""
    columns = columns_holding(holds)
    for chunk in map(dict, chunks(names.items(), 500)):
        for column in columns:
            change = column.table.update().values({column: case(chunk, value=column)})
            if column.table is lines:  # an exported line stays as the ledger got it
                change = change.where(lines.c.batch == 0)
            if column.table is parts:
                change = change.where(parts.c.line_id.in_(select(lines.c.id).where(lines.c.batch == 0)))
            connection.execute(change.where(column.in_(chunk)))
        start_new_epoch(connection)


def columns_holding(holds: Literal["account", "supplier"]) -> list[Column[Any]]:
    """The columns that hold an account's number or a supplier's name."""
    columns = (column for table in all_tables().sorted_tables for column in table.c)
    return [column for column in columns if column.info.get("holds") == holds]


def supplier_keys() -> list[Column[Any]]:
    """The columns of all tables that hold a supplier's id."""
    keys = (key for table in all_tables().sorted_tables for key in table.foreign_keys)
    return [key.parent for key in keys if key.references(suppliers)]


def ids_holding(
    connection: Connection, columns: Iterable[Column[Any]], value: object
) -> dict[str, list[int]]:
    """By table, the ids of the rows that have a value in these columns. Tables without ids are left out."""
    return {
        column.table.name: sorted(connection.scalars(select(column.table.c.id).where(column == value)))
        for column in columns
        if "id" in column.table.c
    }


def replace_in(
    connection: Connection, column: Column[Any], ids: Iterable[int], old: object, new: object
) -> None:
    """Replace a value in the rows with these ids."""
    table = column.table
    for chunk in chunks(ids):
        connection.execute(table.update().where(table.c.id.in_(chunk), column == old).values({column: new}))


def account_uses(connection: Connection, number: str) -> str:
    """A digest of the rows that name an account, or "" if there are none."""
    uses = [
        sorted(connection.scalars(select(column.table.c[0]).where(column == number)))
        for column in columns_holding("account")
    ]
    exported = connection.scalar(select(func.count()).where(lines.c.account == number, lines.c.batch != 0))
    return hashlib.sha256(repr((uses, exported)).encode()).hexdigest() if any(uses) else ""
