"""Commands: topics and learned rules."""

import typer

app = typer.Typer()
