"""Migrating books in an older format to the current one."""

import threading

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from sqlalchemy import Connection

from kontier.store.migrations.originals import add_printed_details
from kontier.store.migrations.repeated_lines import make_records
from kontier.store.tables.state import state

_ALEMBIC_LOCK = threading.Lock()  # Alembic keeps the running migration in global variables


def configured(connection: Connection) -> Config:
    """Alembic's settings for work inside this connection's transaction."""
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", "kontier.store:migrations")
    return config


def upgrade(connection: Connection) -> None:
    """Run the migrations that these books have not had, and then the steps that need today's code.

    Foreign keys are enforced meanwhile, so a migration that rebuilds a SQLite table must save the rows that
    depend on it.
    """
    old_format = MigrationContext.configure(connection).get_current_revision()
    with _ALEMBIC_LOCK:
        command.upgrade(configured(connection), "head")
    if old_format in (None, "0001"):
        add_printed_details(connection)
        make_records(connection)
    connection.execute(state.update().values(epoch=state.c.epoch + 1, revision=state.c.revision + 1))
