"""Books in a SQLite file."""

import os
import shutil
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any, cast

from sqlalchemy import ClauseElement, Connection, QueuePool, create_engine

from kontier.domain.problems import Problem, StoreError
from kontier.store.engines import transaction

SUFFIX = ".kontier"
SECONDS_TO_WAIT = 300  # for another writer; the largest imports take a fraction of this

NOT_BOOKS = Problem("store.not_books")
_PROBLEMS_BY_ERROR_CODE = {
    sqlite3.SQLITE_NOTADB: NOT_BOOKS,
    sqlite3.SQLITE_FULL: Problem("store.disk_full"),
    sqlite3.SQLITE_IOERR: Problem("store.disk_failed"),
    sqlite3.SQLITE_READONLY: Problem("store.read_only"),
    sqlite3.SQLITE_CANTOPEN: Problem("store.cannot_open"),
    sqlite3.SQLITE_BUSY: Problem("store.locked"),
    sqlite3.SQLITE_CORRUPT: Problem("store.damaged"),
}


def local_path(location: str) -> Path:
    """The path that was typed, with ~ for a home folder where there is such a user."""
    return Path(os.path.expanduser(location))  # noqa: PTH111 - Path.expanduser raises for "~old.kontier"


class SqliteFile:
    """A `Database` in one file, which only its owner can read. An empty file counts as no books."""

    errors: type[Exception] = sqlite3.Error

    def __init__(self, location: str) -> None:
        self.name = location
        self.client = Path(location).name.removesuffix(SUFFIX)
        self._path = local_path(location).resolve()
        self.place = str(self._path)
        self._created_file = self._uses_wal = False
        self.engine = create_engine("sqlite://", creator=self._connect, poolclass=QueuePool, max_overflow=-1)

    def can_connect(self) -> bool:
        if os.path.isdir(self._path):  # noqa: PTH112 - Path.is_dir raises without permission
            raise StoreError("store.is_folder", file=self.name)
        return os.access(self._path, os.F_OK)

    def prepare_creation(self) -> None:
        try:
            self._path.touch(0o600, exist_ok=False)
        except FileExistsError:
            return
        except OSError as error:
            raise StoreError("store.cannot_create", file=self.name, reason=error.strerror) from None
        self._created_file = True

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
        created_file, self._created_file = self._created_file, False
        if committed and not self._uses_wal and self._size():
            self._enable_wal()
        elif created_file and not self._size():
            self.engine.dispose()
            with suppress(PermissionError):  # on Windows, another first import has it open
                self._path.unlink()

    def remove(self) -> None:
        self.engine.dispose()
        shutil.rmtree(f"{self._path}.cache", ignore_errors=True)
        with suppress(OSError):  # on Windows, another process has it open
            for ending in ("", "-wal", "-shm"):
                Path(f"{self._path}{ending}").unlink(missing_ok=True)

    def look(self, query: ClauseElement, seconds_to_wait: float) -> tuple[Any, ...] | None:
        """A query's first row, or None if the transaction that creates the books has not committed."""
        statement = str(query.compile(self.engine, compile_kwargs={"literal_binds": True}))
        try:
            with closing(self._connect(seconds_to_wait=seconds_to_wait)) as driver:
                is_empty = not driver.execute("SELECT 1 FROM sqlite_master").fetchone()
                return None if is_empty else tuple(driver.execute(statement).fetchone() or ())
        except sqlite3.Error as error:
            problem = self.problem_for(error) or NOT_BOOKS
            if problem.code == "store.locked" and not Path(f"{self._path}-wal").exists():
                return None
            raise StoreError(problem, file=self.name) from None

    @contextmanager
    def scratch(self) -> Iterator[Connection]:
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            copy = SqliteFile(str(Path(folder, "books")))
            copy.name = self.name
            copy.prepare_creation()
            with transaction(self, write=False) as source, closing(copy._connect()) as target:
                cast(sqlite3.Connection, source.connection.driver_connection).backup(target)
            try:
                with transaction(copy, write=True) as connection:
                    yield connection
                    connection.rollback()
            finally:
                copy.engine.dispose()

    def cache_folder(self, identity: str) -> Path:
        root = self._path.with_name(f"{self._path.name}.cache")
        for other in root.glob("[0-9a-f]" * len(identity)):  # of books that were in this place before
            if other.name != identity:
                shutil.rmtree(other, ignore_errors=True)
        return root / identity

    def problem_for(self, error: Exception) -> Problem | None:
        return _PROBLEMS_BY_ERROR_CODE.get(getattr(error, "sqlite_errorcode", 0) & 0xFF)

    def _enable_wal(self) -> None:
        """Switch to write-ahead logging, so that readers and the writer do not block each other.

        Only after a commit: a first import is then written once instead of twice, and leaves nothing if it
        fails. If others are in the way, the next commit tries again.
        """
        with suppress(sqlite3.OperationalError), closing(self._connect(seconds_to_wait=0)) as driver:
            self._uses_wal = driver.execute("PRAGMA journal_mode = WAL").fetchone() == ("wal",)

    def _size(self) -> int:
        try:
            return self._path.stat().st_size
        except FileNotFoundError:
            raise StoreError("store.removed_while_in_use", file=self.name) from None

    def _connect(self, *, seconds_to_wait: float = SECONDS_TO_WAIT) -> sqlite3.Connection:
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
        immutable = not self._is_writable() and not Path(f"{self._path}-wal").exists()
        address = self._path.as_uri().removeprefix("file:")
        empty_host = "" if address.startswith("///") else "//"  # SQLite takes a Windows share as a path
        return f"file:{empty_host}{address}?{'immutable=1' if immutable else 'mode=rw'}"
