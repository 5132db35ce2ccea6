"""Storing a batch of parsed files in one transaction, and reporting each file's outcome."""

import hashlib
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import groupby

from sqlalchemy import Connection

from kontier.books.importing.contents import ContentsWriter, FileCounts
from kontier.books.importing.doubts import doubt_warnings
from kontier.books.importing.layouts import LAYOUTS_SETTING, remembered_layouts
from kontier.books.importing.ledger_ownership import foreign_ledger_problem, settings_after
from kontier.books.matching.doubts import review_matches
from kontier.domain.exports import Batch, BatchState
from kontier.domain.files import Contents, FileRole, ReadOptions, Source, TableOptions
from kontier.domain.imports import FileOutcome, FileReport, ImportedFile
from kontier.domain.problems import Problem
from kontier.domain.progress import Progress
from kontier.domain.stored import InvoiceSource
from kontier.formats.reading import SCAN_FORMATS
from kontier.store import exports, imports, restored_batches
from kontier.store.state import LEDGER_SETTING


@dataclass(slots=True)
class IncomingFile:
    """A parsed file that is being imported. It gets its `id` and `digest` when its batch is stored."""

    source: Source
    contents: Contents
    id: int = 0
    digest: str = ""

    @property
    def is_document(self) -> bool:
        """Whether this is an e-invoice."""
        return self.contents.role is FileRole.INVOICES and not self.contents.report

    @property
    def is_scan(self) -> bool:
        """Whether this is a PDF or an image without invoice data."""
        return bool(self.contents.problem) and self.contents.format in SCAN_FORMATS

    @property
    def needs_books(self) -> bool:
        """Whether the outcome depends on the books. A scan's does, since they may hold it already."""
        return self.is_scan if self.contents.problem else bool(self.contents.role)

    def report(
        self, outcome: FileOutcome, counts: FileCounts | None = None, first: ImportedFile | None = None
    ) -> FileReport:
        """The file's report. `first` is the stored file that a duplicate repeats."""
        contents, counts = self.contents, counts or FileCounts()
        lines = [line for invoice in contents.invoices for line in invoice.lines]
        return FileReport(
            self.source.name,
            outcome,
            contents.format,
            contents.role,
            0 if outcome in (FileOutcome.UNREADABLE, FileOutcome.NOT_AN_INVOICE) else self.id,
            counts.added,
            counts.known,
            counts.replaced,
            sum([line.amount for line in lines if line.amount], Decimal(0)) if lines else None,
            first,
            None if first else contents.problem,
            (*contents.warnings, *(warning.at(self.source.name) for warning in counts.warnings)),
            contents.report,
            totals=contents.totals,
            in_history=counts.in_history,
        )


def digest(source: Source) -> str:
    """The SHA-256 digest of a file's bytes."""
    return hashlib.sha256(source.content).hexdigest()


class ImportBatch:
    """Files that are stored in one transaction."""

    def __init__(
        self,
        connection: Connection,
        import_id: int,
        options: ReadOptions,
        keep_scans: bool,
        progress: Progress,
    ) -> None:
        self._connection = connection
        self._import_id = import_id
        self._options = options
        self._keep_scans = keep_scans
        self._writer = ContentsWriter(connection, progress)
        self._by_digest: dict[str, list[ImportedFile]] = {}
        self._by_id: dict[int, ImportedFile] = {}
        self._pending: list[imports.NewFile] = []

    def store(self, incoming_files: Sequence[IncomingFile], *, is_started: bool) -> list[FileReport]:
        """Store the files in order, and return a report for each.

        Files that were all imported before, under these names, leave no trace unless the import `is_started`.
        """
        for incoming, file_id in zip(
            incoming_files, imports.new_file_ids(self._connection, len(incoming_files)), strict=True
        ):
            incoming.id, incoming.digest = file_id, digest(incoming.source)
        self._by_digest = imports.by_digest(
            self._connection, [incoming.digest for incoming in incoming_files]
        )
        if not is_started and all(map(self._is_sent_again, incoming_files)):
            return [replace(self._record_copy(incoming), file_id=0) for incoming in incoming_files]
        reports: list[FileReport] = []
        for are_documents, group in groupby(incoming_files, lambda incoming: incoming.is_document):
            run = list(group)
            reports += self._store_documents(run) if are_documents else map(self._store_table_or_scan, run)
            self._flush()
        self._writer.master.join_creditors()
        warnings = defaultdict(list)
        file_ids = {report.file_id for report in reports}
        for file_id, warning in (
            *self._writer.master.joins,
            *review_matches(self._connection),
            *doubt_warnings(self._connection, file_ids),
        ):
            warnings[file_id].append(warning)
        return [_with_warnings(report, warnings.get(report.file_id, ())) for report in reports]

    def _store_documents(self, incoming_files: Sequence[IncomingFile]) -> list[FileReport]:
        unseen = {
            incoming.digest: incoming
            for incoming in reversed(incoming_files)
            if not self._earlier_copy(incoming)
        }
        new = [incoming for incoming in incoming_files if unseen.get(incoming.digest) is incoming]
        all_counts = self._writer.documents(
            [(incoming.contents.invoices, incoming.id) for incoming in new], InvoiceSource.DOCUMENT
        )
        reports = {
            incoming.id: self._record(incoming, counts)
            for incoming, counts in zip(new, all_counts, strict=True)
        }
        return [reports.get(incoming.id) or self._record_copy(incoming) for incoming in incoming_files]

    def _store_table_or_scan(self, incoming: IncomingFile) -> FileReport:
        if self._earlier_copy(incoming):
            return self._record_copy(incoming)
        if incoming.is_scan and not self._keep_scans:
            return incoming.report(FileOutcome.UNREADABLE)
        if incoming.is_scan:
            return replace(self._record(incoming, FileCounts()), outcome=FileOutcome.WAITING)
        if problem := foreign_ledger_problem(self._connection, incoming.source, incoming.contents):
            incoming.contents = Contents(incoming.contents.format, problem=problem)
            return incoming.report(FileOutcome.UNREADABLE)
        batch = exports.batch_with_file(self._connection, incoming.source.content)
        if batch and incoming.contents.role is FileRole.HISTORY and self._holds_all_of(batch):
            known = sum(len(invoice.lines) for invoice in incoming.contents.invoices)
            warnings = (Problem("imports.own_export", id=batch.id),)
            return self._record(incoming, FileCounts(known=known, warnings=warnings))
        report = self._record(incoming, self._writer.store_table(incoming.contents, incoming.id, bool(batch)))
        self._remember_settings(incoming)
        self._flush()
        self._writer.master.join_creditors()
        return report

    def _holds_all_of(self, batch: Batch) -> bool:
        """Whether the books have a batch's invoices as exported, so that its table has no news."""
        is_withdrawn = batch.state is BatchState.WITHDRAWN
        return not is_withdrawn and batch.id not in restored_batches.unclaimed(self._connection)

    def _earlier_copy(self, incoming: IncomingFile) -> ImportedFile | None:
        """The stored file with the same bytes, unless the user now gives those another role."""
        role = self._options.role if incoming.contents.report else None
        return next(
            (file for file in self._by_digest.get(incoming.digest, ()) if role in (None, file.role)), None
        )

    def _is_sent_again(self, incoming: IncomingFile) -> bool:
        """Whether it is a stored file under its own name, or one that is tried with other choices."""
        first = self._earlier_copy(incoming)
        return first is not None and (
            first.name == incoming.source.name or self._options.table != TableOptions()
        )

    def _record_copy(self, incoming: IncomingFile) -> FileReport:
        """Note that this import holds a stored file's bytes too, so that they outlast the other's undo."""
        first = self._earlier_copy(incoming)
        if first:
            file = replace(first, id=incoming.id, import_id=self._import_id, name=incoming.source.name)
            copy = replace(file, added=0, known=first.added + first.known + first.replaced, replaced=0)
            self._pending.append(imports.NewFile(copy, incoming.digest, None, first.id))
        return incoming.report(FileOutcome.DUPLICATE, first=first)

    def _record(self, incoming: IncomingFile, counts: FileCounts) -> FileReport:
        """Record a file whose contents are stored. One that brought nothing new is a duplicate."""
        contents = incoming.contents
        file = ImportedFile(
            incoming.id, self._import_id, incoming.source.name, contents.format, contents.role, *counts[:3]
        )
        original = incoming.source.content if incoming.is_document or incoming.is_scan else None
        self._pending.append(imports.NewFile(file, incoming.digest, original))
        self._by_id[file.id] = file
        self._by_digest.setdefault(incoming.digest, []).append(file)
        if not counts.is_duplicate or contents.role in (FileRole.ACCOUNTS, FileRole.CREDITORS):
            return incoming.report(FileOutcome.IMPORTED, counts)
        if counts.first_file not in self._by_id:
            self._by_id |= imports.files_by_id(self._connection, [counts.first_file])
        return incoming.report(FileOutcome.DUPLICATE, counts, self._by_id.get(counts.first_file))

    def _remember_settings(self, incoming: IncomingFile) -> None:
        """Store the file's DATEV settings, and the user's choices for its table layout."""
        contents, chosen = incoming.contents, self._options.table
        if contents.ledger:
            ledger = settings_after(self._connection, contents.ledger)
            self._writer.master.change_setting(LEDGER_SETTING, ledger, incoming.id)
        if contents.report and chosen != TableOptions():
            before = self._options.remembered.get(contents.report.layout, TableOptions())
            kept = {
                name: heading
                for name, heading in before.columns.items()
                if heading not in chosen.columns.values()
            }
            merged = TableOptions(
                {**kept, **chosen.columns},
                chosen.date_order or before.date_order,
                chosen.decimal_mark or before.decimal_mark,
            )
            layouts = {**remembered_layouts(self._connection), contents.report.layout: merged}
            self._writer.master.change_setting(LAYOUTS_SETTING, layouts, incoming.id)

    def _flush(self) -> None:
        """Record the pending files, and what they changed in the master data."""
        imports.add_files(self._connection, self._pending)
        imports.add_overwrites(self._connection, self._writer.master.overwrites)
        self._pending.clear()
        self._writer.master.overwrites.clear()


def _with_warnings(report: FileReport, warnings: Sequence[Problem]) -> FileReport:
    if not warnings:
        return report
    return replace(report, warnings=(*report.warnings, *(warning.at(report.file) for warning in warnings)))
