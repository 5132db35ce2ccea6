"""The shared MetaData, and column types that behave the same in SQLite and PostgreSQL."""

import datetime
from decimal import Decimal
from typing import Any, Literal

from sqlalchemy import Boolean, Column, DateTime, Dialect, ForeignKey, Integer, MetaData, Text, false
from sqlalchemy.types import TypeDecorator

metadata = MetaData(
    naming_convention={
        "ix": "ix_%(table_name)s_%(column_0_N_name)s",
        "uq": "uq_%(table_name)s_%(column_0_N_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
        "pk": "pk_%(table_name)s",
    }
)


class DecimalText(TypeDecorator[Decimal]):
    """A Decimal kept as text, since SQLite's numbers are binary floats."""

    impl = Text
    cache_ok = True

    def process_bind_param(self, value: Decimal | None, dialect: Dialect) -> str | None:
        return None if value is None else str(value)

    def process_result_value(self, value: str | None, dialect: Dialect) -> Decimal | None:
        return None if value is None else Decimal(value)


class UtcDateTime(TypeDecorator[datetime.datetime]):
    """A point in time, kept in UTC and read back with that zone."""

    impl = DateTime
    cache_ok = True

    def process_bind_param(self, value: datetime.datetime | None, dialect: Dialect) -> Any:
        return value and value.astimezone(datetime.UTC).replace(tzinfo=None)

    def process_result_value(self, value: datetime.datetime | None, dialect: Dialect) -> Any:
        return value and value.replace(tzinfo=datetime.UTC)


def now() -> datetime.datetime:
    """The current time in UTC."""
    return datetime.datetime.now(datetime.UTC)


def allocated_id() -> Column[int]:
    """A primary key that Kontier allocates itself, so that it is known before a bulk insert."""
    return Column("id", Integer, primary_key=True, autoincrement=False)


def text(name: str, *, index: bool = False, holds: Literal["account", "supplier", ""] = "") -> Column[str]:
    """A text column that is empty rather than null.

    A column that `holds` an account's number or a supplier's name is updated when that is changed.
    """
    return Column(name, Text, nullable=False, server_default="", index=index, info={"holds": holds})


def flag(name: str) -> Column[bool]:
    """A Boolean column that defaults to false."""
    return Column(name, Boolean, nullable=False, server_default=false())


def integer(name: str) -> Column[int]:
    """An integer column that defaults to 0."""
    return Column(name, Integer, nullable=False, server_default="0")


def foreign_key(
    name: str, target: str, ondelete: Literal["CASCADE", "SET NULL"] | None = "CASCADE"
) -> Column[int]:
    """A foreign key, indexed so that deleting its targets does not scan this table for each."""
    key = ForeignKey(target, ondelete=ondelete)
    return Column(name, Integer, key, nullable=ondelete == "SET NULL", index=True)
