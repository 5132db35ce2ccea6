"""Options for values that people type: their name, a line's id, amounts and dates."""

import datetime
from decimal import Decimal
from typing import Annotated

import typer

from kontier.i18n.localizer import gettext as _

UserOption = Annotated[
    str, typer.Option("--user", envvar=["KONTIER_USER", "USER", "USERNAME"], help="Who acts, for the record.")
]
LineArgument = Annotated[int, typer.Argument(metavar="LINE", help="The line's id, as lists show it.")]
RevisionOption = Annotated[
    int | None, typer.Option(help="The line's revision as you saw it. Refuses if it has changed since.")
]


def parse_amount(text: str) -> Decimal:
    """Parse an amount with a decimal comma or point, and refuse an ambiguous one."""
    from kontier.books.importing.typed_values import parse_unambiguous_amount

    if (value := parse_unambiguous_amount(text)) is None:
        raise typer.BadParameter(
            _('"{text}" is not plainly an amount. Write it like 1234.50 or 1234,50.', text=text)
        )
    return value


def parse_date(text: str) -> datetime.date:
    """Parse a date, and refuse an ambiguous one."""
    from kontier.books.importing.typed_values import parse_unambiguous_date

    if (value := parse_unambiguous_date(text)) is None:
        raise typer.BadParameter(
            _('"{text}" is not plainly a date. Write it like 2025-03-01 or 1.3.2025.', text=text)
        )
    return value


def date_option(help_text: str) -> object:
    """An option that takes a date."""
    return typer.Option(parser=parse_date, metavar="DATE", help=help_text)
