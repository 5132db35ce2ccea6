"""Where a firm keeps its clients: one folder of files, or one PostgreSQL database."""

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
    """`name` is safe to print, `preferred` is the client that the location named, and `users` holds them."""

    name: str
    preferred: str
    users: Database

    def clients(self) -> list[str]:
        """The names of the clients that have books here."""

    def location(self, client: str) -> str:
        """Where a client's books are, or would be."""

    def name_for(self, typed: str) -> str:
        """What a new client is called here, for the name that someone typed."""


def open_registry(location: str) -> ClientRegistry:
    """The place for a folder, a PostgreSQL URL, or one client's file."""
    return _PostgresDatabase(location) if is_url(location) else _Folder(location)


class _Folder:
    def __init__(self, location: str) -> None:
        path = local_path(location).absolute()
        is_file = not path.is_dir() and (path.exists() or path.suffix == SUFFIX)
        self._folder = path.parent if is_file else path
        if not self._folder.is_dir():
            raise StoreError("There is no such folder.", "Check the name, or make it.", str(self._folder))
        self.name = str(self._folder)
        self.preferred = path.name.removesuffix(SUFFIX) if is_file else ""
        self._preferred_file = path
        self.users: Database = SqliteFile(str(self._folder / USERS_FILE))

    def clients(self) -> list[str]:
        files = (name for name in os.listdir(self._folder) if name.endswith(SUFFIX))  # noqa: PTH208 - quicker
        names = {name.removesuffix(SUFFIX) for name in files if name.isprintable() and name[0] != "."}
        if self.preferred and self._preferred_file.exists():
            names.add(self.preferred)
        return sorted(names, key=str.casefold)

    def location(self, client: str) -> str:
        return str(self._preferred_file if client == self.preferred else self._folder / (client + SUFFIX))

    def name_for(self, typed: str) -> str:
        name = " ".join(unicodedata.normalize("NFC", typed).split()).rstrip(". ")
        if not _FILE_NAME.fullmatch(name) or _WINDOWS_DEVICE.fullmatch(name):
            remedy = "Use up to 60 letters, digits, spaces and & ' ( ) + , . -"
            raise InputError("This name cannot be used for a client.", remedy)
        return name


class _UsersSchema(PostgresSchema):
    def __init__(self, location: str) -> None:
        super().__init__(location)
        self._schema = USERS_SCHEMA
        self.name = self.name.partition("?")[0]


class _PostgresDatabase:
    def __init__(self, location: str) -> None:
        self.users: Database = _UsersSchema(location)
        self.name = self.users.name
        self._url = make_url(location)
        self.preferred = str(self._url.query.get("client", "")).lower()

    def clients(self) -> list[str]:
        query = text(
            "SELECT substr(schemaname, 9) FROM pg_tables WHERE starts_with(schemaname, 'kontier_')"
            " AND tablename = 'alembic_version' AND has_schema_privilege(schemaname, 'USAGE')"
        )
        with transaction(self.users, write=False) as connection:
            return sorted(connection.scalars(query))

    def location(self, client: str) -> str:
        return self._url.update_query_dict({"client": client}).render_as_string(hide_password=False)

    def name_for(self, typed: str) -> str:
        spelled = unicodedata.normalize("NFC", typed).casefold().translate(_UMLAUTS)
        plain = unicodedata.normalize("NFKD", spelled).encode("ascii", "ignore").decode()
        name = "-".join(re.findall(r"[a-z0-9_]+", plain))
        if not 0 < len(name) <= 50:
            remedy = "Use up to 50 of the letters a to z, digits, - and _."
            raise InputError("This name cannot be used for a client.", remedy)
        return name
