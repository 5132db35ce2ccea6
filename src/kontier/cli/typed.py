"""What people type when they act on the books: their name, amounts and dates as they write them."""

import datetime
from decimal import Decimal
from typing import Annotated

import typer

from kontier.domain.files import DateOrder

UserOption = Annotated[
    str, typer.Option("--user", envvar=["KONTIER_USER", "USER", "USERNAME"], help="Who acts, for the record.")
]
LineArgument = Annotated[int, typer.Argument(metavar="LINE", help="The line's id, as lists show it.")]
RevisionOption = Annotated[
    int | None, typer.Option(help="The line's revision as you saw it. Refuses if it has changed since.")
]


def amount(text: str) -> Decimal:
    """An amount with a decimal comma or point."""
    from kontier.formats.tables.amounts import readings

    values = set(readings(text.strip()).values())
    if len(values) != 1:
        raise typer.BadParameter(f'"{text}" is not plainly an amount. Write it like 1234.50 or 1234,50.')
    return values.pop()


def date(text: str) -> datetime.date:
    """A date that can be read in one way only."""
    from kontier.formats.tables.dates import is_dotted, readings

    found = readings(text)
    values = {found[DateOrder.DMY]} if is_dotted(text) and DateOrder.DMY in found else set(found.values())
    if len(values) != 1:
        raise typer.BadParameter(f'"{text}" is not plainly a date. Write it like 2025-03-01 or 1.3.2025.')
    return values.pop()


def date_option(help_text: str) -> object:
    """An option that takes a `date`."""
    return typer.Option(parser=date, metavar="DATE", help=help_text)
