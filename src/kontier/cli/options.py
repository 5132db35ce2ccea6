"""Options that many commands share."""

from enum import StrEnum
from typing import Annotated

import typer

DEFAULT_BOOKS = "books.kontier"


class Format(StrEnum):
    """How a command prints its result."""

    TABLE = "table"
    CSV = "csv"
    JSONL = "jsonl"


BooksOption = Annotated[
    str,
    typer.Option("--books", envvar="KONTIER_BOOKS", help="The client's books: a file or a PostgreSQL URL."),
]
FormatOption = Annotated[
    Format, typer.Option("--format", case_sensitive=False, help="How to print the result.")
]
