"""Inserting and selecting many rows at once, without SQLAlchemy's overhead per row."""

import sqlite3
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice, repeat
from operator import attrgetter, is_
from typing import Any, TypeVar

from sqlalchemy import (
    Column,
    ColumnElement,
    Connection,
    Date,
    Dialect,
    False_,
    LargeBinary,
    Row,
    Select,
    Table,
)

from kontier.store.tables.schema import DecimalText

T = TypeVar("T")

ROWS_AT_ONCE = 20_000  # also below both databases' limit on parameters
_ROWS_PER_STATEMENT = 200


def chunks(items: Iterable[T], size: int = ROWS_AT_ONCE) -> Iterator[list[T]]:
    """The items in lists of at most this size."""
    remaining = iter(items)
    while chunk := list(islice(remaining, size)):
        yield chunk


def select_where_in(
    connection: Connection, query: Select[*tuple[Any, ...]], column: ColumnElement[Any], values: Iterable[Any]
) -> Iterator[Row[*tuple[Any, ...]]]:
    """The query's rows whose column has one of the values, however many those are."""
    for chunk in chunks(sorted(set(values))):
        yield from connection.execute(query.where(column.in_(chunk))).all()


def columns_of(items: Sequence[object], *names: str) -> dict[str, list[Any]]:
    """These attributes of the items, as columns."""
    return {name: list(map(attrgetter(name), items)) for name in names}


def insert(connection: Connection, table: Table, columns: Mapping[str, Sequence[Any]]) -> None:
    """Insert rows given as equally long columns. Columns that hold only their default are left out."""
    # Binding a value costs more than storing it, and a history leaves most columns blank.
    non_default = {
        name: _to_driver_values(table.c[name], values, connection.dialect)
        for name, values in columns.items()
        if not all(map(is_, values, repeat(_default_value(table.c[name]))))
    }
    if not non_default:
        return
    names = ", ".join(f'"{name}"' for name in non_default)
    rows = zip(*non_default.values(), strict=True)
    driver: Any = connection.connection.driver_connection
    if isinstance(driver, sqlite3.Connection):
        # Many rows to a statement, since starting one costs as much as storing a row.
        row_placeholders = f"({','.join('?' * len(non_default))})"
        for chunk in chunks(rows, _ROWS_PER_STATEMENT):
            statement = (
                f'INSERT INTO "{table.name}" ({names}) VALUES {",".join([row_placeholders] * len(chunk))}'
            )
            driver.execute(statement, list(chain.from_iterable(chunk)))
        return
    with driver.cursor() as cursor, cursor.copy(f'COPY "{table.name}" ({names}) FROM STDIN') as copy:
        for row in rows:
            copy.write_row(row)


def _default_value(column: Column[Any]) -> object:
    """The value that a column takes when it is left out."""
    default = getattr(column.server_default, "arg", None)
    if isinstance(default, str):
        return {"": "", "0": 0}.get(default, NotImplemented)
    return None if default is None else False if isinstance(default, False_) else NotImplemented


def _to_driver_values(column: Column[Any], values: Sequence[Any], dialect: Dialect) -> Sequence[Any]:
    """A column's values, converted to the types that the database driver takes."""
    if isinstance(column.type, DecimalText):
        return [None if value is None else str(value) for value in values]
    convert = column.type.dialect_impl(dialect).bind_processor(dialect)
    if not convert or isinstance(column.type, LargeBinary):
        return values
    if isinstance(column.type, Date):
        return list(map({day: convert(day) for day in set(values)}.__getitem__, values))
    return list(map(convert, values))
