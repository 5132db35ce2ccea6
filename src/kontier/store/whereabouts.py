"""The files that hold a document, and the journal entries that book it."""

from collections.abc import Iterable

from sqlalchemy import Connection, exists, select

from kontier.domain.whereabouts import Arrival
from kontier.store import bulk
from kontier.store.tables.imports import files, imports, originals
from kontier.store.tables.journal import entries
from kontier.store.tables.matching import records


def arrivals(connection: Connection, file_ids: Iterable[int]) -> dict[int, Arrival]:
    """These files with their imports, by id."""
    has_original = exists().where(originals.c.file_id == files.c.id)
    query = select(*files.c["id", "name"], has_original, *imports.c["id", "at", "user"]).join_from(
        files, imports
    )
    return {row[0]: Arrival(*row) for row in bulk.select_where_in(connection, query, files.c.id, file_ids)}


def recording_file_ids(connection: Connection, invoice_id: int) -> set[int]:
    """The files of a document's records, if it has several."""
    return set(connection.scalars(select(records.c.file_id).where(records.c.invoice_id == invoice_id)))


def entry_ids(connection: Connection, invoice_id: int) -> list[int]:
    """The journal entries that book a document, or that it stands in for."""
    concerns = (entries.c.invoice_id == invoice_id) | (entries.c.stand_in_id == invoice_id)
    return list(connection.scalars(select(entries.c.id).where(concerns).order_by(entries.c.id)))
