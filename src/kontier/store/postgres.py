"""Books in PostgreSQL, each client in a schema of its own."""

import os
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy import URL, Connection, create_engine, func, make_url, select, text
from sqlalchemy.exc import ArgumentError

from kontier.domain.firm import UNNAMED_CLIENT
from kontier.domain.problems import Problem, StoreError
from kontier.store.engines import transaction

_CLIENT_NAME = re.compile(r"[a-z0-9_-]{1,50}")


class PostgresSchema:
    """A `Database` in the schema `kontier_<client>`, after the URL's `client` parameter."""

    def __init__(self, location: str) -> None:
        url = _parse_url(location)
        client = self.client = str(url.query.get("client", UNNAMED_CLIENT)).lower()
        self.name = self.place = url.set(query={"client": client}).render_as_string(hide_password=True)
        if not _CLIENT_NAME.fullmatch(client):
            raise StoreError("store.bad_client_name", file=self.name)
        try:
            import psycopg
        except ImportError:
            raise StoreError("store.postgres_driver_missing", file=self.name) from None
        self.errors: type[Exception] = psycopg.Error
        self._schema = f"kontier_{client}"
        url = url.set(drivername="postgresql+psycopg").difference_update_query(["client"])
        self.engine = create_engine(
            url.set(query={"connect_timeout": "10", "client_encoding": "utf8", **url.query}),
            pool_pre_ping=True,
            max_overflow=25,
            pool_timeout=300,
        )

    def can_connect(self) -> bool:
        return True

    def prepare_creation(self) -> None:
        """Nothing to do: the schema is made inside the transaction."""

    def begin(self, connection: Connection, *, write: bool) -> None:
        # A writer must see what the one before it committed while it waited for the lock.
        level = "READ COMMITTED" if write else "REPEATABLE READ READ ONLY"
        connection.exec_driver_sql(f"SET TRANSACTION ISOLATION LEVEL {level}")
        connection.exec_driver_sql(f'SET LOCAL search_path = "{self._schema}"')
        if write:
            connection.execute(select(func.pg_advisory_xact_lock(zlib.crc32(self._schema.encode()))))

    def tables(self, connection: Connection) -> set[str] | None:
        query = text("SELECT tablename FROM pg_tables WHERE schemaname = :schema")
        return set(connection.scalars(query, {"schema": self._schema})) or None

    def claim(self, connection: Connection) -> None:
        # An administrator may have made the schema for a role that cannot make one itself.
        if not connection.scalar(text("SELECT 1 FROM pg_namespace WHERE nspname = :n"), {"n": self._schema}):
            connection.exec_driver_sql(f'CREATE SCHEMA "{self._schema}"')

    def settle(self, *, committed: bool) -> None:
        """Nothing to do: a rollback takes the schema with it."""

    def remove(self) -> None:
        with transaction(self, write=True) as connection:
            connection.exec_driver_sql(f'DROP SCHEMA "{self._schema}" CASCADE')

    @contextmanager
    def scratch(self) -> Iterator[Connection]:
        with transaction(self, write=True) as connection:
            yield connection
            connection.rollback()

    def cache_folder(self, identity: str) -> Path:
        home = os.environ.get("XDG_CACHE_HOME") or os.environ.get("LOCALAPPDATA") or Path.home() / ".cache"
        return Path(home, "kontier", identity)

    def problem_for(self, error: Exception) -> Problem:
        first_line = str(error).strip().partition("\n")[0].rstrip(".")
        return Problem("store.postgres_error", detail=first_line)


def _parse_url(location: str) -> URL:
    try:
        url = make_url(location)
    except (ArgumentError, ValueError):
        url = None
    # With a bare @ in the password, its rest would be taken for the host and printed.
    if url is None or "@" in f"{url.host}{url.database}":
        raise StoreError("store.unreadable_url")
    if url.get_backend_name().lower() not in ("postgresql", "postgres"):
        raise StoreError("store.unsupported_database")
    return url
