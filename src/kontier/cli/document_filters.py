"""The options that filter the list of received documents."""

import datetime
from typing import Annotated

import typer

from kontier.cli.typed_options import date_option
from kontier.domain.entries import DocumentState

StateOption = Annotated[
    DocumentState | None, typer.Option(case_sensitive=False, help="Only documents in this state.")
]
FlagOption = Annotated[str, typer.Option(help="Only those with this flag, such as changed_iban.")]
MonthOption = Annotated[str, typer.Option(help="Only those dated in this month, such as 2025-03.")]
SinceOption = Annotated[datetime.date | None, date_option("Only those dated on or after this day.")]
UntilOption = Annotated[datetime.date | None, date_option("Only those dated on or before this day.")]
SupplierOption = Annotated[str, typer.Option(help="Only those of the supplier with exactly this name.")]
ImportOption = Annotated[
    int, typer.Option("--import", min=0, max=2**31 - 1, help="Only those of this import.")
]
BatchOption = Annotated[int, typer.Option(min=0, max=2**31 - 1, help="Only those of this batch.")]
SearchOption = Annotated[
    str, typer.Option("--search", help="Words of the number, supplier, lines or note, or an amount.")
]
