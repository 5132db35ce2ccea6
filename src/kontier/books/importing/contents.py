"""Storing a file's invoices, journal entries, accounts or creditors, except for what is known."""

from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple

from sqlalchemy import Connection

from kontier.books.importing import entries
from kontier.books.importing.master_data import MasterData
from kontier.books.importing.overlap import InvoiceOverlap, StoredInvoiceIndex
from kontier.domain.files import Contents, FileRole
from kontier.domain.invoices import Invoice, InvoiceLine
from kontier.domain.lines import Booking, Origin
from kontier.domain.problems import Problem
from kontier.domain.progress import Progress, ProgressStep
from kontier.domain.stored import InvoiceSource
from kontier.store import duplicate_lookup, invoices, journal, lines
from kontier.store.imports import Overwrite
from kontier.store.invoices import NewInvoice, NewLine


class FileCounts(NamedTuple):
    """How many of a file's items were added, known and replaced, and the file that added the known ones."""

    added: int = 0
    known: int = 0
    replaced: int = 0
    first_file: int = 0
    warnings: tuple[Problem, ...] = ()

    @property
    def is_duplicate(self) -> bool:
        return bool(self.known) and not (self.added or self.replaced)


class ContentsWriter:
    """Stores files' contents within one transaction.

    `repeats` are the lines that the files held but did not add.
    """

    def __init__(self, connection: Connection, progress: Progress) -> None:
        self._connection = connection
        self._progress = progress
        self.master = MasterData(connection)
        self.repeats: list[tuple[int, int]] = []

    def documents(
        self, files: Sequence[tuple[Sequence[Invoice], int]], source: InvoiceSource
    ) -> list[FileCounts]:
        """Store the invoices of many files at once."""
        index = self._index_for([invoice for file_invoices, _ in files for invoice in file_invoices])
        overlaps = [
            (index.compare_documents(self._with_suppliers(file_invoices, file_id), file_id), file_id)
            for file_invoices, file_id in files
        ]
        self._store_overlaps(overlaps, source)
        return [_count_changes(overlap) for overlap, _ in overlaps]

    def store_table(self, contents: Contents, file_id: int, is_own_export: bool) -> FileCounts:
        """Store a table, whatever its role. `is_own_export` says that these books exported the very file."""
        match contents.role:
            case FileRole.ACCOUNTS:
                columns = contents.report.columns if contents.report else {}
                new, changed = self.master.load_chart(contents.accounts, columns, file_id)
                return FileCounts(new, len(contents.accounts) - new - changed, changed)
            case FileRole.CREDITORS:
                return self._store_creditors(contents, file_id)
            case FileRole.JOURNAL:
                return self._store_journal(contents, file_id, is_own_export)
        history = contents.role is FileRole.HISTORY
        incoming = self._with_suppliers(contents.invoices, file_id)
        overlap = self._index_for(contents.invoices).compare_table(incoming, booked=history)
        used = {line.account for invoice in contents.invoices for line in invoice.lines}
        self.master.use_accounts(contents.accounts, used, file_id)
        self._store_overlaps([(overlap, file_id)], InvoiceSource.HISTORY if history else InvoiceSource.TABLE)
        return _count_changes(overlap)

    def _index_for(self, incoming: Sequence[Invoice]) -> StoredInvoiceIndex:
        return StoredInvoiceIndex(
            duplicate_lookup.candidate_invoices(self._connection, incoming), self.master.chart
        )

    def _with_suppliers(self, incoming: Sequence[Invoice], file_id: int) -> list[tuple[Invoice, int]]:
        """The invoices that have lines, each with its supplier's id. Unknown suppliers are added."""
        enter = self.master.directory.enter
        return [(invoice, enter(invoice.supplier, file_id)) for invoice in incoming if invoice.lines]

    def _store_overlaps(self, overlaps: Sequence[tuple[InvoiceOverlap, int]], source: InvoiceSource) -> None:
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
            self._set_grosses(overlap.grosses, file_id)
            self.repeats += [(file_id, line_id) for line_id in overlap.repeated]
        invoices.add(self._connection, new, self._progress)
        self._turn_into_entries(
            [invoice_id for overlap, _ in overlaps for invoice_id in overlap.booked_totals]
        )

    def _append(
        self, appended: Sequence[tuple[InvoiceLine, duplicate_lookup.KnownInvoice]], file_id: int
    ) -> None:
        """Add incoming lines at the end of stored invoices."""
        new_lines = []
        for line, invoice in appended:
            invoice.last_position += 1
            new_lines.append(NewLine(line, invoice.id, invoice.last_position, file_id))
        if new_lines:
            invoices.add_lines(self._connection, new_lines, Origin.HISTORY)

    def _rebook(
        self, rebooked: Sequence[tuple[InvoiceLine, duplicate_lookup.KnownLine]], file_id: int
    ) -> None:
        """Give stored lines the accounts of their incoming versions."""
        bookings = []
        split = lines.stored(self._connection, [known.id for _, known in rebooked if known.has_parts])
        parts_by_line = {stored.line.id: stored.parts for stored in split}
        for line, known in rebooked:
            after = {
                "account": line.account,
                "origin": Origin.HISTORY.value,
                "tax_key": line.tax_key or known.tax_key,
                "cost_centre": line.cost_centre or known.cost_centre,
            }
            changes: dict[str, tuple[object, object]] = {
                name: (getattr(known, name), value) for name, value in after.items()
            }
            if known.has_parts:
                changes["parts"] = (parts_by_line[known.id], ())
            self.master.overwrites.append(Overwrite(file_id, "lines", str(known.id), changes))
            bookings.append(
                Booking(
                    known.id, line.account, Origin.HISTORY, after["tax_key"], after["cost_centre"], coding=()
                )
            )
        if bookings:
            lines.book(self._connection, bookings)

    def _reprice(
        self, repriced: Sequence[tuple[InvoiceLine, duplicate_lookup.KnownLine]], file_id: int
    ) -> None:
        """Give stored lines the amounts of their incoming versions."""
        for line, known in repriced:
            lines.set_amount(self._connection, known.id, line.amount)
            changes = {"amount": (known.amount, line.amount)}
            self.master.overwrites.append(Overwrite(file_id, "lines", str(known.id), changes))

    def _set_grosses(
        self, grosses: Sequence[tuple[duplicate_lookup.KnownInvoice, Decimal | None]], file_id: int
    ) -> None:
        """Replace the printed totals that changed lines have outdated."""
        for known, gross in grosses:
            if gross != known.gross:
                invoices.set_gross(self._connection, known.id, gross)
                changes = {"gross": (known.gross, gross)}
                self.master.overwrites.append(Overwrite(file_id, "invoices", str(known.id), changes))

    def _turn_into_entries(self, invoice_ids: Sequence[int]) -> None:
        """Convert history invoices to journal entries.

        A journal that is imported before its invoices is mistaken for history until they arrive.
        """
        ids = journal.new_ids(self._connection, len(invoice_ids))
        history = invoices.by_ids(self._connection, invoice_ids)
        journal.add(self._connection, list(map(entries.as_entry, history, ids)))
        invoices.remove(self._connection, invoice_ids)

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
        counts = FileCounts(
            *entries.store_entries(self._connection, contents, supplier_ids, file_id, is_own_export)
        )
        if counts.is_duplicate:  # it gets no record, so it could not be undone
            entries.remove_entries(self._connection, [file_id])
        return counts


def _count_changes(overlap: InvoiceOverlap) -> FileCounts:
    added = sum([len(invoice.lines) for invoice, _ in overlap.new]) + len(overlap.appended)
    replaced = len(overlap.rebooked) + len(overlap.repriced)
    return FileCounts(added, overlap.known, replaced, overlap.first_file, tuple(overlap.warnings))
