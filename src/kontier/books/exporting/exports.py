"""The use case of exporting: checking, writing, downloading and withdrawing batches."""

from dataclasses import fields, replace
from decimal import Decimal
from os import PathLike
from pathlib import Path

from sqlalchemy import Connection

from kontier.books.clients.restoring import take_over_folders
from kontier.books.clients.standing import require_client, why_no_client
from kontier.books.exporting import client_folders, withdrawing
from kontier.books.exporting.checks import check_of
from kontier.books.exporting.exchange_rates import read_exchange_rate
from kontier.books.exporting.files import batch_files, download_name, zipped
from kontier.books.exporting.folders import AtomicFolder
from kontier.books.exporting.ledger import remember_settings
from kontier.books.exporting.plan import Plan, plan
from kontier.books.posting.profile_inference import load_profile
from kontier.domain.exports import Batch, BatchState, Export, ExportCheck, ExportOptions, Withdrawal
from kontier.domain.files import DecimalMark, Source
from kontier.domain.problems import ConflictError, NotFoundError, Problem
from kontier.domain.progress import Progress, silent
from kontier.domain.stored import Page
from kontier.store import custody, documents, exports, restored_batches, suppliers
from kontier.store.database import Store
from kontier.store.tables.schema import now

Folder = str | PathLike[str]

_DEFAULTS = ExportOptions()
_REMEMBERED_FOLDERS = 24


class Exports:
    """Exports batches for the ledger.

    A batch holds the entries of the documents that are ready, and each goes out only once.
    """

    def __init__(self, store: Store) -> None:
        self._store = store

    def check(self, options: ExportOptions = _DEFAULTS, progress: Progress = silent) -> ExportCheck:
        """What `write` would take, what it would hold back and why. Changes nothing."""
        with self._store.reading() as connection:
            return replace(check_of(plan(connection, options, progress)), refusal=self._refusal(connection))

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

        With a `folder`, the files appear in a new folder in the client's own place there, along with any
        batch that was cut off earlier. Without one, fetch them with `download`.
        """
        notes = self._catch_up(folder)
        with self._store.reading() as connection:
            interrupted = exports.unwritten(connection) if folder is not None else ()
        resumed = tuple(self.write_again(batch.id, folder) for batch in interrupted if folder is not None)
        output = None
        try:
            with self._store.writing() as connection:
                self._require_readiness(connection)
                planned = plan(connection, options, progress)
                check = check_of(planned)
                check = replace(check, warnings=(*notes, *check.warnings))
                if not planned.ready:
                    connection.rollback()
                    return Export(check, None, resumed)
                place = None if folder is None else self._own_folder(connection, folder)
                state = BatchState.UNWRITTEN if place else BatchState.WRITTEN
                batch, files = _record_batch(connection, planned, check, state, user, options.originals)
                custody.change(connection, home=self._store.client)
                exports.set_fetched(connection, batch.id, fetched=False)
                if place:  # a full disk shows here, while nothing is recorded yet
                    output = AtomicFolder(place, batch.name, files)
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

    def unfetched(self) -> tuple[Batch, ...]:
        """The batches that have been neither downloaded nor written to a folder."""
        with self._store.reading() as connection:
            return tuple(_batch_in_force(connection, key) for key in exports.unfetched_ids(connection))

    def files(self, batch_id: int) -> tuple[Source, ...]:
        """A batch's files, byte for byte as they first went out."""
        with self._store.reading() as connection:
            return self._files(connection, batch_id)

    def download(self, batch_id: int) -> Source:
        """A batch as one file that is named after the client: a ZIP archive if it has several."""
        with self._store.reading() as connection:
            batch, files = _batch_in_force(connection, batch_id), self._files(connection, batch_id)
            name = download_name(custody.get(connection).title or self._store.client, batch)
            is_first = batch.state is BatchState.UNWRITTEN or batch_id in exports.unfetched_ids(connection)
        if is_first:
            self._finish_writing(batch_id, None)
        return replace(files[0], name=name) if len(files) == 1 else zipped(name, files, batch.at)

    def write_again(self, batch_id: int, folder: Folder) -> Batch:
        """Put a batch's files into the client's place in a folder, unless they are there already."""
        with self._store.writing() as connection:
            batch, files = _batch_in_force(connection, batch_id), self._files(connection, batch_id)
            output = AtomicFolder(self._own_folder(connection, folder), batch.name, files)
        return self._finish_writing(batch_id, output, prepared=False)

    def withdraw(self, batch_id: int) -> Withdrawal:
        """Take back a batch that the ledger has not kept, so that its lines can change and go out anew.

        If its own files were imported as a journal, that is undone. It is refused while the ledger's journal
        books all its invoices, or a later batch takes one back, as a final invoice does its deposit.
        """
        undone = self._undo_imported_copies(batch_id)
        with self._store.writing() as connection:
            batch = replace(_batch_in_force(connection, batch_id), state=BatchState.WITHDRAWN)
            withdrawing.refuse_if_built_on(connection, batch_id)
            kept = withdrawing.kept_by_ledger(connection, batch_id, [])
            withdrawing.withdraw(connection, batch_id)
            own, record = custody.get(connection), restored_batches.record_of(connection, batch)
        client_folders.update_record(own.export_folders, own.lineage, record)
        values = {field.name: getattr(batch, field.name) for field in fields(batch)}
        return Withdrawal(**values, in_ledger=len(kept), undone_files=undone)

    def _undo_imported_copies(self, batch_id: int) -> tuple[str, ...]:
        """Undo the imports of a batch's own files, unless the batch cannot be withdrawn anyway."""
        from kontier.books.importing.imports import Imports

        with self._store.reading() as connection:
            require_client(self._store, custody.get(connection))
            copies = withdrawing.imported_copies(connection, _batch_in_force(connection, batch_id).id)
            withdrawing.refuse_if_built_on(connection, batch_id)
            withdrawing.kept_by_ledger(connection, batch_id, copies)
        for file in copies:
            Imports(self._store).undo(file.import_id, file.id)
        # A file that was imported twice lives on in the later import.
        return (*(file.name for file in copies), *(self._undo_imported_copies(batch_id) if copies else ()))

    def _refusal(self, connection: Connection) -> Problem | None:
        own = custody.get(connection)
        unanswered = Problem("backup.restore_unanswered", last=restored_batches.last_number(connection))
        return why_no_client(self._store, own) or (unanswered if own.restored_at else None)

    def _require_readiness(self, connection: Connection) -> None:
        if refusal := self._refusal(connection):
            raise ConflictError(refusal)

    def _catch_up(self, folder: Folder | None) -> tuple[Problem, ...]:
        """Take over the batches that only the export folders know, and say what went out before a restore.

        If there are any, an older file was put in the books' place, and others may have been downloaded.
        """
        with self._store.writing() as connection:
            require_client(self._store, custody.get(connection))
            waiting = sum(map(len, restored_batches.unclaimed(connection).values()))
            if take_over_folders(connection, [] if folder is None else [Path(folder)]):
                custody.change(connection, restored_at=now())
            count = waiting - sum(map(len, restored_batches.unclaimed(connection).values()))
            refusal = self._refusal(connection)
            if not refusal and not count:
                connection.rollback()
        if refusal:
            raise ConflictError(refusal)
        return (Problem("export.recognised_after_restore", count=count),) if count else ()

    def _files(self, connection: Connection, batch_id: int) -> tuple[Source, ...]:
        require_client(self._store, custody.get(connection))
        if files := exports.files_of(connection, _batch_in_force(connection, batch_id).id):
            return tuple(files)
        raise NotFoundError("export.files_lost", id=batch_id)

    def _own_folder(self, connection: Connection, folder: Folder) -> Path:
        own, parent = custody.get(connection), str(Path(folder).resolve())
        others = [other for other in own.export_folders if other != parent]
        custody.change(connection, export_folders=(*others[-_REMEMBERED_FOLDERS:], parent))
        last_batch = restored_batches.last_number(connection)
        return client_folders.own_folder(folder, self._store, own.lineage, last_batch)

    def _finish_writing(self, batch_id: int, output: AtomicFolder | None, prepared: bool = True) -> Batch:
        """Publish a batch's folder, if it has one, and mark the batch as written.

        A kill before this commits leaves the batch `unwritten`, and the next export finishes it.
        """
        with self._store.writing() as connection:
            batch = replace(_batch_in_force(connection, batch_id), state=BatchState.WRITTEN)
            if output and not prepared:
                output.prepare()
            if output:
                client_folders.keep_record(
                    output.folder.parent, restored_batches.record_of(connection, batch)
                )
                output.publish()
            exports.set_state(connection, batch_id, BatchState.WRITTEN)
            exports.set_fetched(connection, batch_id, fetched=True)
        return replace(batch, folder=str(output.folder) if output else "")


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


def _batch_in_force(connection: Connection, batch_id: int) -> Batch:
    """The batch with this id. One that is missing or withdrawn is refused."""
    batch = exports.by_id(connection, batch_id)
    if batch is None:
        raise NotFoundError("export.no_such_batch", id=batch_id)
    if batch.state is BatchState.WITHDRAWN:
        raise ConflictError("export.batch_withdrawn", id=batch_id)
    return batch
