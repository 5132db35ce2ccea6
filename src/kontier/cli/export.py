"""Commands: exporting."""

import typer

app = typer.Typer()
