"""Backing up books while they are in use, and restoring a backup."""

from contextlib import closing
from os import PathLike, fspath

from kontier.domain.problems import ConflictError
from kontier.domain.progress import Progress, silent
from kontier.store.copying import copy
from kontier.store.database import Store


class Backups:
    """Saves and restores backups.

    A backup is itself books, in a file or in PostgreSQL. It is written whole or not at all.
    """

    def __init__(self, store: Store) -> None:
        self._store = store

    def save(self, target: str | PathLike[str], *, replace: bool = False, progress: Progress = silent) -> str:
        """Copy the books as they are at this moment, while others work on. Returns the target's name."""
        with closing(Store(fspath(target))) as backup_store:
            return _copy(self._store, backup_store, replace, progress)

    def restore(
        self, backup: str | PathLike[str], *, replace: bool = False, progress: Progress = silent
    ) -> str:
        """Make these books a copy of a backup; running servers see it at once. Returns the books' name."""
        with closing(Store(fspath(backup))) as backup_store:
            return _copy(backup_store, self._store, replace, progress)


def _copy(source: Store, target: Store, replace: bool, progress: Progress) -> str:
    """An older source stays in its format, so that the version that wrote it can still read it."""
    if source.stored_format() and target.stored_format():
        if not replace:
            raise ConflictError("backup.books_exist", file=target.name)
        target.exists()  # upgraded first, since the source may be the same books and would lock them
    with source.reading_backup() as source_connection, target.writing(create=True) as target_connection:
        copy(source_connection, target_connection, progress)
    return target.name
