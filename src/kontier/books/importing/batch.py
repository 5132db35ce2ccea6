"""Taking a batch of read files into the books, and giving each its outcome."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from sqlalchemy import Connection

from kontier.books.importing.contents import Tally, Writer
from kontier.books.importing.overlap import net
from kontier.books.importing.roles import is_journal
from kontier.domain.files import Contents, FileRole, ReadOptions, Source, TableOptions
from kontier.domain.imports import FileOutcome, FileReport, ImportedFile
from kontier.domain.journal import LedgerSettings
from kontier.domain.problems import Problem
from kontier.domain.progress import Progress
from kontier.domain.stored import InvoiceSource
from kontier.formats.reading import SCANS, read
from kontier.store import duplicate_lookup, exports, imports, journal
from kontier.store.state import LEDGER_SETTING, get_setting

LAYOUTS_SETTING = "layouts"


@dataclass(slots=True)
class Arrival:
    """A file on its way in."""

    source: Source
    contents: Contents
    id: int = 0
    digest: str = ""

    @property
    def is_document(self) -> bool:
        return self.contents.role is FileRole.INVOICES and not self.contents.report

    @property
    def is_scan(self) -> bool:
        return bool(self.contents.problem) and self.contents.format in SCANS

    @property
    def concerns_books(self) -> bool:
        """Even a scan that is not to be kept may be one that they hold."""
        return self.is_scan if self.contents.problem else bool(self.contents.role)

    def report(
        self, outcome: FileOutcome, tally: Tally | None = None, first: ImportedFile | None = None
    ) -> FileReport:
        contents, tally = self.contents, tally or Tally()
        lines = [line for invoice in contents.invoices for line in invoice.lines]
        return FileReport(
            self.source.name,
            outcome,
            contents.format,
            contents.role,
            self.id if outcome in (FileOutcome.IMPORTED, FileOutcome.WAITING) else 0,
            tally.added,
            tally.known,
            tally.replaced,
            net(lines) if lines else None,
            first,
            None if first else contents.problem,
            (*contents.warnings, *(each.at(self.source.name) for each in tally.warnings)),
            contents.report,
        )


def digest(source: Source) -> str:
    """What identifies a file's bytes."""
    return hashlib.sha256(source.content).hexdigest()


def link_journal(connection: Connection) -> list[imports.Overwrite]:
    """Bring the links between invoices and journal entries up to date."""
    if journal.is_empty(connection):
        return []
    from kontier.books.reconciling.journal_links import link

    return link(connection)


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
        self._writer = Writer(connection, progress)
        self._by_digest: dict[str, list[ImportedFile]] = {}
        self._by_id: dict[int, ImportedFile] = {}
        self._pending: list[imports.NewFile] = []

    def take(self, arrivals: Sequence[Arrival]) -> list[FileReport]:
        """Store the files in order."""
        for arrival, file_id in zip(
            arrivals, imports.new_file_ids(self._connection, len(arrivals)), strict=True
        ):
            arrival.id, arrival.digest = file_id, digest(arrival.source)
        self._by_digest = imports.by_digest(self._connection, [each.digest for each in arrivals])
        reports: list[FileReport] = []
        for are_documents, group in groupby(arrivals, lambda each: each.is_document):
            run = list(group)
            reports += self._documents(run) if are_documents else map(self._single, run)
            self._flush()
        self._writer.master.name_creditors()
        rebooked = [each for each in link_journal(self._connection) if "account" in each.changes]
        return [_with_rebookings(report, rebooked) for report in reports] if rebooked else reports

    def _documents(self, arrivals: Sequence[Arrival]) -> list[FileReport]:
        # A copy of a file in this same run is recognised by its invoices.
        firsts = {each.id: self._same_file(each) for each in arrivals}
        fresh = [each for each in arrivals if not firsts[each.id]]
        tallies = self._writer.documents([(e.contents.invoices, e.id) for e in fresh], InvoiceSource.DOCUMENT)
        done = {each.id: self._conclude(each, tally) for each, tally in zip(fresh, tallies, strict=True)}
        return [
            done.get(each.id) or each.report(FileOutcome.DUPLICATE, first=firsts[each.id])
            for each in arrivals
        ]

    def _single(self, arrival: Arrival) -> FileReport:
        if first := self._same_file(arrival):
            return arrival.report(FileOutcome.DUPLICATE, first=first)
        if arrival.is_scan and not self._keep_scans:
            return arrival.report(FileOutcome.UNREADABLE)
        if arrival.is_scan:
            self._record(arrival, Tally())
            return arrival.report(FileOutcome.WAITING)
        self._tell_journal_from_history(arrival)
        ours = bool(arrival.contents.ledger) and exports.wrote(self._connection, arrival.source.content)
        report = self._conclude(arrival, self._writer.table(arrival.contents, arrival.id, ours))
        if report.file_id:
            self._remember(arrival)
        self._flush()
        self._writer.master.name_creditors()
        return report

    def _same_file(self, arrival: Arrival) -> ImportedFile | None:
        """The same bytes make a duplicate, unless the user now says that they are something else."""
        role = self._options.role if arrival.contents.report else None
        return next(
            (each for each in self._by_digest.get(arrival.digest, ()) if role in (None, each.role)), None
        )

    def _tell_journal_from_history(self, arrival: Arrival) -> None:
        if self._options.role or arrival.contents.role is not FileRole.HISTORY:
            return
        if is_journal(
            arrival.contents.invoices,
            duplicate_lookup.received(self._connection),
            self._writer.master.directory,
        ):
            as_journal = read(arrival.source, replace(self._options, role=FileRole.JOURNAL))
            if not as_journal.problem:  # without amounts it can only be history
                arrival.contents = as_journal

    def _conclude(self, arrival: Arrival, tally: Tally) -> FileReport:
        if tally.is_duplicate and arrival.contents.role not in (FileRole.ACCOUNTS, FileRole.CREDITORS):
            if tally.first_file not in self._by_id:
                self._by_id |= imports.files_by_id(self._connection, [tally.first_file])
            return arrival.report(FileOutcome.DUPLICATE, tally, self._by_id.get(tally.first_file))
        self._record(arrival, tally)
        return arrival.report(FileOutcome.IMPORTED, tally)

    def _record(self, arrival: Arrival, tally: Tally) -> None:
        contents = arrival.contents
        counts = (tally.added, tally.known, tally.replaced)
        file = ImportedFile(
            arrival.id, self._import_id, arrival.source.name, contents.format, contents.role, *counts
        )
        original = arrival.source.content if arrival.is_document or arrival.is_scan else None
        self._pending.append(imports.NewFile(file, arrival.digest, original))
        self._by_id[file.id] = file
        self._by_digest.setdefault(arrival.digest, []).append(file)

    def _remember(self, arrival: Arrival) -> None:
        contents, chosen = arrival.contents, self._options.table
        if contents.ledger:
            known = get_setting(self._connection, LEDGER_SETTING, LedgerSettings) or contents.ledger
            ledger = replace(contents.ledger, chart=contents.ledger.chart or known.chart)
            self._writer.master.put(LEDGER_SETTING, ledger, arrival.id)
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
            layouts = {**remembered(self._connection), contents.report.layout: merged}
            self._writer.master.put(LAYOUTS_SETTING, layouts, arrival.id)

    def _flush(self) -> None:
        """Record the stored files. What duplicates held needs no record, since they cannot be undone."""
        writer, connection = self._writer, self._connection
        stored = {each.file.id for each in self._pending}
        imports.add_files(connection, self._pending)
        imports.add_repeats(connection, [each for each in writer.repeats if each[0] in stored])
        imports.add_overwrites(
            connection, [each for each in writer.master.overwrites if each.file_id in stored]
        )
        journal.keep_versions(connection, [each for each in writer.versions if each[1].file_id in stored])
        for done in (self._pending, writer.repeats, writer.master.overwrites, writer.versions):
            done.clear()


def _with_rebookings(report: FileReport, rebooked: Sequence[imports.Overwrite]) -> FileReport:
    remarks = (
        Problem(f"Line {each.key} follows the journal from account {ours} to {theirs}.", file=report.file)
        for each in rebooked
        if each.file_id == report.file_id
        for ours, theirs in [each.changes["account"]]
    )
    return replace(report, warnings=(*report.warnings, *remarks))


def remembered(connection: Connection) -> dict[str, TableOptions]:
    """The user's earlier choices about tables, by layout."""
    return get_setting(connection, LAYOUTS_SETTING, dict[str, TableOptions]) or {}
