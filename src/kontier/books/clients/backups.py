"""Backing up books while they are in use, restoring a backup, and moving books."""

from contextlib import closing
from dataclasses import replace as changed
from os import PathLike, fspath

from kontier.books.clients import restoring
from kontier.books.clients.standing import client_custody, require_client
from kontier.books.stores import open_store
from kontier.domain.exports import Batch, RestoreQuestion
from kontier.domain.problems import ConflictError
from kontier.domain.progress import Progress, silent
from kontier.store import custody
from kontier.store.copying import copy
from kontier.store.custody import Standing
from kontier.store.database import Store
from kontier.store.tables.schema import now


class Backups:
    """Saves and restores backups, and moves books. Each copy is written whole or not at all.

    A backup is itself books, in a file or in PostgreSQL. It can be read, but is no client and cannot export.
    """

    def __init__(self, store: Store) -> None:
        self._store = store

    def save(self, target: str | PathLike[str], *, replace: bool = False, progress: Progress = silent) -> str:
        """Copy the books as they are at this moment, while others work on. Returns the target's name."""
        with closing(open_store(fspath(target))) as backup:
            _check_target(self._store, backup, replace)
            there, own = client_custody(backup), self._store.stored_custody()
            if there and own and there.lineage == own.lineage:
                raise ConflictError("backup.would_replace_client", file=backup.name)
            with self._store.reading_backup() as source, backup.overwriting() as connection:
                own = custody.get(source)
                if own.standing is Standing.CLIENT:
                    own = changed(own, origin=self._store.place, copied_at=now())
                copy(source, connection, progress)
                custody.put(connection, changed(own, standing=Standing.BACKUP))
            return backup.name

    def restore(
        self, backup: str | PathLike[str], *, replace: bool = False, progress: Progress = silent
    ) -> str:
        """Make these books a copy of a backup; running servers see it at once. Returns the books' name.

        Later batches are taken over from the replaced books. Where those cannot tell, see `question`.
        """
        with closing(open_store(fspath(backup))) as source:
            _check_target(source, self._store, replace)
            restoring.restore(source, self._store, progress)
        return self._store.name

    def later_batches(self) -> tuple[Batch, ...]:
        """The batches that went out between the backup and the last restore, as far as they are known."""
        with self._store.reading() as connection:
            return restoring.later_batches(connection)

    def question(self) -> RestoreQuestion | None:
        """What someone must answer with `resume` before restored books export again, if anything."""
        with self._store.reading() as connection:
            return restoring.question(self._store, connection)

    def resume(self, last_batch: int, *, checked: bool = False, take_over: bool = False) -> None:
        """Let restored books export again.

        Args:
            last_batch: The number of the last batch that went out, or 0.
            checked: The invoices of batches that the books do not know are in the journal, or excluded.
            take_over: Retire the client's other books that are still in use, and take over their batches.
        """
        restoring.resume(self._store, last_batch, checked, take_over)

    def move(self, target: str | PathLike[str], *, progress: Progress = silent) -> str:
        """Move the books to a new file or PostgreSQL URL, and return its name.

        The old ones can still be read, but are no client and refuse changes. At no moment can both export.
        """
        with closing(open_store(fspath(target))) as moved:
            if moved.stored_format():
                raise ConflictError("backup.move_target_exists", file=moved.name)
            with self._store.writing() as source:
                own = custody.get(source)
                require_client(self._store, own)
                with moved.overwriting() as connection:
                    copy(source, connection, progress)
                    custody.put(connection, changed(own, standing=Standing.BACKUP, origin=self._store.place))
                custody.change(source, standing=Standing.RETIRED, origin=moved.place)
            with moved.writing() as connection:
                custody.put(connection, changed(own, home=moved.client))
            return moved.name


def _check_target(source: Store, target: Store, replace: bool) -> None:
    """An older source stays in its format, so that the version that wrote it can still read it."""
    if source.stored_format() and target.stored_format():
        if not replace:
            raise ConflictError("backup.books_exist", file=target.name)
        target.exists()  # upgraded first, since the source may be the same books and would lock them
