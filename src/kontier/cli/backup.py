"""Commands for backing up and restoring the books."""

from typing import Annotated

import typer

from kontier import Books
from kontier.cli.options import DEFAULT_BOOKS, BooksOption
from kontier.cli.output import print_line, show_progress
from kontier.i18n.localizer import gettext as _

app = typer.Typer()

ReplaceOption = Annotated[bool, typer.Option("--replace", help="Overwrite the books that are there.")]


@app.command()
def backup(
    target: Annotated[str, typer.Argument(help="A new file, or a PostgreSQL URL.")],
    replace: ReplaceOption = False,
    location: BooksOption = DEFAULT_BOOKS,
) -> None:
    """Copy the books as they are at this moment, while others keep working.

    The copy holds everything, original files included, and can itself be opened with --books.
    """
    with Books(location) as books, show_progress() as report_progress:
        name = books.backups.save(target, replace=replace, progress=report_progress)
    print_line(_("Copied the books to {name}.", name=name))


@app.command()
def restore(
    source: Annotated[str, typer.Argument(help="A backup: a file, or a PostgreSQL URL.")],
    replace: ReplaceOption = False,
    location: BooksOption = DEFAULT_BOOKS,
) -> None:
    """Make the books a copy of a backup. This also moves books between a file and PostgreSQL."""
    with Books(location) as books, show_progress() as report_progress:
        name = books.backups.restore(source, replace=replace, progress=report_progress)
    print_line(_("Restored {name}.", name=name))
