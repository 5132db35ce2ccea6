"""Commands: serving the workbench, and its users."""

import typer

app = typer.Typer()
