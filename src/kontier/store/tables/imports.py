"""Imports, their files, and what undoing them needs."""

from sqlalchemy import Column, LargeBinary, Table, Text

from kontier.store.tables.schema import UtcDateTime, allocated_id, foreign_key, integer, metadata, text

imports = Table(
    "imports",
    metadata,
    allocated_id(),
    Column("at", UtcDateTime, nullable=False),
    text("user"),
)

# A file without a role is a PDF or scan that waits for someone to type its invoice in.
files = Table(
    "files",
    metadata,
    allocated_id(),
    foreign_key("import_id", "imports.id"),
    text("name"),
    text("digest", index=True),
    text("format"),
    text("role"),
    integer("added"),
    integer("known"),
    integer("replaced"),
    integer("copy_of"),  # the file with the same bytes, which holds the records
)

originals = Table(
    "originals",
    metadata,
    foreign_key("file_id", "files.id"),
    Column("content", LargeBinary, nullable=False),
)

# What a file changed in existing rows, as JSON.
overwritten = Table(
    "overwritten",
    metadata,
    foreign_key("file_id", "files.id"),
    Column("table", Text, nullable=False),
    Column("key", Text, nullable=False),
    Column("changes", Text, nullable=False),
)
