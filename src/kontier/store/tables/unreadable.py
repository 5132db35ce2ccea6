"""The files that imports could not read."""

from sqlalchemy import Column, LargeBinary, Table

from kontier.store.tables.schema import UtcDateTime, allocated_id, foreign_key, metadata, text

unreadable_files = Table(
    "unreadable_files",
    metadata,
    allocated_id(),
    foreign_key("import_id", "imports.id"),
    foreign_key("file_id", "files.id", ondelete="SET NULL"),  # the file that was read in its place later
    text("name"),
    text("digest"),  # empty if it could not even be opened
    text("problem"),  # JSON
    text("dismissal"),
    text("dismissed_by"),
    Column("dismissed_at", UtcDateTime),
    Column("content", LargeBinary),
)

IS_UNREAD = unreadable_files.c.file_id.is_(None)
"""The condition that no later import has read the file."""
