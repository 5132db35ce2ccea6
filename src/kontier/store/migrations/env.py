"""Alembic runs this file to migrate the connection that `upgrade.configured` hands it."""

from typing import Literal

from alembic import context
from sqlalchemy.types import TypeDecorator

from kontier.store.tables import all_tables


def _render(kind: str, item: object, _: object) -> str | Literal[False]:
    """Write our column types as what the database sees, so that a migration never changes with them."""
    return f"sa.{item.impl!r}" if kind == "type" and isinstance(item, TypeDecorator) else False


context.configure(
    connection=context.config.attributes["connection"], target_metadata=all_tables(), render_item=_render
)
context.run_migrations()
