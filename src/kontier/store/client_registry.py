"""The registry of a firm's clients: the files in one folder, or the schemas in one PostgreSQL database."""

import os
import re
import unicodedata
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from sqlalchemy import make_url, text
from sqlalchemy.exc import ProgrammingError

from kontier.domain.firm import is_url, safe_file_name
from kontier.domain.problems import StoreError
from kontier.store import custody
from kontier.store.custody import Custody, Standing
from kontier.store.engines import Database, transaction
from kontier.store.postgres import PostgresSchema
from kontier.store.sqlite import SUFFIX, SqliteFile, local_path

USERS_FILE = "kontier-users.db"
USERS_SCHEMA = "kontier-users"  # no client's schema has a hyphen in that place

_DELETED = "deleted"
_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue"})
_SECONDS_FOR_A_LOOK = 0.3


class Listing(NamedTuple):
    """Books that a registry has found, by the name of their file or schema."""

    name: str
    custody: Custody
    revision: int = 0


class ClientRegistry(ABC):
    """Knows which clients exist at one location, and where their books are.

    Attributes:
        display_name: The folder or database, without any password.
        default_client: The client that the location named, or "".
        users_database: The file or schema that holds the named users.
    """

    display_name: str
    default_client: str
    users_database: Database

    def clients(self) -> list[str]:
        """The names of the clients that have books here."""
        return list(self.titles())

    def titles(self) -> dict[str, str]:
        """What people call each client, by its name. Backups and plain copies are no clients."""
        found = [books for books in self.listings() if books.custody.standing is Standing.CLIENT]
        titles = {books.name: books.custody.title or books.name for books in _without_copies(found)}
        return dict(sorted(titles.items(), key=lambda item: item[1].casefold()))

    def find(self, client: str) -> str | None:
        """The name of the client with this name or title. Letter case counts only where it must."""
        titles, folded = self.titles(), client.casefold()
        by_name = (name for name in titles if name.casefold() == folded)
        by_title = (name for name, title in titles.items() if title.casefold() == folded)
        return client if client in titles else next(by_name, None) or next(by_title, None)

    def close(self) -> None:
        """Release the database connections."""
        self.users_database.engine.dispose()

    @abstractmethod
    def listings(self) -> Iterator[Listing]:
        """All finished books here, whether they are a client's own or not."""

    @abstractmethod
    def location(self, client: str) -> str:
        """Where a client's books are, or would be."""

    @abstractmethod
    def name_for(self, title: str) -> str:
        """The nearest name that a file or schema can have here."""

    @abstractmethod
    def place_for_deleted(self, client: str, stamp: str) -> str:
        """Make room for the last backup of a client, and return its location."""


def open_registry(location: str) -> ClientRegistry:
    """The registry for a folder, a PostgreSQL URL, or the folder around one client's file."""
    return _PostgresRegistry(location) if is_url(location) else _FolderRegistry(location)


def _without_copies(found: list[Listing]) -> list[Listing]:
    """Leave out plain copies. The original still has its name, or else has been worked on the most."""
    at_home = {books.name: books for books in found if books.custody.home == books.name}
    # Restored books that wait for an answer do not displace their original.
    settled = {books.custody.lineage for books in at_home.values() if not books.custody.restored_at}
    renamed = {}
    for books in sorted(found, key=lambda books: (books.revision, -len(books.name), books.name)):
        lineage, original = books.custody.lineage, at_home.get(books.custody.home)
        if lineage not in settled and not (original and original.custody.lineage == lineage):
            renamed[lineage] = books
    return [*at_home.values(), *renamed.values()]


class _FolderRegistry(ClientRegistry):
    """A folder with a `.kontier` file for each client."""

    def __init__(self, location: str) -> None:
        path = local_path(location).absolute()
        is_file = not path.is_dir() and (path.exists() or path.suffix == SUFFIX)
        self._folder = path.parent if is_file else path
        if not self._folder.is_dir():
            raise StoreError("client.folder_not_found", file=str(self._folder))
        self.display_name = str(self._folder)
        self.default_client = path.name.removesuffix(SUFFIX) if is_file else ""
        self._default_file = path
        self.users_database = SqliteFile(str(self._folder / USERS_FILE))

    def listings(self) -> Iterator[Listing]:
        file_names = (name for name in os.listdir(self._folder) if name.endswith(SUFFIX))  # noqa: PTH208 - quicker
        names = {name.removesuffix(SUFFIX) for name in file_names if name.isprintable() and name[0] != "."}
        if self.default_client and self._default_file.exists():
            names.add(self.default_client)
        for name in names:
            try:
                row = SqliteFile(self.location(name)).look(custody.QUERY, _SECONDS_FOR_A_LOOK)
            except StoreError:  # whoever opens these books is told what is wrong with them
                yield Listing(name, Custody(name, name))
            else:
                if row:
                    yield Listing(name, custody.decode(*row[:2]), row[2])

    def location(self, client: str) -> str:
        return str(self._default_file if client == self.default_client else self._folder / (client + SUFFIX))

    def name_for(self, title: str) -> str:
        return safe_file_name(title)

    def place_for_deleted(self, client: str, stamp: str) -> str:
        folder = self._folder / _DELETED
        try:
            folder.mkdir(exist_ok=True)
        except OSError as error:
            raise StoreError("store.cannot_create", file=str(folder), reason=error.strerror) from None
        return str(folder / f"{client}-{stamp}{SUFFIX}")


class _UsersSchema(PostgresSchema):
    """The schema of the named users, whichever client the URL names."""

    def __init__(self, location: str) -> None:
        super().__init__(location)
        self._schema = USERS_SCHEMA
        self.name = self.name.partition("?")[0]


class _PostgresRegistry(ClientRegistry):
    """A database with a `kontier_<name>` schema for each client."""

    def __init__(self, location: str) -> None:
        self.users_database = _UsersSchema(location)
        self.display_name = self.users_database.name
        self._url = make_url(location)
        self.default_client = str(self._url.query.get("client", "")).lower()

    def listings(self) -> Iterator[Listing]:
        query = text(
            "SELECT nspname FROM pg_class JOIN pg_namespace n ON n.oid = relnamespace"
            " WHERE starts_with(nspname, 'kontier_') AND relname = 'kontier_state'"
            " AND has_schema_privilege(n.oid, 'USAGE') AND has_table_privilege(pg_class.oid, 'SELECT')"
        )
        found = []
        with transaction(self.users_database, write=False) as connection:
            for schema in connection.scalars(query).all():
                in_schema = {"schema_translate_map": {None: schema}}
                with suppress(ProgrammingError), connection.begin_nested():  # it may just have been deleted
                    for identity, stored, revision in connection.execute(
                        custody.QUERY, None, execution_options=in_schema
                    ):
                        name = schema.removeprefix("kontier_")
                        found.append(Listing(name, custody.decode(identity, stored), revision))
        return iter(found)

    def location(self, client: str) -> str:
        return self._url.update_query_dict({"client": client}).render_as_string(hide_password=False)

    def name_for(self, title: str) -> str:
        lowered = unicodedata.normalize("NFKD", title.casefold().translate(_UMLAUTS))
        unaccented = "".join(letter for letter in lowered if not unicodedata.combining(letter))
        return "-".join(re.findall(r"[a-z0-9_]+", unaccented))[:45].rstrip("-") or "client"

    def place_for_deleted(self, client: str, stamp: str) -> str:
        return self.location(f"{_DELETED}-{client[:20]}-{stamp}")
