"""Finding stored lines, their invoices and original files, and typing invoices in."""

from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal

from sqlalchemy import Connection

from kontier.books.importing.batch import digest
from kontier.books.importing.contents import ContentsWriter
from kontier.books.matching.doubts import review_matches
from kontier.books.reviewing.decisions import get_line
from kontier.domain.files import Source
from kontier.domain.imports import ImportedFile
from kontier.domain.invoices import Invoice
from kontier.domain.money import cents, sums_by_currency
from kontier.domain.problems import ConflictError, InputError, NotFoundError
from kontier.domain.progress import silent
from kontier.domain.readable import ReadableInvoice
from kontier.domain.stored import InvoiceSource, LineFilter, LineState, Page, StoredInvoice, StoredLine
from kontier.formats.reading import SCAN_FORMATS, read_all
from kontier.formats.sources import Given
from kontier.store import imports, invoices, line_search, lines, records
from kontier.store.database import Store

_NO_FILTER = LineFilter()


class Lines:
    """The stored lines, open and booked."""

    def __init__(self, store: Store) -> None:
        self._store = store

    def get(self, line_id: int) -> StoredLine:
        """One line."""
        with self._store.reading() as connection:
            return get_line(connection, line_id)

    def by_ids(self, ids: Iterable[int]) -> Sequence[StoredLine]:
        """The lines with these ids, in this order. Unknown ids are skipped."""
        with self._store.reading() as connection:
            return lines.stored(connection, ids)

    def find(
        self,
        wanted: LineFilter = _NO_FILTER,
        offset: int = 0,
        limit: int | None = 100,
        *,
        newest_first: bool = False,
    ) -> Page[StoredLine]:
        """The lines that pass a filter, in the order of import or by date from the newest."""
        with self._store.reading() as connection:
            ids, total = line_search.line_ids(connection, wanted, offset, limit, newest_first=newest_first)
            return Page(tuple(lines.stored(connection, ids)), total, offset)

    def totals(self, wanted: LineFilter = _NO_FILTER) -> Mapping[str, Decimal]:
        """By currency, the sum of the lines that pass a filter. Of a split, only the `account`'s share."""
        from kontier.books.posting.profile_inference import load_profile

        with self._store.reading() as connection:
            amounts = list(line_search.amounts(connection, wanted))
            is_mixed = len({currency for currency, _ in amounts}) > 1
            sums = sums_by_currency(amounts, load_profile(connection).currency if is_mixed else "")
        return {currency: cents(total) for currency, total in sums.items()}

    def counts(self) -> Mapping[LineState, int]:
        """How many lines are in each state."""
        with self._store.reading() as connection:
            return line_search.counts(connection)

    def invoice(self, invoice_id: int) -> StoredInvoice:
        """An invoice with all its lines."""
        with self._store.reading() as connection:
            for invoice in invoices.by_ids(connection, [invoice_id]):
                return invoice
        raise NotFoundError("line.invoice_not_found", invoice=invoice_id)

    def original(self, file_id: int) -> Source:
        """An e-invoice, PDF or scan, byte for byte as it came."""
        with self._store.reading() as connection:
            if source := imports.original(connection, file_id):
                return source
        raise NotFoundError("line.no_original")

    def readable(self, file_id: int) -> Sequence[ReadableInvoice]:
        """The invoices in an original as it prints them, with addresses and attachments. A scan has none."""
        from kontier.books.reviewing import originals

        original = self.original(file_id)
        with self._store.reading() as connection:
            return originals.readable(connection, file_id, original)

    def xml(self, file_id: int) -> Source:
        """An e-invoice's XML without the signature or the PDF around it."""
        from kontier.books.reviewing import originals

        return originals.bare_xml(self.original(file_id))

    def attachment(self, file_id: int, number: int) -> Source:
        """A file that an e-invoice embeds, by the number that `readable` gives it."""
        from kontier.books.reviewing import originals

        return originals.attachment(self.original(file_id), number)

    def waiting(self, offset: int = 0, limit: int | None = 100) -> Page[ImportedFile]:
        """The PDFs and scans whose invoices nobody has typed in yet."""
        with self._store.reading() as connection:
            return imports.waiting_scans(connection, offset, limit)

    def enter(
        self, invoice: Invoice, original: Given | int | None = None, *, user: str = ""
    ) -> StoredInvoice:
        """Store a typed invoice as open lines, with its PDF or scan: a file, or the id of a waiting one.

        It is posted like an e-invoice, by its `details` and its supplier's VAT number and country. It counts
        as an import, and is undone like one.
        """
        from kontier.books.reviewing.typed_invoices import prepared

        invoice = prepared(invoice)
        scan = None if original is None or isinstance(original, int) else _read_scan(original)
        with self._store.writing(create=True) as connection:
            if isinstance(original, int):
                file_id = _require_stored_scan(connection, original)
            else:
                file_id = _store_file(
                    connection, scan, f"Typed in: {invoice.supplier.name} {invoice.number}", user
                )
            writer = ContentsWriter(connection, silent)
            (tally,) = writer.documents([([invoice], file_id)], InvoiceSource.MANUAL)
            if tally.is_duplicate:
                first_file = imports.files_by_id(connection, [tally.first_file])[tally.first_file]
                raise ConflictError(
                    "line.invoice_exists", file_name=first_file.name, import_id=first_file.import_id
                )
            imports.mark_entered(connection, file_id, tally.added)
            writer.master.join_creditors()
            review_matches(connection)
            return invoices.by_ids(
                connection, records.documents_of(connection, [writer.last_record_id]).values()
            )[0]


def _read_scan(given: Given) -> tuple[Source, str]:
    """Read a file that must be one plain PDF or scan, and return it with its format."""
    files = list(read_all(given))
    if len(files) == 1:
        source, contents = files[0]
        if contents.format in SCAN_FORMATS:
            return source, contents.format
        if not source.content and contents.problem:
            raise InputError(contents.problem)
    name = given.name if isinstance(given, Source) else str(given)
    raise InputError("line.not_a_scan", file=name)


def _require_stored_scan(connection: Connection, file_id: int) -> int:
    file = imports.files_by_id(connection, [file_id]).get(file_id)
    if not file or file.format not in SCAN_FORMATS:
        raise NotFoundError("line.scan_not_found", file_id=file_id)
    return file_id


def _store_file(connection: Connection, scan: tuple[Source, str] | None, title: str, user: str) -> int:
    """Store a typed invoice's scan, or else a placeholder file, and return its id. A known scan is reused."""
    source, file_format = scan or (Source(title.strip(), b""), "typed")
    file_digest = digest(source) if scan else ""
    if scan and (duplicates := imports.by_digest(connection, [file_digest]).get(file_digest)):
        return duplicates[0].id
    (file_id,) = imports.new_file_ids(connection, 1)
    file = ImportedFile(file_id, imports.add_import(connection, user), source.name, file_format, None)
    imports.add_files(connection, [imports.NewFile(file, file_digest, source.content or None)])
    return file_id
