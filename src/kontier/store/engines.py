"""The interface for what differs between SQLite and PostgreSQL, and transactions on top of it."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Protocol

from sqlalchemy import Connection, Engine
from sqlalchemy.exc import DataError, DBAPIError

from kontier.domain.problems import InputError, Problem, StoreError


class Database(Protocol):
    """The location of one client's books: a SQLite file or a PostgreSQL schema.

    `name` is the location without any password, `place` the same from any working folder, `client` the
    client's name, and `errors` the base class of the driver's exceptions.
    """

    name: str
    place: str
    client: str
    engine: Engine
    errors: type[Exception]

    def can_connect(self) -> bool:
        """Whether connecting is possible without creating anything."""

    def prepare_creation(self) -> None:
        """Prepare for the transaction that creates the books."""

    def begin(self, connection: Connection, *, write: bool) -> None:
        """Start a transaction. Writers run one at a time, and readers get a snapshot."""

    def tables(self, connection: Connection) -> set[str] | None:
        """The names of the location's tables, or None if it is empty."""

    def claim(self, connection: Connection) -> None:
        """Set up an empty location for new books, within the transaction that creates them."""

    def settle(self, *, committed: bool) -> None:
        """Clean up after a writing transaction. If the first one failed, undo `prepare_creation`."""

    def remove(self) -> None:
        """Remove the file or schema."""

    def scratch(self) -> AbstractContextManager[Connection]:
        """A writing transaction whose changes never reach the books."""

    def cache_folder(self, identity: str) -> Path:
        """Where the derived files of the books with this identity belong."""

    def problem_for(self, error: Exception) -> Problem | None:
        """The problem that a driver's error stands for, or None if it points to a bug in Kontier."""


@contextmanager
def transaction(database: Database, *, write: bool) -> Iterator[Connection]:
    """One transaction, in which the driver's errors become Kontier's own."""
    try:
        with database.engine.connect() as connection:
            database.begin(connection, write=write)
            yield connection
            if write:
                connection.commit()
    except (DataError, UnicodeEncodeError, OverflowError) as error:
        raise InputError("store.value_not_storable") from error
    except (DBAPIError, database.errors) as error:
        driver_error = error.orig if isinstance(error, DBAPIError) else error
        if isinstance(driver_error, Exception) and (problem := database.problem_for(driver_error)):
            raise StoreError(problem, file=database.name) from None
        raise
