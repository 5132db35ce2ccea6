"""Commands: expert rules."""

import typer

app = typer.Typer()
