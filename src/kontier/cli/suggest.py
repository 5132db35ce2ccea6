"""Commands: suggesting and explaining."""

import typer

app = typer.Typer()
