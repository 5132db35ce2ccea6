"""The options that say how a table is read."""

from typing import Annotated

import typer

from kontier.domain.files import DateOrder, DecimalMark, TableOptions
from kontier.i18n.localizer import gettext as _

MapOption = Annotated[
    list[str] | None,
    typer.Option(
        "--map",
        metavar="FIELD=HEADING",
        help="The column that holds a field, such as account=Sachkonto. Imports remember it.",
    ),
]
DateOrderOption = Annotated[
    DateOrder | None, typer.Option(case_sensitive=False, help="How to read a date such as 01/02/2025.")
]
DecimalMarkOption = Annotated[
    DecimalMark | None, typer.Option(case_sensitive=False, help="How to read an amount such as 1,234.")
]


def table_options(
    mapping: list[str] | None, date_order: DateOrder | None, decimal_mark: DecimalMark | None
) -> TableOptions:
    """Combine the three options into one value."""
    return TableOptions(dict(map(_parse_mapping, mapping or ())), date_order, decimal_mark)


def _parse_mapping(text: str) -> tuple[str, str]:
    field, equals, heading = text.partition("=")
    if not equals:
        raise typer.BadParameter(
            _("Write it as FIELD=HEADING, such as account=Sachkonto."), param_hint="--map"
        )
    return field.strip().lower(), heading.strip()
