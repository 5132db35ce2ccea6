"""Kontier suggests the ledger account for each received invoice line, and shows why."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from kontier.books.api import Books
    from kontier.books.clients.firm import Firm
    from kontier.books.importing.reading import read
    from kontier.domain.files import Source
    from kontier.domain.lines import Line
    from kontier.domain.problems import KontierError

__all__ = ["Books", "Firm", "KontierError", "Line", "Source", "read"]

_MODULES = {
    "Books": "books.api",
    "Firm": "books.clients.firm",
    "KontierError": "domain.problems",
    "Line": "domain.lines",
    "Source": "domain.files",
    "read": "books.importing.reading",
}


def __getattr__(name: str) -> object:
    """Import each name on first use, so that commands which do not need it start sooner."""
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
