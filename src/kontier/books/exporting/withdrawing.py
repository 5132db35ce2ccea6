"""Withdrawing a batch, and what stands in the way of that."""

import hashlib

from sqlalchemy import Connection

from kontier.books.exporting.ready import reversed_ids
from kontier.domain.files import FileRole
from kontier.domain.imports import ImportedFile
from kontier.domain.problems import ConflictError
from kontier.store import documents, exports, imports, records


def withdraw(connection: Connection, batch_id: int) -> None:
    """Free a batch's invoices. Better records and doubts that came while they were out now take effect."""
    from kontier.books.matching.doubts import review_matches
    from kontier.books.matching.regrouping import regroup

    invoice_ids = exports.invoice_ids_of(connection, batch_id)
    exports.withdraw(connection, batch_id)
    documents.drop_exported_entries(connection, batch_id)
    regroup(connection, records.shared_documents(connection, "invoice_id", invoice_ids))
    review_matches(connection)


def refuse_if_built_on(connection: Connection, batch_id: int) -> None:
    """Refuse while a later batch takes back one of this batch's invoices."""
    own_ids = exports.invoice_ids_of(connection, batch_id)
    later_batches = exports.later_of_same_suppliers(connection, batch_id)
    building_on = [
        later_batches[invoice_id]
        for invoice_id, entry in documents.exported_entries(connection, later_batches).items()
        if reversed_ids(entry) & own_ids
    ]
    if building_on:
        raise ConflictError("export.batch_built_on", id=batch_id, later=max(building_on))


def imported_copies(connection: Connection, batch_id: int) -> list[ImportedFile]:
    """The batch's own files that were imported as if they were the ledger's."""
    digests = [hashlib.sha256(file.content).hexdigest() for file in exports.files_of(connection, batch_id)]
    found = imports.by_digest(connection, digests).values()
    return [file for files in found for file in files if file.role in (FileRole.JOURNAL, FileRole.HISTORY)]


def kept_by_ledger(connection: Connection, batch_id: int, copies: list[ImportedFile]) -> set[int]:
    """The batch's invoices that the ledger's own journal books. It is refused if that is all of them."""
    own_ids = exports.invoice_ids_of(connection, batch_id)
    booked = exports.journal_files(connection, own_ids) - {
        (invoice_id, file.id) for file in copies for invoice_id in own_ids
    }
    kept = {invoice_id for invoice_id, _ in booked}
    if kept and kept == own_ids:
        file_id = max(file_id for _, file_id in booked)
        journal = imports.files_by_id(connection, [file_id])[file_id]
        raise ConflictError(
            "export.batch_in_ledger", id=batch_id, name=journal.name, import_id=journal.import_id
        )
    return kept
