"""Books that earlier versions of Kontier wrote, from the SQL kept in tests/store/formats."""

import sqlite3
from contextlib import closing
from pathlib import Path

from alembic import command
from sqlalchemy import MetaData, create_engine

from kontier.store.engines import transaction
from kontier.store.migrations.upgrade import configured
from kontier.store.postgres import PostgresSchema

SAMPLES = Path(__file__).parents[1] / "store" / "formats"


def books_from_sample(name, path):
    """Write a sample's books to a file, and return its path."""
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript((SAMPLES / f"{name}.sql").read_text("utf-8"))
    return path


def copy_to_postgres(path, url, old_format):
    """Copy books to PostgreSQL without upgrading them."""
    database, source, tables = PostgresSchema(url), create_engine(f"sqlite:///{path}"), MetaData()
    with source.connect() as old, transaction(database, write=True) as new:
        database.claim(new)
        command.upgrade(configured(new), old_format)
        tables.reflect(old)
        for table in tables.sorted_tables:
            rows = [dict(row) for row in old.execute(table.select()).mappings()]
            if rows and table.name != "alembic_version":
                new.execute(table.insert(), rows)
    source.dispose()
    database.engine.dispose()
