"""Keeping the list of unreadable files up to date with each import."""

import hashlib
from collections.abc import Iterable, Sequence

from sqlalchemy import Connection

from kontier.domain.files import Source
from kontier.domain.imports import FileOutcome, FileReport
from kontier.store import imports, unreadable
from kontier.store.database import Store
from kontier.store.unreadable import Failure, Identity

_NO_FILE = ("file.not_found", "file.no_files")  # a mistyped path or an empty folder hides no invoice
_KEPT_BYTES_PER_IMPORT = 256 * 2**20


class UnreadableLog:
    """The files that one import could not read, and those that it did read, which may have failed before."""

    def __init__(self) -> None:
        self._failures: dict[Identity, Failure] = {}
        self._read: dict[Identity, int] = {}
        self._kept_bytes = 0

    def note(self, sources: Iterable[Source], reports: Sequence[FileReport]) -> None:
        """Note what became of these files."""
        for source, report in zip(sources, reports, strict=True):
            digest = hashlib.sha256(source.content).hexdigest() if source.content else ""
            if report.outcome is not FileOutcome.UNREADABLE:
                file_id = report.first.id if report.first else report.file_id
                self._read |= dict.fromkeys(_identities(source.name, digest), file_id)
            elif report.problem and report.problem.code not in _NO_FILE:
                failure = Failure(source.name, digest, report.problem, self._kept(source.content))
                self._failures.setdefault(Identity(digest, "" if digest else source.name), failure)

    def store(self, store: Store, import_id: int, user: str) -> int:
        """Update the list in existing books, and return the import's id, which is new if it had none.

        A file that is listed already stays with its first import, and stays dismissed if it was.
        """
        if not store.exists():
            return import_id
        with store.reading() as connection:
            if not self._failures and self._read.keys().isdisjoint(unreadable.ids_by_identity(connection)):
                return import_id
        with store.writing() as connection:
            if new := self._update_listed(connection):
                import_id = import_id or imports.add_import(connection, user)
                unreadable.add(connection, import_id, new)
        return import_id

    def _update_listed(self, connection: Connection) -> list[Failure]:
        """Update the files that are listed, and return the failures that the books do not know."""
        listed = unreadable.ids_by_identity(connection)
        for identity, unreadable_id in listed.items():
            if identity in self._read:
                unreadable.mark_read(connection, unreadable_id, self._read[identity])
            elif identity in self._failures:
                unreadable.set_problem(connection, unreadable_id, self._failures[identity].problem)
        stored = imports.by_digest(connection, filter(None, (identity.digest for identity in self._failures)))
        return [
            failure
            for identity, failure in self._failures.items()
            if identity not in listed and identity.digest not in stored
        ]

    def _kept(self, content: bytes) -> bytes | None:
        if not content or self._kept_bytes + len(content) > _KEPT_BYTES_PER_IMPORT:
            return None
        self._kept_bytes += len(content)
        return content


def _identities(name: str, digest: str) -> list[Identity]:
    """What a file that was read stands in for: its bytes, its name, and the archives that it came from."""
    steps = name.split("/")
    names = ("/".join(steps[:count]) for count in range(1, len(steps) + 1))
    return [Identity(digest, ""), *(Identity("", name) for name in names)]
