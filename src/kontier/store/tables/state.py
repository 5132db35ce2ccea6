"""The books' version, their id counters and their settings."""

from sqlalchemy import Column, Integer, Table, Text

from kontier.store.tables.schema import integer, metadata

state = Table(
    "kontier_state",
    metadata,
    Column("identity", Text, primary_key=True),
    integer("epoch"),
    integer("revision"),
)

counters = Table(
    "counters",
    metadata,
    Column("name", Text, primary_key=True),
    Column("last", Integer, nullable=False),
)

settings = Table(
    "settings",
    metadata,
    Column("key", Text, primary_key=True),
    Column("value", Text, nullable=False),
)
