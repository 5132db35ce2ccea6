"""Kontier suggests the ledger account for each received invoice line, and shows why."""

from typing import TYPE_CHECKING

from kontier.books.api import Books
from kontier.books.importing.reading import read
from kontier.domain.files import Source
from kontier.domain.lines import Line
from kontier.domain.problems import KontierError

if TYPE_CHECKING:
    from kontier.books.clients.firm import Firm

__all__ = ["Books", "Firm", "KontierError", "Line", "Source", "read"]


def __getattr__(name: str) -> "type[Firm]":
    """Import `Firm` on first use, so that commands which do not need it start sooner."""
    if name != "Firm":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from kontier.books.clients.firm import Firm

    return Firm
