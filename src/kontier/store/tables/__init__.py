"""The tables, one module per area."""

import pkgutil
from importlib import import_module

from sqlalchemy import MetaData

from kontier.store.tables.schema import metadata


def all_tables() -> MetaData:
    """The metadata with every area's tables on it."""
    for module in pkgutil.iter_modules(__path__):
        import_module(f"{__name__}.{module.name}")
    return metadata
