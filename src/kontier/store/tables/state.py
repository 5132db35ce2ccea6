"""What the books know about themselves."""

from sqlalchemy import Column, Integer, Table, Text

from kontier.store.tables.schema import count, metadata

state = Table(
    "kontier_state",
    metadata,
    Column("identity", Text, primary_key=True),
    count("epoch"),
    count("revision"),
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
