"""Books in a SQLite file."""

import os
import shutil
import sqlite3
from contextlib import closing, suppress
from pathlib import Path

from sqlalchemy import Connection, QueuePool, create_engine

from kontier.domain.problems import StoreError

SUFFIX = ".kontier"
SECONDS_TO_WAIT = 300  # for another writer; the largest imports take a fraction of this

NOT_BOOKS = ("This does not hold Kontier books.", "Name the client's books with --books, or a new file.")
_FULL = ("The disk is full, so nothing was changed.", "Free some space and try again.")
_EXPLANATIONS = {
    sqlite3.SQLITE_NOTADB: NOT_BOOKS,
    sqlite3.SQLITE_FULL: _FULL,
    sqlite3.SQLITE_IOERR: ("The disk failed or is full, so nothing was changed.", "Check it and try again."),
    sqlite3.SQLITE_READONLY: ("The books are read-only.", "Get permission to write the file and its folder."),
    sqlite3.SQLITE_CANTOPEN: ("The books cannot be opened.", "Check the path and your permissions."),
    sqlite3.SQLITE_BUSY: ("Another program keeps the books locked.", "Let it finish and try again."),
    sqlite3.SQLITE_CORRUPT: ("The books are damaged.", "Restore a backup into a new file."),
}


def local_path(location: str) -> Path:
    """The path that was typed, with ~ for a home folder where there is such a user."""
    return Path(os.path.expanduser(location))  # noqa: PTH111 - Path.expanduser raises for "~old.kontier"


class SqliteFile:
    """One file, which only its owner can read. An empty file counts as an unused place."""

    errors: type[Exception] = sqlite3.Error

    def __init__(self, location: str) -> None:
        self.name = location
        self.client = Path(location).name.removesuffix(SUFFIX)
        self._path = local_path(location).resolve()
        self._made = self._has_log = False
        self.engine = create_engine("sqlite://", creator=self._connect, poolclass=QueuePool, max_overflow=-1)

    def is_there(self) -> bool:
        if os.path.isdir(self._path):  # noqa: PTH112 - Path.is_dir raises without permission
            raise StoreError("This is a folder.", "Name a file for the books.", self.name)
        return os.access(self._path, os.F_OK)

    def make_room(self) -> None:
        try:
            self._path.touch(0o600, exist_ok=False)
        except FileExistsError:
            return
        except OSError as error:
            remedy = "Name a file in a folder that exists and that you may write to."
            raise StoreError(f"The books cannot be created: {error.strerror}.", remedy, self.name) from None
        self._made = True

    def begin(self, connection: Connection, *, write: bool) -> None:
        if not self._is_writable():
            connection.detach()  # it may be `immutable`, and then never sees what the books' owner writes
        connection.exec_driver_sql("BEGIN IMMEDIATE" if write else "BEGIN")

    def tables(self, connection: Connection) -> set[str] | None:
        names = set(connection.exec_driver_sql("SELECT name FROM sqlite_master").scalars())
        return names if self._size() else None

    def claim(self, connection: Connection) -> None:
        self._path.chmod(0o600)

    def settle(self, *, committed: bool) -> None:
        made, self._made = self._made, False
        if committed and not self._has_log and self._size():
            self._start_log()
        elif made and not self._size():
            self.engine.dispose()
            with suppress(PermissionError):  # on Windows, another first import has it open
                self._path.unlink()

    def cache_folder(self, identity: str) -> Path:
        root = self._path.with_name(f"{self._path.name}.cache")
        for other in root.glob("[0-9a-f]" * len(identity)):  # of books that were in this place before
            if other.name != identity:
                shutil.rmtree(other, ignore_errors=True)
        return root / identity

    def explain(self, error: Exception) -> tuple[str, str] | None:
        return _EXPLANATIONS.get(getattr(error, "sqlite_errorcode", 0) & 0xFF)

    def _start_log(self) -> None:
        """Let readers and the writer pass each other.

        Only after a commit: a first import is then written once instead of twice, and leaves nothing if it
        fails. If others are in the way, the next commit tries again.
        """
        with suppress(sqlite3.OperationalError), closing(self._connect(seconds_to_wait=0)) as driver:
            self._has_log = driver.execute("PRAGMA journal_mode = WAL").fetchone() == ("wal",)

    def _size(self) -> int:
        try:
            return self._path.stat().st_size
        except FileNotFoundError:
            raise StoreError("The books were removed while in use.", "Try again.", self.name) from None

    def _connect(self, *, seconds_to_wait: int = SECONDS_TO_WAIT) -> sqlite3.Connection:
        driver = sqlite3.connect(
            self._uri(), uri=True, timeout=seconds_to_wait, isolation_level=None, check_same_thread=False
        )
        driver.create_function("lower_any_letter", 1, str.lower, deterministic=True)
        for pragma in (
            "foreign_keys = ON",
            "synchronous = FULL",
            "cache_size = -65536",
            "temp_store = MEMORY",
        ):
            driver.execute(f"PRAGMA {pragma}")
        return driver

    def _is_writable(self) -> bool:
        return os.access(self._path, os.W_OK) and os.access(self._path.parent, os.W_OK)

    def _uri(self) -> str:
        # Read-only books get no side files, which would be read-only too and block later writers.
        frozen = not self._is_writable() and not Path(f"{self._path}-wal").exists()
        address = self._path.as_uri().removeprefix("file:")
        empty_host = "" if address.startswith("///") else "//"  # SQLite takes a Windows share as a path
        return f"file:{empty_host}{address}?{'immutable=1' if frozen else 'mode=rw'}"
