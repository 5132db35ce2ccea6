"""Commands: evaluating and auditing."""

import typer

app = typer.Typer()
