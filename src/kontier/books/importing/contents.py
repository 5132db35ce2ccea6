"""Storing a file's invoices, journal entries, accounts or creditors, and counting what they add."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sqlalchemy import Connection

from kontier.books.importing import entries
from kontier.books.importing.account_zeros import with_zeros
from kontier.books.importing.master_data import MasterData
from kontier.books.matching.regrouping import Regrouped, add_records
from kontier.domain.files import Contents, FileRole
from kontier.domain.invoices import Invoice
from kontier.domain.problems import Problem
from kontier.domain.progress import Progress, ProgressStep
from kontier.domain.records import Record
from kontier.domain.stored import InvoiceSource
from kontier.matching.composition import contribution
from kontier.store import invoices


class FileCounts(NamedTuple):
    """How many of a file's items were added, known and replaced, and the file that added the known ones."""

    added: int = 0
    known: int = 0
    replaced: int = 0
    first_file: int = 0
    warnings: tuple[Problem, ...] = ()
    in_history: int = 0

    @property
    def is_duplicate(self) -> bool:
        return bool(self.known) and not (self.added or self.replaced)


class ContentsWriter:
    """Stores files' contents within one transaction."""

    def __init__(self, connection: Connection, progress: Progress) -> None:
        self._connection = connection
        self._progress = progress
        self.master = MasterData(connection)
        self.last_record_id = 0

    def documents(
        self, files: Sequence[tuple[Sequence[Invoice], int]], source: InvoiceSource
    ) -> list[FileCounts]:
        """Store the invoices of one table or of many other files as records, given with their file ids."""
        ids = iter(invoices.new_ids(self._connection, sum(len(file_invoices) for file_invoices, _ in files)))
        enter = self.master.directory.enter
        by_file = [
            [
                Record(invoice, enter(invoice.supplier, file_id), source, file_id, next(ids))
                for invoice in file_invoices
                if invoice.lines
            ]
            for file_invoices, file_id in files
        ]
        self.master.save_suppliers()
        incoming = [record for own_records in by_file for record in own_records]
        regrouped = add_records(self._connection, incoming, self._progress)
        self.last_record_id = incoming[-1].id if incoming else 0
        return [_count(own_records, regrouped) for own_records in by_file]

    def store_table(self, contents: Contents, file_id: int, is_own_export: bool) -> FileCounts:
        """Store a table, whatever its role. `is_own_export` says that these books exported the very file."""
        match contents.role:
            case FileRole.ACCOUNTS:
                columns = contents.report.columns if contents.report else {}
                new, changed = self.master.load_chart(contents.accounts, columns, file_id)
                return FileCounts(new, len(contents.accounts) - new - changed, changed)
            case FileRole.CREDITORS:
                return self._store_creditors(contents, file_id)
        contents = with_zeros(contents, self.master.chart)
        if contents.role is FileRole.JOURNAL:
            return self._store_journal(contents, file_id, is_own_export)
        used = {line.account for invoice in contents.invoices for line in invoice.lines}
        self.master.use_accounts(contents.accounts, used, file_id)
        source = InvoiceSource.HISTORY if contents.role is FileRole.HISTORY else InvoiceSource.TABLE
        return self.documents([(contents.invoices, file_id)], source)[0]

    def _store_creditors(self, contents: Contents, file_id: int) -> FileCounts:
        directory = self.master.directory
        touched = {directory.enter(party, file_id) for party in contents.creditors}
        added = len(directory.added)
        changed = {
            change[0] for change in (*directory.completed, *directory.aliases)
        } - directory.added.keys()
        self.master.save_suppliers()
        return FileCounts(added, len(touched) - added - len(changed), len(changed))

    def _store_journal(self, contents: Contents, file_id: int, is_own_export: bool) -> FileCounts:
        supplier_ids = [self.master.directory.enter(entry.supplier, file_id) for entry in contents.entries]
        self.master.save_suppliers()
        self.master.use_accounts(contents.accounts, (), file_id)
        self._progress(ProgressStep.STORING_JOURNAL, 0, 0)
        return FileCounts(
            *entries.store_entries(self._connection, contents, supplier_ids, file_id, is_own_export)
        )


def _count(own_records: Sequence[Record], regrouped: Regrouped) -> FileCounts:
    """What one file's records added to those that came before them."""
    added = sum([len(record.invoice.lines) for record in own_records])
    known = replaced = first_file = in_history = 0
    warnings: list[Problem] = []
    for record in own_records if regrouped.groups else ():
        if earlier := [other for other in regrouped.groups.get(record.id, ()) if other.id < record.id]:
            share = contribution(record, earlier)
            added, known, replaced = (
                added - share.known - share.replaced,
                known + share.known,
                replaced + share.replaced,
            )
            repeated = next((other for other in earlier if other.source is record.source), earlier[0])
            first_file = first_file or (repeated.file_id if share.known else 0)
            is_history = record.source is InvoiceSource.HISTORY
            in_history += all((other.source is InvoiceSource.HISTORY) != is_history for other in earlier)
            warnings += _warnings(record, share.is_appended, regrouped)
    return FileCounts(added, known, replaced, first_file, tuple(warnings), in_history)


def _warnings(record: Record, is_appended: bool, regrouped: Regrouped) -> Iterator[Problem]:
    number, supplier, invoice_id = (
        record.invoice.number,
        record.invoice.supplier.name,
        regrouped.invoice_ids[record.id],
    )
    if is_appended:
        yield Problem("imports.lines_appended", number=number, supplier=supplier)
    if regrouped.undecided[invoice_id]:
        yield Problem("imports.decide_again", number=number, supplier=supplier)
    if invoice_id in regrouped.excluded and record.source is not InvoiceSource.HISTORY:
        yield Problem("imports.joined_excluded", number=number, supplier=supplier)
