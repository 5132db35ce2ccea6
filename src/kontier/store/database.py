"""Opening one client's books, and running transactions on them."""

import secrets
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy import Column, Connection, MetaData, PrimaryKeyConstraint, String, Table, select

from kontier.domain.firm import is_url
from kontier.domain.problems import StoreError
from kontier.store import custody
from kontier.store.engines import Database, transaction
from kontier.store.sqlite import NOT_BOOKS, SqliteFile
from kontier.store.state import version
from kontier.store.tables import all_tables
from kontier.store.tables.state import state

FORMAT = "0002"
"""The newest migration. Books in this format open without Alembic, which is slow to load."""

_alembic_version = Table(
    "alembic_version",
    MetaData(),
    Column("version_num", String(32)),
    PrimaryKeyConstraint("version_num", name="alembic_version_pkc"),
)


class Store:
    """One client's books in a database. Missing books are created by the first `writing(create=True)`.

    `after_upgrade` derives what older books lack, within the transaction that upgrades them.
    """

    def __init__(self, location: str, after_upgrade: Callable[[Connection], object] = lambda _: None) -> None:
        self.location, self._after_upgrade = location, after_upgrade
        self._database = _database_at(location)
        self._is_up_to_date = False
        # Threads queue here, since SQLite's own waiting polls and lets latecomers overtake.
        self._write_lock = threading.RLock()

    @property
    def name(self) -> str:
        """The location without any password."""
        return self._database.name

    @property
    def place(self) -> str:
        """The location without any password, as an absolute path if it is a file."""
        return self._database.place

    @property
    def client(self) -> str:
        """The client's name, taken from the file name or URL."""
        return self._database.client

    @property
    def cache_folder(self) -> Path:
        """A private folder for files derived from these books."""
        with self.reading() as connection:
            folder = self._database.cache_folder(version(connection).identity)
        for level in (folder.parent, folder):
            level.mkdir(0o700, parents=True, exist_ok=True)
        return folder

    def exists(self) -> bool:
        """Whether there are books here. Older ones are brought up to date, and anything else is refused."""
        if self._is_up_to_date:
            return True
        stored_format = self.stored_format()
        if stored_format not in ("", FORMAT):
            self._upgrade()
        self._is_up_to_date = bool(stored_format)
        return self._is_up_to_date

    def stored_format(self) -> str:
        """The books' format, or "" if there are none. Older books stay as they are."""
        if not self._database.can_connect():
            return ""
        with transaction(self._database, write=False) as connection:
            return self._stored_format(connection)

    def stored_custody(self) -> custody.Custody | None:
        """The books' custody, or None if there are none. Older books stay as they are."""
        if not self.stored_format():
            return None
        with transaction(self._database, write=False) as connection:
            return custody.get(connection)

    @contextmanager
    def reading_backup(self) -> Iterator[Connection]:
        """Like `reading`, but older books are upgraded only for this transaction, and may be read-only."""
        if self.stored_format() in ("", FORMAT):
            with self.reading() as connection:
                yield connection
            return
        from kontier.store.migrations.upgrade import upgrade

        with self._database.scratch() as connection:
            upgrade(connection)
            self._after_upgrade(connection)
            yield connection

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        """A read-only transaction: a snapshot of the books, which does not wait for writers."""
        self._require_books()
        with transaction(self._database, write=False) as connection:
            yield connection

    @contextmanager
    def writing(self, *, create: bool = False) -> Iterator[Connection]:
        """One transaction that makes the next revision. `connection.rollback()` as its last act discards it.

        Writers take turns, so revisions become visible in order. Missing books are refused unless `create` is
        set, so that a mistyped name makes no new ones.
        """
        if not create:
            self._require_books()
        with self.overwriting() as connection:
            if (own := custody.get(connection)).standing is custody.Standing.RETIRED:
                raise StoreError("backup.retired", file=self.name, place=own.origin)
            yield connection

    @contextmanager
    def overwriting(self) -> Iterator[Connection]:
        """Like `writing(create=True)`, but also for retired books, which a restore may replace."""
        with self._write_lock:
            is_new, committed = not self.exists(), False
            if is_new:
                self._database.prepare_creation()
            try:
                with transaction(self._database, write=True) as connection:
                    if is_new and not self._stored_format(connection):
                        self._create(connection)
                    connection.execute(state.update().values(revision=state.c.revision + 1))
                    yield connection
                    not_rolled_back = connection.in_transaction()
                committed = not_rolled_back
            finally:
                self._database.settle(committed=committed)

    def create(self) -> None:
        """Make empty books, unless there are some."""
        if not self.exists():
            with self.writing(create=True):
                pass

    def remove(self) -> None:
        """Remove the books for good."""
        self._database.remove()
        self._is_up_to_date = False

    def close(self) -> None:
        """Close the database connections."""
        self._database.engine.dispose()

    def _upgrade(self) -> None:
        from kontier.store.migrations.upgrade import upgrade

        try:
            with self._write_lock, transaction(self._database, write=True) as connection:
                if self._stored_format(connection) != FORMAT:  # another process may have been quicker
                    upgrade(connection)
                    self._after_upgrade(connection)
        except StoreError as error:
            if error.problem.code == "store.read_only":
                raise StoreError("store.older_and_read_only", file=self.name) from None
            raise

    def _require_books(self) -> None:
        if not self.exists():
            raise StoreError("store.no_books", file=self.name)

    def _stored_format(self, connection: Connection) -> str:
        """The id of the books' last migration, or "" if the location is empty."""
        tables = self._database.tables(connection)
        if tables is None:
            return ""
        if not {state.name, _alembic_version.name} <= tables:
            raise StoreError(NOT_BOOKS, file=self.name)
        stored_format: str = connection.execute(select(_alembic_version)).scalar_one()
        if stored_format > FORMAT:
            raise StoreError("store.newer_format", file=self.name)
        return stored_format

    def _create(self, connection: Connection) -> None:
        self._database.claim(connection)
        all_tables().create_all(connection, checkfirst=False)
        _alembic_version.create(connection)
        connection.execute(_alembic_version.insert().values(version_num=FORMAT))
        identity = secrets.token_hex(16)
        connection.execute(state.insert().values(identity=identity))
        custody.put(connection, custody.Custody(identity, self.client))


def _database_at(location: str) -> Database:
    if not is_url(location):
        return SqliteFile(location)
    from kontier.store.postgres import PostgresSchema

    return PostgresSchema(location)
