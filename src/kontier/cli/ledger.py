"""Commands: accounts and suppliers."""

import typer

app = typer.Typer()
