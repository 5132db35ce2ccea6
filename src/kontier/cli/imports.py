"""Commands: bringing files in."""

import typer

app = typer.Typer()
