"""Bringing files into the books, and taking them out again."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, nullcontext
from dataclasses import replace

from sqlalchemy import Connection

from kontier.books.importing.batch import Arrival, ImportBatch, link_journal, remembered
from kontier.domain.choices import one_of
from kontier.domain.files import Contents, DateOrder, DecimalMark, FileRole, ReadOptions, Source, TableOptions
from kontier.domain.imports import FileOutcome, FileReport, Import, ImportedFile, ImportReport, Undone
from kontier.domain.problems import ConflictError, NotFoundError
from kontier.domain.progress import Progress, silent
from kontier.domain.stored import Page
from kontier.formats.reading import read_all
from kontier.formats.sources import Given
from kontier.store import imports
from kontier.store.database import Store
from kontier.store.undo import Removal

# Files are read outside the transaction, so that reviewers wait only while a batch is being stored.
_FILES_PER_BATCH = 2_000
_BYTES_PER_BATCH = 64 * 2**20


class Imports:
    """Each file goes in whole or not at all, and nothing goes in twice."""

    def __init__(self, store: Store) -> None:
        self._store = store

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
            one_of(DateOrder, date_order, "date order") if date_order else None,
            one_of(DecimalMark, decimal_mark, "decimal mark") if decimal_mark else None,
        )
        options = self.read_options(one_of(FileRole, role, "role") if role else None, table)
        run = _Run(options, keep_scans, user, progress)
        with ExitStack() as stack:
            trial = stack.enter_context(self._store.writing(create=True)) if dry_run else None
            for arrivals in _batches(read_all(files, options, progress)):
                if not any(each.concerns_books for each in arrivals):
                    run.reports += map(_left_out, arrivals)
                    continue
                with nullcontext(trial) if trial else self._store.writing(create=True) as connection:
                    if not run.take(connection, arrivals) and not trial:
                        connection.rollback()
            if trial:
                trial.rollback()
                return ImportReport(0, tuple(replace(each, file_id=0) for each in run.reports), dry_run=True)
        return ImportReport(run.import_id, tuple(run.reports))

    def create_books(self) -> None:
        """Make empty books for a new client, unless there are some. Importing does so too."""
        self._store.create()

    def read_options(self, role: FileRole | None = None, table: TableOptions | None = None) -> ReadOptions:
        """Options for reading files as an import would, with the choices that these books remember."""
        options = ReadOptions(role, table or TableOptions())
        if not self._store.exists():
            return options
        with self._store.reading() as connection:
            return replace(options, remembered=remembered(connection))

    def list(self, offset: int = 0, limit: int | None = None) -> Page[Import]:
        """Past imports, newest first."""
        with self._store.reading() as connection:
            return imports.listed(connection, offset, limit)

    def files(self, import_id: int, offset: int = 0, limit: int | None = None) -> Page[ImportedFile]:
        """The files that an import stored."""
        with self._store.reading() as connection:
            page = imports.files_of(connection, import_id, offset, limit)
        if not page.total:
            raise _no_such_import(import_id)
        return page

    def undo(self, import_id: int, file_id: int | None = None, *, discard_decisions: bool = False) -> Undone:
        """Remove an import, or one of its files. Whatever another imported file holds too stays."""
        with self._store.writing() as connection:
            removal = Removal(connection, import_id, file_id)
            if not removal.file_ids:
                raise _no_such_import(import_id, file_id)
            removal.hand_over()
            decided, exported = removal.at_stake()
            if exported:
                raise ConflictError(
                    f"{exported:,} of its lines have been exported.", "Withdraw the export first."
                )
            if decided and not discard_decisions:
                remedy = "To remove them all the same, add --discard-decisions."
                raise ConflictError(f"People have decided {decided:,} of its lines.", remedy)
            undone = removal.carry_out()
            link_journal(connection)
            return undone


class _Run:
    """One import, across its transactions. `import_id` is 0 until a file is stored."""

    def __init__(self, options: ReadOptions, keep_scans: bool, user: str, progress: Progress) -> None:
        self._options, self._keep_scans, self._user, self._progress = options, keep_scans, user, progress
        self.import_id = 0
        self.reports: list[FileReport] = []

    def take(self, connection: Connection, arrivals: Sequence[Arrival]) -> bool:
        """Store a batch, and say whether anything in it was worth keeping."""
        import_id = self.import_id or imports.begin(connection, self._user)
        batch = ImportBatch(connection, import_id, self._options, self._keep_scans, self._progress)
        taken = iter(batch.take([each for each in arrivals if each.concerns_books]))
        reports = [next(taken) if each.concerns_books else _left_out(each) for each in arrivals]
        self.reports += reports
        stored = any(each.file_id for each in reports)
        if stored:
            self.import_id = import_id
        return stored


def _batches(files: Iterable[tuple[Source, Contents]]) -> Iterator[Sequence[Arrival]]:
    batch, size = [], 0
    for source, contents in files:
        batch.append(Arrival(source, contents))
        size += len(source.content)
        if len(batch) >= _FILES_PER_BATCH or size >= _BYTES_PER_BATCH:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _left_out(arrival: Arrival) -> FileReport:
    return arrival.report(FileOutcome.UNREADABLE if arrival.contents.problem else FileOutcome.NOT_AN_INVOICE)


def _no_such_import(import_id: int, file_id: int | None = None) -> NotFoundError:
    what = f"import {import_id}" if file_id is None else f"file {file_id} in import {import_id}"
    return NotFoundError(f"There is no {what}.", "`kontier imports list` shows what there is.")
