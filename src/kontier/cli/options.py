"""Options that many commands share."""

from enum import StrEnum
from typing import Annotated

import typer

from kontier.i18n.languages import Interface, Language
from kontier.i18n.localizer import Localizer, activate

DEFAULT_BOOKS = "books.kontier"


class OutputFormat(StrEnum):
    """How a command prints its result."""

    TABLE = "table"
    CSV = "csv"
    JSONL = "jsonl"


def activate_language(language: Language | None) -> Language | None:
    """Switch the output to the language that an option names. If it names none, nothing changes."""
    if language:
        activate(Localizer(language, interface=Interface.CLI))
    return language


LanguageOption = Annotated[
    Language | None,
    typer.Option(
        case_sensitive=False, callback=activate_language, is_eager=True, help="The language of the output."
    ),
]
"""A command's own `--language`. Parsing it activates the language, so the command need not read it."""

SearchArgument = Annotated[str, typer.Argument(help="Words to search for.", show_default=False)]
BooksOption = Annotated[
    str,
    typer.Option("--books", envvar="KONTIER_BOOKS", help="The client's books: a file or a PostgreSQL URL."),
]
FormatOption = Annotated[
    OutputFormat, typer.Option("--format", case_sensitive=False, help="How to print the result.")
]
