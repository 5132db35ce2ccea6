"""Commands: deciding lines."""

import typer

app = typer.Typer()
