"""Listing and creating the clients of one folder or PostgreSQL database."""

from __future__ import annotations

import threading
from collections.abc import Callable
from functools import cached_property
from os import PathLike, fspath
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Self

from kontier.books.api import Books
from kontier.domain.problems import ConflictError
from kontier.domain.progress import Progress
from kontier.store.client_registry import open_registry

if TYPE_CHECKING:
    from kontier.books.clients.users import Users


class ClientDirectory:
    """The clients at one location, and the users who work on them. One object may be shared between threads.

    Args:
        location: A folder of books, one client's file in such a folder, or a PostgreSQL URL.
    """

    def __init__(self, location: str | PathLike[str]) -> None:
        self._registry = open_registry(fspath(location))
        self._creation_lock = threading.Lock()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Release the database connections."""
        self._registry.users_database.engine.dispose()

    @property
    def display_name(self) -> str:
        """The folder's path, or the database's URL without its password."""
        return self._registry.display_name

    @property
    def default_client(self) -> str:
        """The client that the location named, or "" if it named a whole folder or database."""
        return self._registry.default_client

    @cached_property
    def users(self) -> Users:
        """The named users, with their rights, sessions and tokens."""
        from kontier.books.clients.users import Users

        return Users(self._registry)

    def names(self) -> list[str]:
        """The names of all clients, in alphabetical order."""
        return self._registry.clients()

    def location_of(self, name: str) -> str:
        """The path or URL that opens a client's `Books`. A URL may hold a password."""
        return self._registry.location(name)

    def create(self, typed_name: str) -> str:
        """Create empty books for a new client, and return its name as adapted to the folder or database."""
        name = self._registry.normalize_name(typed_name)
        with self._creation_lock:
            if name.casefold() in map(str.casefold, self.names()):
                raise ConflictError("client.name_taken", name=name)
            with Books(self.location_of(name)) as books:
                books.imports.create_books()
        return name

    def create_if_missing(
        self, name: str, fill: Callable[[Books, Progress], object], progress: Progress
    ) -> None:
        """Create a client whose books `fill` writes, unless it exists.

        The books are filled in a temporary folder and then copied in, so nobody finds them half written.
        """
        with self._creation_lock:
            if name not in self.names():
                with TemporaryDirectory() as scratch, Books(Path(scratch, name)) as draft:
                    fill(draft, progress)
                    draft.backups.save(self.location_of(name), progress=progress)
