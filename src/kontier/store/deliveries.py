"""Finding stored e-invoices by their files, and recording the day on which they were received."""

import datetime
from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

import msgspec
from sqlalchemy import Connection, bindparam, func, select

from kontier.domain.invoice_details import InvoiceDetails
from kontier.store import bulk
from kontier.store.imports import Overwrite, add_overwrites
from kontier.store.state import as_json
from kontier.store.tables.imports import files
from kontier.store.tables.invoices import invoices
from kontier.store.tables.matching import records

_DETAILS = msgspec.json.Decoder(InvoiceDetails)


class InvoiceInFile(NamedTuple):
    """A stored invoice's id, and its details both as they are stored and decoded."""

    id: int
    stored_details: str
    details: InvoiceDetails


def italian_files(connection: Connection) -> list[tuple[int, str, str]]:
    """The id, name and digest of each FatturaPA file."""
    query = select(*files.c["id", "name", "digest"]).where(
        files.c.format.startswith("fatturapa"), files.c.copy_of == 0
    )
    return [(row.id, row.name, row.digest) for row in connection.execute(query)]


def invoices_by_file(connection: Connection, file_ids: Iterable[int]) -> dict[int, list[InvoiceInFile]]:
    """The e-invoices that these files brought."""
    file_id = func.coalesce(records.c.file_id, invoices.c.file_id).label("file_id")
    query = (
        select(invoices.c.id, file_id, invoices.c.details)
        .outerjoin_from(invoices, records)
        .where(invoices.c.details != "")
    )
    by_file: dict[int, list[InvoiceInFile]] = {}
    for row in bulk.select_where_in(connection, query, file_id, file_ids):
        invoice = InvoiceInFile(row.id, row.details, _DETAILS.decode(row.details))
        by_file.setdefault(row.file_id, []).append(invoice)
    return by_file


def set_received(connection: Connection, changes: Iterable[tuple[InvoiceInFile, datetime.date, int]]) -> None:
    """Give each invoice its day of receipt, so that undoing the file with that id takes it back."""
    rows, overwrites = [], []
    for invoice, day, file_id in changes:
        after = as_json(replace(invoice.details, received=day))
        rows.append({"row": invoice.id, "details": after})
        change = {"details": (invoice.stored_details, after)}
        overwrites.append(Overwrite(file_id, invoices.name, str(invoice.id), change))
    if rows:
        connection.execute(invoices.update().where(invoices.c.id == bindparam("row")), rows)
        add_overwrites(connection, overwrites)
