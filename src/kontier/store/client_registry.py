"""The registry of a firm's clients: the files in one folder, or the schemas in one PostgreSQL database."""

import os
import re
import unicodedata
from typing import Protocol

from sqlalchemy import make_url, text

from kontier.domain.firm import is_url
from kontier.domain.problems import InputError, StoreError
from kontier.store.engines import Database, transaction
from kontier.store.postgres import PostgresSchema
from kontier.store.sqlite import SUFFIX, SqliteFile, local_path

USERS_FILE = "kontier-users.db"
USERS_SCHEMA = "kontier-users"  # no client's schema has a hyphen in that place

_FILE_NAME = re.compile(r"\w[\w &'()+,.-]{0,59}(?<![. ])")
_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d) *(\..*)?", re.IGNORECASE)
_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue"})


class ClientRegistry(Protocol):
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

    def location(self, client: str) -> str:
        """Where a client's books are, or would be."""

    def normalize_name(self, typed_name: str) -> str:
        """Turn a typed name into one that a client can have here, or refuse it."""


def open_registry(location: str) -> ClientRegistry:
    """The registry for a folder, a PostgreSQL URL, or the folder around one client's file."""
    return _PostgresRegistry(location) if is_url(location) else _FolderRegistry(location)


class _FolderRegistry:
    """A folder in which each `.kontier` file is a client."""

    def __init__(self, location: str) -> None:
        path = local_path(location).absolute()
        is_file = not path.is_dir() and (path.exists() or path.suffix == SUFFIX)
        self._folder = path.parent if is_file else path
        if not self._folder.is_dir():
            raise StoreError("client.folder_not_found", file=str(self._folder))
        self.display_name = str(self._folder)
        self.default_client = path.name.removesuffix(SUFFIX) if is_file else ""
        self._default_file = path
        self.users_database: Database = SqliteFile(str(self._folder / USERS_FILE))

    def clients(self) -> list[str]:
        file_names = (name for name in os.listdir(self._folder) if name.endswith(SUFFIX))  # noqa: PTH208 - quicker
        names = {name.removesuffix(SUFFIX) for name in file_names if name.isprintable() and name[0] != "."}
        if self.default_client and self._default_file.exists():
            names.add(self.default_client)
        return sorted(names, key=str.casefold)

    def location(self, client: str) -> str:
        return str(self._default_file if client == self.default_client else self._folder / (client + SUFFIX))

    def normalize_name(self, typed_name: str) -> str:
        name = " ".join(unicodedata.normalize("NFC", typed_name).split()).rstrip(". ")
        if not _FILE_NAME.fullmatch(name) or _WINDOWS_DEVICE.fullmatch(name):
            raise InputError("client.invalid_file_name")
        return name


class _UsersSchema(PostgresSchema):
    """The schema of the named users, whichever client the URL names."""

    def __init__(self, location: str) -> None:
        super().__init__(location)
        self._schema = USERS_SCHEMA
        self.name = self.name.partition("?")[0]


class _PostgresRegistry:
    """A database in which each `kontier_<name>` schema is a client."""

    def __init__(self, location: str) -> None:
        self.users_database: Database = _UsersSchema(location)
        self.display_name = self.users_database.name
        self._url = make_url(location)
        self.default_client = str(self._url.query.get("client", "")).lower()

    def clients(self) -> list[str]:
        query = text(
            "SELECT substr(schemaname, 9) FROM pg_tables WHERE starts_with(schemaname, 'kontier_')"
            " AND tablename = 'alembic_version' AND has_schema_privilege(schemaname, 'USAGE')"
        )
        with transaction(self.users_database, write=False) as connection:
            return sorted(connection.scalars(query))

    def location(self, client: str) -> str:
        return self._url.update_query_dict({"client": client}).render_as_string(hide_password=False)

    def normalize_name(self, typed_name: str) -> str:
        lowered = unicodedata.normalize("NFC", typed_name).casefold().translate(_UMLAUTS)
        ascii_name = unicodedata.normalize("NFKD", lowered).encode("ascii", "ignore").decode()
        name = "-".join(re.findall(r"[a-z0-9_]+", ascii_name))
        if not 0 < len(name) <= 50:
            raise InputError("client.invalid_schema_name")
        return name
