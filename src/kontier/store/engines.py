"""What the store needs of a database, apart from portable SQL."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Protocol

from sqlalchemy import Connection, Engine
from sqlalchemy.exc import DataError, DBAPIError

from kontier.domain.problems import InputError, StoreError


class Database(Protocol):
    """A place for one client's books. `name` is safe to print, and `client` says whose they are."""

    name: str
    client: str
    engine: Engine
    errors: type[Exception]

    def is_there(self) -> bool:
        """Whether connecting is possible without making anything."""

    def make_room(self) -> None:
        """Prepare for the transaction that creates the books."""

    def begin(self, connection: Connection, *, write: bool) -> None:
        """Start a transaction: one writer at a time, and for readers an unchanging view."""

    def tables(self, connection: Connection) -> set[str] | None:
        """The names of the tables there, or None where the place is unused."""

    def claim(self, connection: Connection) -> None:
        """Take the unused place, within the transaction."""

    def settle(self, *, committed: bool) -> None:
        """Follow a writing transaction; if a first one failed, take `make_room` back."""

    def cache_folder(self, identity: str) -> Path:
        """Where the derived files of the books with this identity belong."""

    def explain(self, error: Exception) -> tuple[str, str] | None:
        """The cause of a driver's error and its remedy, unless it is a fault of ours."""


@contextmanager
def transaction(database: Database, *, write: bool) -> Iterator[Connection]:
    """One transaction, with the driver's errors put into words."""
    try:
        with database.engine.connect() as connection:
            database.begin(connection, write=write)
            yield connection
            if write:
                connection.commit()
    except (DataError, UnicodeEncodeError, OverflowError) as error:
        cause = "A number is too large, or a text holds a character that the books cannot store."
        raise InputError(cause, "Correct it and try again.") from error
    except (DBAPIError, database.errors) as error:
        original = error.orig if isinstance(error, DBAPIError) else error
        if isinstance(original, Exception) and (explanation := database.explain(original)):
            raise StoreError(*explanation, database.name) from None
        raise
