"""Commands: deciding lines."""

from typing import Annotated

import typer

app = typer.Typer()

UserOption = Annotated[
    str, typer.Option("--user", envvar=["KONTIER_USER", "USER", "USERNAME"], help="Who acts, for the record.")
]
