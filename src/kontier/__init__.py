"""Kontier suggests the ledger account for each received invoice line, and shows why."""

from kontier.books.api import Books
from kontier.books.reading import read
from kontier.domain.files import Source
from kontier.domain.lines import Line
from kontier.domain.problems import KontierError

__all__ = ["Books", "KontierError", "Line", "Source", "read"]
