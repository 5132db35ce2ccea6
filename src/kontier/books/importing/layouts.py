"""The choices about tables that the books remember."""

from sqlalchemy import Connection

from kontier.domain.files import TableOptions
from kontier.store.state import get_setting

LAYOUTS_SETTING = "layouts"


def remembered_layouts(connection: Connection) -> dict[str, TableOptions]:
    """The user's earlier choices about tables, by layout."""
    return get_setting(connection, LAYOUTS_SETTING, dict[str, TableOptions]) or {}
