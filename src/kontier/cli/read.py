"""Commands: showing what is in invoice files."""

import typer

app = typer.Typer()
