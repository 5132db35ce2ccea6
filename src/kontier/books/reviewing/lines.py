"""Finding stored lines, their invoices and original files, and typing invoices in."""

from collections.abc import Iterable, Mapping, Sequence

from sqlalchemy import Connection

from kontier.books.importing.batch import digest, link_journal
from kontier.books.importing.contents import Writer
from kontier.books.reviewing.decisions import get_line
from kontier.domain.files import Source
from kontier.domain.imports import ImportedFile
from kontier.domain.invoices import Invoice
from kontier.domain.problems import ConflictError, InputError, NotFoundError
from kontier.domain.progress import silent
from kontier.domain.review import is_amount
from kontier.domain.stored import InvoiceSource, LineFilter, LineState, Page, StoredInvoice, StoredLine
from kontier.formats.reading import SCANS, read_all
from kontier.formats.sources import Given
from kontier.store import finding, imports, invoices, lines
from kontier.store.database import Store

_ALL = LineFilter()


class Lines:
    """The stored lines, open and booked."""

    def __init__(self, store: Store) -> None:
        self._store = store

    def get(self, line_id: int) -> StoredLine:
        """One line."""
        with self._store.reading() as connection:
            return get_line(connection, line_id)

    def by_ids(self, ids: Iterable[int]) -> Sequence[StoredLine]:
        """These lines in this order, without those that no longer exist."""
        with self._store.reading() as connection:
            return lines.stored(connection, ids)

    def find(
        self,
        wanted: LineFilter = _ALL,
        offset: int = 0,
        limit: int | None = 100,
        *,
        newest_first: bool = False,
    ) -> Page[StoredLine]:
        """The lines that pass a filter, as their invoices arrived or by date from the newest."""
        with self._store.reading() as connection:
            ids, total = finding.line_ids(connection, wanted, offset, limit, newest_first=newest_first)
            return Page(tuple(lines.stored(connection, ids)), total, offset)

    def counts(self) -> Mapping[LineState, int]:
        """How many lines are in each state."""
        with self._store.reading() as connection:
            return finding.counts(connection)

    def invoice(self, invoice_id: int) -> StoredInvoice:
        """An invoice with all its lines."""
        with self._store.reading() as connection:
            for found in invoices.by_ids(connection, [invoice_id]):
                return found
        raise NotFoundError(f"There is no invoice with the id {invoice_id}.")

    def original(self, file_id: int) -> Source:
        """An e-invoice, PDF or scan, byte for byte as it came."""
        with self._store.reading() as connection:
            if found := imports.original(connection, file_id):
                return found
        raise NotFoundError(
            "The books keep no original of this.", "They keep e-invoices and scans, not tables."
        )

    def waiting(self, offset: int = 0, limit: int | None = 100) -> Page[ImportedFile]:
        """The PDFs and scans whose invoices nobody has typed in yet."""
        with self._store.reading() as connection:
            return imports.waiting(connection, offset, limit)

    def enter(
        self, invoice: Invoice, original: Given | int | None = None, *, user: str = ""
    ) -> StoredInvoice:
        """Store a typed invoice as open lines, with its PDF or scan: a file, or the id of a waiting one.

        It counts as an import, and is undone like one.
        """
        _check(invoice)
        scan = None if original is None or isinstance(original, int) else _scan(original)
        with self._store.writing(create=True) as connection:
            if isinstance(original, int):
                file_id = _kept_scan(connection, original)
            else:
                file_id = _keep(connection, scan, f"Typed in: {invoice.supplier.name} {invoice.number}", user)
            writer = Writer(connection, silent)
            (tally,) = writer.documents([([invoice], file_id)], InvoiceSource.MANUAL)
            if tally.is_duplicate:
                first = imports.files_by_id(connection, [tally.first_file])[tally.first_file]
                raise ConflictError(
                    f"The books hold this invoice already, from {first.name} (import {first.import_id})."
                )
            imports.mark_entered(connection, file_id, tally.added)
            invoice_id = invoices.last_id(connection)
            writer.master.name_creditors()
            link_journal(connection)
            return invoices.by_ids(connection, [invoice_id])[0]


def _check(invoice: Invoice) -> None:
    if not invoice.lines:
        raise InputError("The invoice has no lines.", "Give at least one, with its net amount.")
    if invoice.gross is not None and not is_amount(invoice.gross):
        raise InputError("The gross amount is no usable number.")
    for position, line in enumerate(invoice.lines, 1):
        place = f"line {position}"
        if line.amount is None or not all(
            is_amount(e) for e in (line.amount, line.vat_rate) if e is not None
        ):
            raise InputError("The amount or VAT rate is missing or no usable number.", place=place)
        if not (invoice.supplier.name.strip() or line.description.strip()):
            raise InputError(
                "There is neither a supplier nor a description.", "Give one of them.", place=place
            )
        if line.account:
            raise InputError("A typed line starts without an account.", "Decide it afterwards.", place=place)


def _scan(given: Given) -> tuple[Source, str]:
    found = list(read_all(given))
    if len(found) == 1 and found[0][1].format in SCANS:
        return found[0][0], found[0][1].format
    if len(found) == 1 and not found[0][0].content and (problem := found[0][1].problem):
        raise InputError(problem.cause, problem.remedy, problem.file)
    name = given.name if isinstance(given, Source) else str(given)
    raise InputError("This is not a plain PDF or a scan.", "Import e-invoices and tables instead.", name)


def _kept_scan(connection: Connection, file_id: int) -> int:
    file = imports.files_by_id(connection, [file_id]).get(file_id)
    if not file or file.format not in SCANS:
        raise NotFoundError(f"There is no kept scan {file_id}.", "`kontier lines waiting` shows them.")
    return file_id


def _keep(connection: Connection, scan: tuple[Source, str] | None, title: str, user: str) -> int:
    """Record the scan unless it is kept already; without one, a file that stands for the typing."""
    source, form = scan or (Source(title.strip(), b""), "typed")
    mark = digest(source) if scan else ""
    if scan and (same := imports.by_digest(connection, [mark]).get(mark)):
        return same[0].id
    (file_id,) = imports.new_file_ids(connection, 1)
    file = ImportedFile(file_id, imports.begin(connection, user), source.name, form, None)
    imports.add_files(connection, [imports.NewFile(file, mark, source.content or None)])
    return file_id
