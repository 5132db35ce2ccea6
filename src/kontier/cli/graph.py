"""Commands: the graph as RDF."""

import typer

app = typer.Typer()
