"""Giving stored FatturaPA invoices their day of receipt, from the metadata files of an import."""

import datetime
from collections import defaultdict
from collections.abc import Sequence

from sqlalchemy import Connection

from kontier.domain.files import Delivery, FileRole
from kontier.domain.imports import FileOutcome, FileReport, ImportedFile
from kontier.domain.problems import Problem
from kontier.store import deliveries, imports

_FORMAT = "sdi-metadata"


def store_deliveries(
    connection: Connection,
    import_id: int,
    metadata: Sequence[tuple[str, Delivery]],
    reports: Sequence[FileReport],
) -> list[FileReport]:
    """Store what each named metadata file says, and report on it. `reports` are the import's other files."""
    finder = _InvoiceFiles(connection, reports)
    targets = [finder.find(delivery) for _, delivery in metadata]
    by_file = deliveries.invoices_by_file(connection, set(targets))
    new_ids = imports.new_file_ids(connection, len(metadata))
    changes: dict[int, tuple[deliveries.InvoiceInFile, datetime.date, int]] = {}
    new_files, own_reports = [], []
    for (name, delivery), target, file_id in zip(metadata, targets, new_ids, strict=True):
        # A second delivery of one invoice does not move its VAT period.
        undated = [
            row for row in by_file.get(target, ()) if not row.details.received and row.id not in changes
        ]
        changes.update((row.id, (row, delivery.received, file_id)) for row in undated)
        if undated:
            file = ImportedFile(file_id, import_id, name, _FORMAT, FileRole.INVOICES)
            new_files.append(imports.NewFile(file, "", None))
        own_reports.append(_report(name, file_id if undated else 0, has_invoice=target in by_file))
    imports.add_files(connection, new_files)
    deliveries.set_received(connection, changes.values())
    return own_reports


def without_invoice(name: str) -> FileReport:
    """The report on a metadata file whose invoice is not in the books."""
    warning = Problem("einvoice.metadata_without_invoice", file=name)
    return FileReport(name, FileOutcome.NOT_AN_INVOICE, _FORMAT, warnings=(warning,))


def _report(name: str, file_id: int, *, has_invoice: bool) -> FileReport:
    if not has_invoice:
        return without_invoice(name)
    return FileReport(
        name, FileOutcome.IMPORTED if file_id else FileOutcome.DUPLICATE, _FORMAT, file_id=file_id
    )


class _InvoiceFiles:
    """The stored FatturaPA files by digest and name. A duplicate in this import stands for its first copy."""

    def __init__(self, connection: Connection, reports: Sequence[FileReport]) -> None:
        stored = deliveries.italian_files(connection)
        self._by_digest = {digest: file_id for file_id, _, digest in stored}
        self._by_path = {
            report.file: report.first.id if report.first else report.file_id
            for report in reports
            if report.format.startswith("fatturapa")
        }
        self._by_name: dict[str, set[int]] = defaultdict(set)
        for path, file_id in (*((name, file_id) for file_id, name, _ in stored), *self._by_path.items()):
            self._by_name[_unsigned_name(path)].add(file_id)

    def find(self, delivery: Delivery) -> int:
        """The id of the delivered file, or -1. A name that several files share identifies none."""
        if exact := self._by_digest.get(delivery.digest) or self._by_path.get(delivery.file):
            return exact
        namesakes = self._by_name.get(_unsigned_name(delivery.file), set()) - {0}
        return min(namesakes) if len(namesakes) == 1 else -1


def _unsigned_name(path: str) -> str:
    return path.replace("\\", "/").rpartition("/")[2].removesuffix(".p7m").removesuffix(".P7M")
