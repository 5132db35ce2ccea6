"""Commands: reconciling."""

import typer

app = typer.Typer()
