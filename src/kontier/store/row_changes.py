"""Comparing small tables before and after a change, and putting the changed rows back."""

import datetime
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import msgspec
from sqlalchemy import Column, ColumnElement, Connection, Date, Table, select

from kontier.store.tables import all_tables

Values = dict[str, Any]
Snapshot = dict[tuple[str, tuple[Any, ...]], Values]
"""Rows as JSON values, by their table's name and their key."""


@dataclass(frozen=True, slots=True)
class RowChange:
    """A row's changed columns. `before` is None for a new row, and `after` for a deleted one."""

    table: str
    key: tuple[Any, ...]
    before: Values | None
    after: Values | None

    def overlaps(self, other: "RowChange") -> bool:
        """Whether both change a column of one row."""
        return (self.table, self.key) == (other.table, other.key) and not self._columns.isdisjoint(
            other._columns
        )

    @property
    def _columns(self) -> set[str]:
        return set(self.before or self.after or ())


def snapshot(connection: Connection, table_names: Iterable[str]) -> Snapshot:
    """All rows of these tables."""
    rows: Snapshot = {}
    for name in table_names:
        table = all_tables().tables[name]
        columns, key = [str(column.name) for column in table.c], [column.name for column in _key(table)]
        for row in msgspec.to_builtins([tuple(row) for row in connection.execute(select(table))]):
            values = dict(zip(columns, row, strict=True))
            rows[name, tuple(values[column] for column in key)] = values
    return rows


def between(before: Snapshot, after: Snapshot) -> list[RowChange]:
    """The changes from one snapshot to another."""
    changes = []
    for place in before | after:
        old, new = before.get(place), after.get(place)
        if old == new:
            continue
        if old and new:
            columns = [name for name in old if old[name] != new[name]]
            old, new = ({name: row[name] for name in columns} for row in (old, new))
        changes.append(RowChange(*place, old, new))
    return changes


def still_hold(connection: Connection, changes: Sequence[RowChange]) -> bool:
    """Whether the rows are as these changes left them."""
    now = snapshot(connection, {change.table for change in changes})
    return all(
        row is None if change.after is None else row is not None and change.after.items() <= row.items()
        for change in changes
        for row in [now.get((change.table, change.key))]
    )


def revert(connection: Connection, changes: Iterable[RowChange]) -> None:
    """Put the rows back as they were."""
    tables = all_tables()
    for change in sorted(changes, key=lambda change: tables.sorted_tables.index(tables.tables[change.table])):
        table = tables.tables[change.table]
        is_the_row: list[ColumnElement[bool]] = [
            column == value for column, value in zip(_key(table), change.key, strict=True)
        ]
        if change.before is None:
            connection.execute(table.delete().where(*is_the_row))
        elif change.after is None:
            connection.execute(table.insert().values(_typed(table, change.before)))
        else:
            connection.execute(table.update().where(*is_the_row).values(_typed(table, change.before)))


def _key(table: Table) -> list[Column[Any]]:
    """A table without a primary key tells its rows by their whole content."""
    return list(table.primary_key) or list(table.c)


def _typed(table: Table, values: Mapping[str, Any]) -> Values:
    return {
        name: datetime.date.fromisoformat(value) if value and isinstance(table.c[name].type, Date) else value
        for name, value in values.items()
    }
