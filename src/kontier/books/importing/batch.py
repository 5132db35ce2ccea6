"""Storing a batch of parsed files in one transaction, and reporting each file's outcome."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from sqlalchemy import Connection

from kontier.books.importing.contents import ContentsWriter, FileCounts
from kontier.books.importing.layouts import LAYOUTS_SETTING, remembered_layouts
from kontier.books.importing.ledger_ownership import foreign_ledger_problem, settings_after
from kontier.books.importing.resends import net_total
from kontier.books.importing.roles import is_journal
from kontier.domain.files import Contents, FileRole, ReadOptions, Source, TableOptions
from kontier.domain.imports import FileOutcome, FileReport, ImportedFile
from kontier.domain.problems import Problem
from kontier.domain.progress import Progress
from kontier.domain.stored import InvoiceSource
from kontier.formats.reading import SCAN_FORMATS, read
from kontier.store import duplicate_lookup, exports, imports, journal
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
            self.id if outcome in (FileOutcome.IMPORTED, FileOutcome.WAITING) else 0,
            counts.added,
            counts.known,
            counts.replaced,
            net_total(lines) if lines else None,
            first,
            None if first else contents.problem,
            (*contents.warnings, *(warning.at(self.source.name) for warning in counts.warnings)),
            contents.report,
            totals=contents.totals,
        )


def digest(source: Source) -> str:
    """The SHA-256 digest of a file's bytes."""
    return hashlib.sha256(source.content).hexdigest()


def link_journal(connection: Connection) -> list[tuple[int, Problem]]:
    """Bring the links between invoices and journal entries up to date. Returns warnings by file id."""
    if journal.is_empty(connection):
        return []
    from kontier.books.reconciling.journal_links import link_entries

    return link_entries(connection)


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

    def store(self, incoming_files: Sequence[IncomingFile]) -> list[FileReport]:
        """Store the files in order, and return a report for each."""
        for incoming, file_id in zip(
            incoming_files, imports.new_file_ids(self._connection, len(incoming_files)), strict=True
        ):
            incoming.id, incoming.digest = file_id, digest(incoming.source)
        self._by_digest = imports.by_digest(
            self._connection, [incoming.digest for incoming in incoming_files]
        )
        reports: list[FileReport] = []
        for are_documents, group in groupby(incoming_files, lambda incoming: incoming.is_document):
            run = list(group)
            reports += self._store_documents(run) if are_documents else map(self._store_table_or_scan, run)
            self._flush()
        self._writer.master.merge_nameless_creditors()
        warnings = [*self._writer.master.joins, *link_journal(self._connection)]
        return [_with_warnings(report, warnings) for report in reports] if warnings else reports

    def _store_documents(self, incoming_files: Sequence[IncomingFile]) -> list[FileReport]:
        # A copy of a file in this same run is recognised by its invoices.
        earlier_copies = {incoming.id: self._earlier_copy(incoming) for incoming in incoming_files}
        unseen = [incoming for incoming in incoming_files if not earlier_copies[incoming.id]]
        all_counts = self._writer.documents(
            [(incoming.contents.invoices, incoming.id) for incoming in unseen], InvoiceSource.DOCUMENT
        )
        reports = {
            incoming.id: self._record_unless_duplicate(incoming, counts)
            for incoming, counts in zip(unseen, all_counts, strict=True)
        }
        return [
            reports.get(incoming.id)
            or incoming.report(FileOutcome.DUPLICATE, first=earlier_copies[incoming.id])
            for incoming in incoming_files
        ]

    def _store_table_or_scan(self, incoming: IncomingFile) -> FileReport:
        if first := self._earlier_copy(incoming):
            return incoming.report(FileOutcome.DUPLICATE, first=first)
        if incoming.is_scan and not self._keep_scans:
            return incoming.report(FileOutcome.UNREADABLE)
        if incoming.is_scan:
            self._record(incoming, FileCounts())
            return incoming.report(FileOutcome.WAITING)
        if problem := foreign_ledger_problem(self._connection, incoming.source, incoming.contents):
            incoming.contents = Contents(incoming.contents.format, problem=problem)
            return incoming.report(FileOutcome.UNREADABLE)
        self._reread_if_journal(incoming)
        is_own_export = bool(incoming.contents.ledger) and exports.has_exported_file(
            self._connection, incoming.source.content
        )
        report = self._record_unless_duplicate(
            incoming, self._writer.store_table(incoming.contents, incoming.id, is_own_export)
        )
        if report.file_id:
            self._remember_settings(incoming)
        self._flush()
        self._writer.master.merge_nameless_creditors()
        return report

    def _earlier_copy(self, incoming: IncomingFile) -> ImportedFile | None:
        """The stored file with the same bytes, unless the user now gives those another role."""
        role = self._options.role if incoming.contents.report else None
        return next(
            (file for file in self._by_digest.get(incoming.digest, ()) if role in (None, file.role)), None
        )

    def _reread_if_journal(self, incoming: IncomingFile) -> None:
        """Read a supposed history again as a journal, if its rows book invoices that are stored."""
        if self._options.role or incoming.contents.role is not FileRole.HISTORY:
            return
        if is_journal(
            incoming.contents.invoices,
            duplicate_lookup.received_invoices(self._connection),
            self._writer.master.directory,
        ):
            as_journal = read(incoming.source, replace(self._options, role=FileRole.JOURNAL))
            if not as_journal.problem:  # without amounts it can only be history
                incoming.contents = as_journal

    def _record_unless_duplicate(self, incoming: IncomingFile, counts: FileCounts) -> FileReport:
        if counts.is_duplicate and incoming.contents.role not in (FileRole.ACCOUNTS, FileRole.CREDITORS):
            if counts.first_file not in self._by_id:
                self._by_id |= imports.files_by_id(self._connection, [counts.first_file])
            return incoming.report(FileOutcome.DUPLICATE, counts, self._by_id.get(counts.first_file))
        self._record(incoming, counts)
        return incoming.report(FileOutcome.IMPORTED, counts)

    def _record(self, incoming: IncomingFile, counts: FileCounts) -> None:
        contents = incoming.contents
        file = ImportedFile(
            incoming.id,
            self._import_id,
            incoming.source.name,
            contents.format,
            contents.role,
            counts.added,
            counts.known,
            counts.replaced,
        )
        original = incoming.source.content if incoming.is_document or incoming.is_scan else None
        self._pending.append(imports.NewFile(file, incoming.digest, original))
        self._by_id[file.id] = file
        self._by_digest.setdefault(incoming.digest, []).append(file)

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
        """Record the pending files and what an undo needs. Duplicates cannot be undone, so get no record."""
        writer, connection = self._writer, self._connection
        stored = {new_file.file.id for new_file in self._pending}
        imports.add_files(connection, self._pending)
        imports.add_repeats(connection, [repeat for repeat in writer.repeats if repeat[0] in stored])
        imports.add_overwrites(
            connection, [overwrite for overwrite in writer.master.overwrites if overwrite.file_id in stored]
        )
        for buffer in (self._pending, writer.repeats, writer.master.overwrites):
            buffer.clear()


def _with_warnings(report: FileReport, warnings: Sequence[tuple[int, Problem]]) -> FileReport:
    """The report, with those of the journal's warnings that its file gave rise to."""
    own = (warning.at(report.file) for file_id, warning in warnings if file_id == report.file_id)
    return replace(report, warnings=(*report.warnings, *own))
