"""Storing what one file holds, without what the books already have."""

from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import Connection

from kontier.books.importing import entries
from kontier.books.importing.master_data import MasterData
from kontier.books.importing.overlap import Overlap, StoredInvoiceIndex
from kontier.domain.files import Contents, FileRole
from kontier.domain.invoices import Invoice, InvoiceLine
from kontier.domain.lines import Booking, Origin
from kontier.domain.problems import Problem
from kontier.domain.progress import Progress, ProgressStep
from kontier.domain.stored import InvoiceSource, StoredEntry
from kontier.store import duplicate_lookup, invoices, journal, lines
from kontier.store.imports import Overwrite
from kontier.store.invoices import NewInvoice, NewLine


class Tally(NamedTuple):
    """How much of a file was new, known and changed, and the file that brought what was known."""

    added: int = 0
    known: int = 0
    replaced: int = 0
    first_file: int = 0
    warnings: tuple[Problem, ...] = ()

    @property
    def is_duplicate(self) -> bool:
        return bool(self.known) and not (self.added or self.replaced)


class Writer:
    """Stores files' contents within one transaction.

    `repeats` and `versions` are the lines and entries that the files held but did not add.
    """

    def __init__(self, connection: Connection, progress: Progress) -> None:
        self._connection = connection
        self._progress = progress
        self.master = MasterData(connection)
        self.repeats: list[tuple[int, int]] = []
        self.versions: list[tuple[int, StoredEntry]] = []

    def documents(self, files: Sequence[tuple[Sequence[Invoice], int]], source: InvoiceSource) -> list[Tally]:
        """Store the invoices of many files at once."""
        holdings = self._holdings([invoice for held, _ in files for invoice in held])
        overlaps = [
            (holdings.compare_documents(self._with_suppliers(held, file_id), file_id), file_id)
            for held, file_id in files
        ]
        self._apply(overlaps, source)
        return [_tally(overlap) for overlap, _ in overlaps]

    def table(self, contents: Contents, file_id: int, ours: bool) -> Tally:
        """Store a table, whatever its role. `ours` says that these books exported the very file."""
        match contents.role:
            case FileRole.ACCOUNTS:
                columns = contents.report.columns if contents.report else {}
                new, changed = self.master.load_chart(contents.accounts, columns, file_id)
                return Tally(new, len(contents.accounts) - new - changed, changed)
            case FileRole.CREDITORS:
                return self._creditors(contents, file_id)
            case FileRole.JOURNAL:
                return self._journal(contents, file_id, ours)
        history = contents.role is FileRole.HISTORY
        incoming = self._with_suppliers(contents.invoices, file_id)
        overlap = self._holdings(contents.invoices).compare_table(incoming, booked=history)
        used = {line.account for invoice in contents.invoices for line in invoice.lines}
        self.master.use_accounts(contents.accounts, used, file_id)
        self._apply([(overlap, file_id)], InvoiceSource.HISTORY if history else InvoiceSource.TABLE)
        return _tally(overlap)

    def _holdings(self, incoming: Sequence[Invoice]) -> StoredInvoiceIndex:
        return StoredInvoiceIndex(
            duplicate_lookup.invoices_like(self._connection, incoming), self.master.chart
        )

    def _with_suppliers(self, incoming: Sequence[Invoice], file_id: int) -> list[tuple[Invoice, int]]:
        enter = self.master.directory.enter
        return [(invoice, enter(invoice.supplier, file_id)) for invoice in incoming if invoice.lines]

    def _apply(self, overlaps: Sequence[tuple[Overlap, int]], source: InvoiceSource) -> None:
        self.master.save_suppliers()
        new = [
            NewInvoice(invoice, supplier, source, file_id)
            for overlap, file_id in overlaps
            for invoice, supplier in overlap.new
        ]
        for overlap, file_id in overlaps:
            self._append(overlap.appended, file_id)
            self._rebook(overlap.rebooked, file_id)
            self._reprice(overlap.repriced, file_id)
            self.repeats += [(file_id, line_id) for line_id in overlap.repeated]
        invoices.add(self._connection, new, self._progress)
        self._turn_into_entries([each for overlap, _ in overlaps for each in overlap.booked_totals])

    def _append(
        self, appended: Sequence[tuple[InvoiceLine, duplicate_lookup.KnownInvoice]], file_id: int
    ) -> None:
        placed = []
        for line, invoice in appended:
            invoice.last_position += 1
            placed.append(NewLine(line, invoice.id, invoice.last_position, file_id))
        if placed:
            invoices.add_lines(self._connection, placed, Origin.HISTORY)

    def _rebook(
        self, rebooked: Sequence[tuple[InvoiceLine, duplicate_lookup.KnownLine]], file_id: int
    ) -> None:
        bookings = []
        for line, known in rebooked:
            after = {
                "account": line.account,
                "origin": Origin.HISTORY.value,
                "tax_key": line.tax_key or known.tax_key,
                "cost_centre": line.cost_centre or known.cost_centre,
            }
            changes = {name: (getattr(known, name), value) for name, value in after.items()}
            self.master.overwrites.append(Overwrite(file_id, "lines", str(known.id), changes))
            bookings.append(
                Booking(known.id, line.account, Origin.HISTORY, after["tax_key"], after["cost_centre"])
            )
        if bookings:
            lines.book(self._connection, bookings)

    def _reprice(
        self, repriced: Sequence[tuple[InvoiceLine, duplicate_lookup.KnownLine]], file_id: int
    ) -> None:
        for line, known in repriced:
            lines.set_amount(self._connection, known.id, line.amount)
            changes = {"amount": (known.amount, line.amount)}
            self.master.overwrites.append(Overwrite(file_id, "lines", str(known.id), changes))

    def _turn_into_entries(self, invoice_ids: Sequence[int]) -> None:
        """A journal that came before its invoices was taken for history."""
        ids = journal.new_ids(self._connection, len(invoice_ids))
        history = invoices.by_ids(self._connection, invoice_ids)
        journal.add(self._connection, list(map(entries.as_entry, history, ids)))
        invoices.remove(self._connection, invoice_ids)

    def _creditors(self, contents: Contents, file_id: int) -> Tally:
        directory = self.master.directory
        touched = {directory.enter(party, file_id) for party in contents.creditors}
        added = len(directory.added)
        changed = {each[0] for each in (*directory.completed, *directory.aliases)} - directory.added.keys()
        self.master.save_suppliers()
        return Tally(added, len(touched) - added - len(changed), len(changed))

    def _journal(self, contents: Contents, file_id: int, ours: bool) -> Tally:
        enter = self.master.directory.enter
        ids = journal.new_ids(self._connection, len(contents.entries))
        incoming = [
            StoredEntry(entry_id, enter(entry.supplier, file_id), entry, file_id)
            for entry_id, entry in zip(ids, contents.entries, strict=True)
        ]
        self.master.save_suppliers()
        self.master.use_accounts(contents.accounts, (), file_id)
        stored = duplicate_lookup.entries_like(self._connection, contents.entries)
        overlap = entries.Journal(stored, self.master.chart).compare(incoming)
        if ours:  # whatever the ledger has made of our export is later than the export
            overlap = entries.EntryOverlap(overlap.new, overlap.known + overlap.revised)
        self._progress(ProgressStep.STORING_JOURNAL, 0, 0)
        journal.add(self._connection, overlap.new)
        journal.replace(self._connection, overlap.revised)
        self.versions += [(old.id, new) for old, new in overlap.known]
        first_file = overlap.known[0][0].file_id if overlap.known else 0
        return Tally(len(overlap.new), len(overlap.known), len(overlap.revised), first_file)


def _tally(overlap: Overlap) -> Tally:
    added = sum([len(invoice.lines) for invoice, _ in overlap.new]) + len(overlap.appended)
    warnings = [
        Problem(f"Invoice {invoice.number} from {invoice.supplier.name} {doubt.value[0]}.", doubt.value[1])
        for invoice, doubt in overlap.doubts
    ]
    replaced = len(overlap.rebooked) + len(overlap.repriced)
    return Tally(added, overlap.known, replaced, overlap.first_file, tuple(warnings))
