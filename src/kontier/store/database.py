"""Opening the books, and transactions on them."""

import secrets
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy import Column, Connection, MetaData, PrimaryKeyConstraint, String, Table, select

from kontier.domain.firm import is_url
from kontier.domain.problems import StoreError
from kontier.store.engines import Database, transaction
from kontier.store.sqlite import NOT_BOOKS, SqliteFile
from kontier.store.state import version
from kontier.store.tables import all_tables
from kontier.store.tables.state import state

FORMAT = "0001"
"""The newest migration. Books in this format open without Alembic, which is slow to load."""

_stamp = Table(
    "alembic_version",
    MetaData(),
    Column("version_num", String(32)),
    PrimaryKeyConstraint("version_num", name="alembic_version_pkc"),
)


class Store:
    """One client's books. The first transaction that may create them and commits does so."""

    def __init__(self, location: str) -> None:
        self._database = _database_at(location)
        self._current = False
        # Threads queue here, since SQLite's own waiting polls and lets latecomers overtake.
        self._turn = threading.RLock()

    @property
    def name(self) -> str:
        """The location without any password."""
        return self._database.name

    @property
    def client(self) -> str:
        """Whose books these are, as their file or URL says."""
        return self._database.client

    @property
    def cache_folder(self) -> Path:
        """A private folder for files derived from these books."""
        with self.reading() as connection:
            folder = self._database.cache_folder(version(connection).identity)
        for each in (folder.parent, folder):
            each.mkdir(0o700, parents=True, exist_ok=True)
        return folder

    def exists(self) -> bool:
        """Whether there are books here. Older ones are brought up to date, and anything else is refused."""
        if self._current:
            return True
        if not self._database.is_there():
            return False
        with transaction(self._database, write=False) as connection:
            found = self._format(connection)
        if found and found != FORMAT:
            from kontier.store.migrations.upgrade import upgrade

            with transaction(self._database, write=True) as connection:
                upgrade(connection)
        self._current = bool(found)
        return self._current

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        """One unchanging view of the books, which no writer holds up."""
        self._refuse_missing()
        with transaction(self._database, write=False) as connection:
            yield connection

    @contextmanager
    def writing(self, *, create: bool = False) -> Iterator[Connection]:
        """One transaction that makes the next revision. `connection.rollback()` as its last act discards it.

        Writers take turns, so revisions become visible in order. Missing books are refused unless `create` is
        set, so that a mistyped name makes no new ones.
        """
        if not create:
            self._refuse_missing()
        with self._turn:
            new, committed = not self.exists(), False
            if new:
                self._database.make_room()
            try:
                with transaction(self._database, write=True) as connection:
                    if new and not self._format(connection):
                        self._create(connection)
                    connection.execute(state.update().values(revision=state.c.revision + 1))
                    yield connection
                    kept = connection.in_transaction()
                committed = kept
            finally:
                self._database.settle(committed=committed)

    def create(self) -> None:
        """Make empty books, unless there are some."""
        if not self.exists():
            with self.writing(create=True):
                pass

    def close(self) -> None:
        """Release the connections."""
        self._database.engine.dispose()

    def _refuse_missing(self) -> None:
        if not self.exists():
            remedy = "Check the name, or import a file to create them."
            raise StoreError("There are no books here.", remedy, self.name)

    def _format(self, connection: Connection) -> str:
        tables = self._database.tables(connection)
        if tables is None:
            return ""
        if not {state.name, _stamp.name} <= tables:
            raise StoreError(*NOT_BOOKS, self.name)
        found: str = connection.execute(select(_stamp)).scalar_one()
        if found > FORMAT:
            raise StoreError("These books were written by a newer Kontier.", "Upgrade Kontier.", self.name)
        return found

    def _create(self, connection: Connection) -> None:
        self._database.claim(connection)
        all_tables().create_all(connection, checkfirst=False)
        _stamp.create(connection)
        connection.execute(_stamp.insert().values(version_num=FORMAT))
        connection.execute(state.insert().values(identity=secrets.token_hex(16)))


def _database_at(location: str) -> Database:
    if not is_url(location):
        return SqliteFile(location)
    from kontier.store.postgres import PostgresSchema

    return PostgresSchema(location)
