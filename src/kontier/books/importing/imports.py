"""The use case of importing: adding files to the books, listing imports, and undoing them."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import partial

from sqlalchemy import Connection

from kontier.books.garbage import rare_collections
from kontier.books.importing.batch import ImportBatch, IncomingFile
from kontier.books.importing.deliveries import store_deliveries, without_invoice
from kontier.books.importing.entries import remove_entries
from kontier.books.importing.layouts import remembered_layouts
from kontier.books.importing.unreadable_log import UnreadableLog
from kontier.books.master_data.joining import join_again, undo_joins
from kontier.books.matching import candidates
from kontier.books.matching.doubts import review_matches
from kontier.books.matching.regrouping import regroup, regroup_suppliers
from kontier.domain.choices import one_of
from kontier.domain.files import (
    Contents,
    DateOrder,
    DecimalMark,
    Delivery,
    FileRole,
    ReadOptions,
    Source,
    TableOptions,
)
from kontier.domain.imports import FileOutcome, FileReport, Import, ImportedFile, ImportReport, Undone
from kontier.domain.problems import ConflictError, NotFoundError
from kontier.domain.progress import Progress, silent
from kontier.domain.stored import Page
from kontier.formats.reading import read_all
from kontier.formats.sources import Given
from kontier.store import imports, records
from kontier.store.database import Store
from kontier.store.undo import FileRemoval

# Files are read outside the transaction, so that reviewers wait only while a batch is being stored.
_FILES_PER_BATCH = 2_000
_BYTES_PER_BATCH = 64 * 2**20


class Imports:
    """Imports files, and undoes imports. Each file goes in whole or not at all, and nothing goes in twice."""

    def __init__(self, store: Store) -> None:
        self._store = store

    @rare_collections()
    def add(
        self,
        files: Given | Iterable[Given],
        role: FileRole | str | None = None,
        *,
        columns: Mapping[str, str] | None = None,
        date_order: DateOrder | str | None = None,
        decimal_mark: DecimalMark | str | None = None,
        keep_scans: bool = False,
        dry_run: bool = False,
        user: str = "",
        progress: Progress = silent,
    ) -> ImportReport:
        """Import files, folders and ZIP archives. A bad file is reported and does not stop the others.

        Args:
            files: Paths, or `Source`s with a name and bytes.
            role: What the tables are, where their columns should not decide.
            columns: The heading that holds each field. Like the next two, remembered for this layout.
            date_order: How to read a date such as 01/02/2025.
            decimal_mark: How to read an amount such as 1,234.
            keep_scans: Keep plain PDFs and scans for `lines.enter` instead of calling them unreadable.
            dry_run: Report what would happen and store nothing.
            user: Who imports.
            progress: Told how far the work has come.
        """
        table = TableOptions(
            dict(columns or {}),
            one_of(DateOrder, date_order) if date_order else None,
            one_of(DecimalMark, decimal_mark) if decimal_mark else None,
        )
        options = self.read_options(one_of(FileRole, role) if role else None, table)
        run = _ImportRun(options, keep_scans, user, progress)
        log = UnreadableLog()
        with ExitStack() as stack:
            dry_run_connection = stack.enter_context(self._store.writing(create=True)) if dry_run else None

            def write(step: Callable[[Connection], bool]) -> None:
                if dry_run_connection:
                    step(dry_run_connection)
                    return
                with self._store.writing(create=True) as connection:
                    if not step(connection):
                        connection.rollback()

            for incoming_files in _batches(read_all(files, options, progress)):
                run.note_metadata(incoming_files)
                if any(incoming.needs_books for incoming in incoming_files):
                    write(partial(run.store, incoming_files=incoming_files))
                else:
                    run.reports += map(_report_skipped, incoming_files)
                log.note((file.source for file in incoming_files), run.reports[-len(incoming_files) :])
            if run.metadata and (dry_run or self._store.exists()):
                write(run.store_metadata)
            if dry_run_connection:
                dry_run_connection.rollback()
                return ImportReport(
                    0, tuple(replace(report, file_id=0) for report in run.reports), dry_run=True
                )
        return ImportReport(log.store(self._store, run.import_id, user), tuple(run.reports))

    def create_books(self) -> None:
        """Make empty books for a new client, unless there are some. Importing does so too."""
        self._store.create()

    def read_options(self, role: FileRole | None = None, table: TableOptions | None = None) -> ReadOptions:
        """Options for reading files as an import would, with the choices that these books remember."""
        options = ReadOptions(role, table or TableOptions())
        if not self._store.exists():
            return options
        with self._store.reading() as connection:
            return replace(options, remembered=remembered_layouts(connection))

    def list(self, offset: int = 0, limit: int | None = None) -> Page[Import]:
        """Past imports, newest first."""
        with self._store.reading() as connection:
            return imports.list_imports(connection, offset, limit)

    def files(self, import_id: int, offset: int = 0, limit: int | None = None) -> Page[ImportedFile]:
        """The files that an import stored."""
        with self._store.reading() as connection:
            page = imports.files_of(connection, import_id, offset, limit)
            if not imports.has_import(connection, import_id):
                raise _no_such_import(import_id)
        return page

    @rare_collections()
    def undo(self, import_id: int, file_id: int | None = None, *, discard_decisions: bool = False) -> Undone:
        """Remove an import, or one of its files. Whatever another imported file holds too stays."""
        with self._store.writing() as connection:
            if file_id is None and (count := imports.remove_unreadable(connection, import_id)):
                return Undone(count, 0, 0)
            removal = FileRemoval(connection, import_id, file_id)
            if not removal.file_ids:
                raise _no_such_import(import_id, file_id)
            return _remove(connection, removal, discard_decisions)


class _ImportRun:
    """One import, across its transactions. `import_id` is 0 until a file is stored."""

    def __init__(self, options: ReadOptions, keep_scans: bool, user: str, progress: Progress) -> None:
        self._options, self._keep_scans, self._user, self._progress = options, keep_scans, user, progress
        self.import_id = 0
        self.reports: list[FileReport] = []
        self.metadata: dict[int, tuple[str, Delivery]] = {}  # by the index of each file's report

    def note_metadata(self, incoming_files: Sequence[IncomingFile]) -> None:
        """Keep the next batch's metadata files for the end, when all their invoices are stored."""
        for index, incoming in enumerate(incoming_files, len(self.reports)):
            if incoming.contents.delivery:
                self.metadata[index] = incoming.source.name, incoming.contents.delivery

    def store_metadata(self, connection: Connection) -> bool:
        """Give invoices their days of receipt, and return whether any gained one."""
        import_id = self.import_id or imports.add_import(connection, self._user)
        reports = store_deliveries(connection, import_id, list(self.metadata.values()), self.reports)
        for index, report in zip(self.metadata, reports, strict=True):
            self.reports[index] = report
        return self._note_stored(import_id, reports)

    def store(self, connection: Connection, incoming_files: Sequence[IncomingFile]) -> bool:
        """Store a batch, and return whether any of its files was recorded."""
        import_id = self.import_id or imports.add_import(connection, self._user)
        batch = ImportBatch(connection, import_id, self._options, self._keep_scans, self._progress)
        batch_reports = iter(
            batch.store(
                [incoming for incoming in incoming_files if incoming.needs_books],
                is_started=bool(self.import_id),
            )
        )
        reports = [
            next(batch_reports) if incoming.needs_books else _report_skipped(incoming)
            for incoming in incoming_files
        ]
        self.reports += reports
        return self._note_stored(import_id, reports)

    def _note_stored(self, import_id: int, reports: Sequence[FileReport]) -> bool:
        stored = any(report.file_id for report in reports)
        if stored:
            self.import_id = import_id
        return stored


def _remove(connection: Connection, removal: FileRemoval, discard_decisions: bool) -> Undone:
    """Remove files and their records. The documents then follow from the records that remain."""
    files_before, lines_before = len(removal.file_ids), removal.count_lines()
    removal.pass_to_copies()
    shared = records.shared_documents(connection, "file_id", removal.file_ids)
    parted = candidates.after_supplier_change(connection, undo_joins(connection, removal.file_ids))
    regrouped = regroup(connection, shared | parted, removal.file_ids)
    decided, exported = removal.count_decided_and_exported()
    if exported := exported + regrouped.exported:
        raise ConflictError("imports.lines_exported", count=exported)
    if (decided := decided + regrouped.undecided.total()) and not discard_decisions:
        raise ConflictError("imports.lines_decided", count=decided)
    entries = remove_entries(connection, removal.file_ids)
    removal.remove()
    regroup_suppliers(connection, join_again(connection))
    review_matches(connection)
    removal.remove_unused()  # only now have the lines that a ledger's file rebooked their own accounts back
    return Undone(files_before, max(lines_before - removal.count_lines(), 0), entries)


def _batches(files: Iterable[tuple[Source, Contents]]) -> Iterator[Sequence[IncomingFile]]:
    batch, size = [], 0
    for source, contents in files:
        batch.append(IncomingFile(source, contents))
        size += len(source.content)
        if len(batch) >= _FILES_PER_BATCH or size >= _BYTES_PER_BATCH:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _report_skipped(incoming: IncomingFile) -> FileReport:
    if incoming.contents.delivery:
        return without_invoice(incoming.source.name)
    return incoming.report(
        FileOutcome.UNREADABLE if incoming.contents.problem else FileOutcome.NOT_AN_INVOICE
    )


def _no_such_import(import_id: int, file_id: int | None = None) -> NotFoundError:
    if file_id is None:
        return NotFoundError("imports.no_such_import", id=import_id)
    return NotFoundError("imports.no_such_file", id=file_id, import_id=import_id)
