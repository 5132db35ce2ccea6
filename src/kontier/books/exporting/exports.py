"""The use case of exporting: checking, writing, downloading and withdrawing batches."""

from dataclasses import replace
from decimal import Decimal
from os import PathLike

from sqlalchemy import Connection

from kontier.books.exporting.checks import check_of
from kontier.books.exporting.exchange_rates import read_exchange_rate
from kontier.books.exporting.files import batch_files, zipped
from kontier.books.exporting.folders import AtomicFolder
from kontier.books.exporting.ledger import remember_settings
from kontier.books.exporting.plan import Plan, plan
from kontier.books.exporting.ready import reversed_ids
from kontier.books.posting.profile_inference import load_profile
from kontier.domain.exports import Batch, BatchState, Export, ExportCheck, ExportOptions
from kontier.domain.files import DecimalMark, Source
from kontier.domain.problems import ConflictError, NotFoundError
from kontier.domain.progress import Progress, silent
from kontier.domain.stored import Page
from kontier.store import documents, exports, suppliers
from kontier.store.database import Store
from kontier.store.tables.schema import now

Folder = str | PathLike[str]

_DEFAULTS = ExportOptions()


class Exports:
    """Exports batches for the ledger.

    A batch holds the entries of the documents that are ready, and each goes out only once.
    """

    def __init__(self, store: Store) -> None:
        self._store = store

    def check(self, options: ExportOptions = _DEFAULTS, progress: Progress = silent) -> ExportCheck:
        """What `write` would take, what it would hold back and why. Changes nothing."""
        with self._store.reading() as connection:
            return check_of(plan(connection, options, progress))

    def read_exchange_rate(self, text: str, currency: str, decimal_mark: DecimalMark) -> Decimal:
        """A currency's typed rate, in its one plausible reading: 1.085 is not 1085."""
        with self._store.reading() as connection:
            ledger_currency = load_profile(connection).currency
        # Books that hold only dollar invoices take the dollar for theirs, until they have DATEV settings.
        return read_exchange_rate(
            text, currency, "" if ledger_currency == currency else ledger_currency, decimal_mark
        )

    def write(
        self,
        folder: Folder | None = None,
        options: ExportOptions = _DEFAULTS,
        *,
        user: str = "",
        progress: Progress = silent,
    ) -> Export:
        """Record a batch of everything that passes the check; the rest waits for a later one.

        With a `folder`, the files appear in a new folder inside it that is named after the batch, along with
        any batch that was cut off earlier. Without one, fetch them with `download`.
        """
        with self._store.reading() as connection:
            interrupted = exports.unwritten(connection) if folder is not None else ()
        resumed = tuple(self.write_again(batch.id, folder) for batch in interrupted if folder is not None)
        output = None
        try:
            with self._store.writing() as connection:
                planned = plan(connection, options, progress)
                check = check_of(planned)
                if not planned.ready:
                    connection.rollback()
                    return Export(check, None, resumed)
                state = BatchState.WRITTEN if folder is None else BatchState.UNWRITTEN
                batch, files = _record_batch(connection, planned, check, state, user, options.originals)
                if folder is not None:  # a full disk shows here, while nothing is recorded yet
                    output = AtomicFolder(folder, batch.name, files)
                    output.prepare()
        except BaseException:
            if output:
                output.discard()
            raise
        return Export(check, self._finish_writing(batch.id, output) if output else batch, resumed)

    def list(self, offset: int = 0, limit: int | None = None) -> Page[Batch]:
        """Batches, newest first."""
        with self._store.reading() as connection:
            return exports.list_batches(connection, offset, limit)

    def files(self, batch_id: int) -> tuple[Source, ...]:
        """A batch's files, byte for byte as they first went out."""
        with self._store.reading() as connection:
            return tuple(exports.files_of(connection, _batch_in_force(connection, batch_id).id))

    def download(self, batch_id: int) -> Source:
        """A batch as one file: a ZIP archive if it has several."""
        with self._store.reading() as connection:
            batch, files = _batch_in_force(connection, batch_id), exports.files_of(connection, batch_id)
        if batch.state is BatchState.UNWRITTEN:
            self._finish_writing(batch_id, None)
        return files[0] if len(files) == 1 else zipped(f"{batch.name}.zip", files, batch.at)

    def write_again(self, batch_id: int, folder: Folder) -> Batch:
        """Put a batch's files into a folder named after it, unless they are there already."""
        with self._store.reading() as connection:
            batch, files = _batch_in_force(connection, batch_id), exports.files_of(connection, batch_id)
        return self._finish_writing(batch_id, AtomicFolder(folder, batch.name, files), prepared=False)

    def withdraw(self, batch_id: int) -> Batch:
        """Take back a batch that the ledger has not kept, so that its lines can change and go out anew.

        It is refused while a later batch takes back one of its invoices, as a final invoice does its deposit.
        """
        with self._store.writing() as connection:
            batch = _batch_in_force(connection, batch_id)
            _refuse_if_built_on(connection, batch_id)
            exports.withdraw(connection, batch_id)
            documents.drop_exported_entries(connection, batch_id)
        return replace(batch, state=BatchState.WITHDRAWN)

    def _finish_writing(self, batch_id: int, output: AtomicFolder | None, prepared: bool = True) -> Batch:
        """Publish a batch's folder, if it has one, and mark the batch as written.

        A kill before this commits leaves the batch `unwritten`, and the next export finishes it.
        """
        with self._store.writing() as connection:
            batch = _batch_in_force(connection, batch_id)
            if output and not prepared:
                output.prepare()
            if output:
                output.publish()
            exports.set_state(connection, batch_id, BatchState.WRITTEN)
        return replace(batch, state=BatchState.WRITTEN)


def _record_batch(
    connection: Connection, planned: Plan, check: ExportCheck, state: BatchState, user: str, originals: bool
) -> tuple[Batch, list[Source]]:
    """Render and store a batch, with the new creditor numbers and the DATEV settings that it used."""
    batch_id, at = exports.new_id(connection), now()
    files = batch_files(connection, planned, f"Kontier {batch_id}", at, originals)
    names = tuple(file.name for file in files)
    batch = Batch(batch_id, at, user, check.format, state, check.invoices, check.lines, check.totals, names)
    leaving = [*planned.ready, *planned.empty]
    line_ids = [stored_line.line.id for ready in leaving for stored_line in ready.stored.lines]
    exports.add(connection, batch, files, line_ids, [party.creditor for party in check.new_creditors])
    documents.keep_exported_entries(connection, batch_id, {ready.stored.id: ready.entry for ready in leaving})
    for supplier_id, creditor in planned.numbered.items():
        suppliers.set_creditor(connection, supplier_id, creditor)
    if planned.ledger:
        remember_settings(connection, planned.client)
    return batch, files


def _refuse_if_built_on(connection: Connection, batch_id: int) -> None:
    own_ids = exports.invoice_ids_of(connection, batch_id)
    later_batches = exports.later_of_same_suppliers(connection, batch_id)
    building_on = [
        later_batches[invoice_id]
        for invoice_id, entry in documents.exported_entries(connection, later_batches).items()
        if reversed_ids(entry) & own_ids
    ]
    if building_on:
        raise ConflictError("export.batch_built_on", id=batch_id, later=max(building_on))


def _batch_in_force(connection: Connection, batch_id: int) -> Batch:
    """The batch with this id. One that is missing or withdrawn is refused."""
    batch = exports.by_id(connection, batch_id)
    if batch is None:
        raise NotFoundError("export.no_such_batch", id=batch_id)
    if batch.state is BatchState.WITHDRAWN:
        raise ConflictError("export.batch_withdrawn", id=batch_id)
    return batch
