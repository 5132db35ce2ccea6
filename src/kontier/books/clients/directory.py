"""Listing, creating, renaming and deleting the clients of one folder or PostgreSQL database."""

from __future__ import annotations

import threading
import unicodedata
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import replace
from functools import cached_property
from itertools import chain, count
from os import PathLike, fspath
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Self

from kontier.books.api import Books
from kontier.books.stores import open_store
from kontier.domain.problems import ConflictError, InputError, NotFoundError, StoreError
from kontier.domain.progress import Progress, silent
from kontier.store import custody
from kontier.store.client_registry import open_registry
from kontier.store.copying import copy
from kontier.store.custody import Standing
from kontier.store.tables.schema import now

if TYPE_CHECKING:
    from kontier.books.clients.users import Users

MAX_TITLE_LENGTH = 200


class ClientDirectory:
    """The clients at one location, and the users who work on them. One object may be shared between threads.

    A client's *title* is what people call it: any text, which can change. Its *name* is that of its file or
    schema, stands for it in addresses and rights, and stays.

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
        self._registry.close()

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

    def titles(self) -> dict[str, str]:
        """Each client's title by its name, in alphabetical order."""
        return self._registry.titles()

    def other_books(self) -> list[str]:
        """The names of the backups, plain copies and retired books here, which are no clients."""
        return sorted({books.name for books in self._registry.listings()} - set(self.names()))

    def location_of(self, name: str) -> str:
        """The path or URL that opens a client's `Books`. A URL may hold a password."""
        return self._registry.location(name)

    def create(self, title: str) -> str:
        """Create empty books for a new client, and return the name that they got."""
        with self._creation_lock:
            title = self._free_title(title)
            taken = {books.name.casefold() for books in self._registry.listings()}
            stem = self._registry.name_for(title)
            names = chain([stem], (f"{stem}-{number}" for number in count(2)))
            name = next(name for name in names if name.casefold() not in taken)
            with (
                closing(open_store(self.location_of(name))) as store,
                store.writing(create=True) as connection,
            ):
                custody.change(connection, title="" if title == name else title)
        return name

    def rename(self, client: str, title: str) -> str:
        """Give a client, by its name or title, a new title, and return that."""
        with self._creation_lock:
            name = self._name_of(client)
            title = self._free_title(title, name)
            with closing(open_store(self.location_of(name))) as store, store.writing() as connection:
                custody.change(connection, title=title)
        return title

    def delete(self, client: str, confirmation: str) -> str:
        """Delete a client and everyone's right to it, and return the place of the backup that is kept.

        `confirmation` must be the client's title.
        """
        with self._creation_lock:
            name = self._name_of(client)
            if _tidy(confirmation) != (title := self.titles()[name]):
                raise InputError("client.deletion_unconfirmed", name=title)
            place = self._registry.place_for_deleted(name, f"{now():%Y%m%d-%H%M%S-%f}"[:19])
            with closing(open_store(self.location_of(name))) as store, closing(open_store(place)) as backup:
                with store.writing() as source:
                    with backup.overwriting() as connection:
                        copy(source, connection, silent)
                        kept = replace(custody.get(source), standing=Standing.BACKUP, copied_at=now())
                        custody.put(connection, replace(kept, title=title))
                    custody.change(source, standing=Standing.RETIRED, origin=backup.place)
                self.users.revoke_from_all(name)
                self._retire_copies(name, kept.lineage, backup.place)
                store.remove()
                return backup.name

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
                    draft.backups.move(self.location_of(name), progress=progress)

    def _retire_copies(self, name: str, lineage: str, place: str) -> None:
        """Keep a plain copy from becoming the client once the original is gone."""
        for other, own, _ in list(self._registry.listings()):
            if own.lineage == lineage and own.standing is Standing.CLIENT and other not in (name, own.home):
                with (
                    suppress(StoreError),
                    closing(open_store(self.location_of(other))) as store,
                    store.writing() as connection,
                ):
                    custody.change(connection, standing=Standing.BACKUP, origin=place)

    def _name_of(self, client: str) -> str:
        if name := self._registry.find(client):
            return name
        raise NotFoundError("client.not_found", name=client)

    def _free_title(self, typed: str, own_name: str = "") -> str:
        title = _tidy(typed)
        if not 0 < len(title) <= MAX_TITLE_LENGTH:
            raise InputError("client.invalid_name", maximum=MAX_TITLE_LENGTH)
        if any(
            title.casefold() == other.casefold() for name, other in self.titles().items() if name != own_name
        ):
            raise ConflictError("client.name_taken", name=title)
        return title


def _tidy(title: str) -> str:
    """A title on one line, without control characters."""
    words = " ".join(unicodedata.normalize("NFC", title).split())
    return "".join(letter for letter in words if letter.isprintable() or letter in "\u200c\u200d").strip()
