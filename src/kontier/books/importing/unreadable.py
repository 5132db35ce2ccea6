"""The use case of dealing with the files that imports could not read."""

from sqlalchemy import Connection

from kontier.books.importing.imports import Imports
from kontier.domain.files import Source
from kontier.domain.imports import FileReport
from kontier.domain.problems import InputError, NotFoundError
from kontier.domain.stored import Page
from kontier.domain.unreadable import UnreadableFile
from kontier.store import unreadable
from kontier.store.database import Store


class UnreadableFiles:
    """A file stays listed until it is dismissed, a later import reads it, or its import is undone."""

    def __init__(self, store: Store) -> None:
        self._store = store

    def list(
        self, import_id: int = 0, *, dismissed: bool | None = False, offset: int = 0, limit: int | None = None
    ) -> Page[UnreadableFile]:
        """The files of one import or of all, oldest first. With None, the dismissed ones are included."""
        with self._store.reading() as connection:
            return unreadable.list_files(connection, import_id, dismissed, offset, limit)

    def get(self, unreadable_id: int) -> UnreadableFile:
        """One file."""
        with self._store.reading() as connection:
            return _listed(connection, unreadable_id)

    def content(self, unreadable_id: int) -> Source:
        """A file's name and bytes as they arrived."""
        with self._store.reading() as connection:
            name = _listed(connection, unreadable_id).name
            if source := unreadable.content(connection, unreadable_id):
                return source
        raise NotFoundError("unreadable.not_kept", file=name)

    def retry(self, unreadable_id: int, *, user: str = "") -> FileReport:
        """Import a kept file again. A plain PDF or scan then waits to be typed in."""
        return Imports(self._store).add(self.content(unreadable_id), keep_scans=True, user=user).files[0]

    def dismiss(self, unreadable_id: int, reason: str, *, user: str = "") -> UnreadableFile:
        """Take a file off the list, with the reason why nothing is missing without it."""
        if not reason.strip():
            raise InputError("unreadable.reason_needed")
        return self._set_dismissal(unreadable_id, reason.strip(), user)

    def restore(self, unreadable_id: int) -> UnreadableFile:
        """Take a dismissal back."""
        return self._set_dismissal(unreadable_id, "", "")

    def _set_dismissal(self, unreadable_id: int, reason: str, user: str) -> UnreadableFile:
        with self._store.writing() as connection:
            unreadable.set_dismissal(connection, unreadable_id, reason, user)
            return _listed(connection, unreadable_id)


def _listed(connection: Connection, unreadable_id: int) -> UnreadableFile:
    if file := unreadable.get(connection, unreadable_id):
        return file
    raise NotFoundError("unreadable.not_found", id=unreadable_id)
