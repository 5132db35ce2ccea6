"""Migrating books in an older format to the current one."""

from alembic import command
from alembic.config import Config
from sqlalchemy import Connection


def configured(connection: Connection) -> Config:
    """Alembic's settings for work inside this connection's transaction."""
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", "kontier.store:migrations")
    return config


def upgrade(connection: Connection) -> None:
    """Run the migrations that these books have not had.

    Foreign keys are enforced meanwhile, so a migration that rebuilt a SQLite table would delete the rows
    that depend on it. Alter tables in place.
    """
    command.upgrade(configured(connection), "head")
