"""What the store needs of a database, apart from portable SQL."""

from pathlib import Path
from typing import Protocol

from sqlalchemy import Connection, Engine


class Database(Protocol):
    """A place for one client's books. `name` is safe to print."""

    name: str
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
        """Where derived files belong."""

    def explain(self, error: Exception) -> tuple[str, str] | None:
        """The cause of a driver's error and its remedy, unless it is a fault of ours."""
